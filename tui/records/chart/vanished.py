"""Entries that we wrote and that another program's save has dropped. Each is offered until it is put back or let go."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tui.base import places
from tui.base.files import Signature, signature
from tui.base.problem import Problem
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry
from tui.records.chart.layout import Part
from tui.records.chart.store import edit_chart, open_chart
from tui.records.chart.written import Record, Written, after_their_save, is_filed, is_vanished, record_of


class Vanished(NamedTuple):
    part: Part
    entry: Entry
    written_at: datetime


def vanished_entries(root: Path) -> list[Vanished]:
    """Oldest first. Quick while the files are unchanged, and empty while the chart cannot be read."""
    paths = root / places.CHART, root / places.ARCHIVE, record_of(root).path
    with suppress(Problem):
        return [
            Vanished(each.part, each.entry, datetime.fromtimestamp(each.at).astimezone())
            for each in _looked_at(root, *map(signature, paths)).written
            if is_vanished(each)
        ]
    return []


@lru_cache(maxsize=1)
def _looked_at(root: Path, *versions: Signature) -> Record:
    file = record_of(root)
    if not file.read().written:
        return Record()
    with open_chart(root):  # Or a save of ours could fall between reading the chart and reading the record.
        chart = read_chart(root / places.CHART)
        record = after_their_save(old := file.read(), chart)
        if any(each.missing_from is not None for each in record.written):
            with suppress(Problem):
                archive = read_chart(root / places.ARCHIVE)
                record = _without(record, lambda each: each.missing_from is not None and is_filed(each, archive))
        if record != old:
            with suppress(Problem):
                file.write(record)
    return record


def put_back(root: Path, vanished: Vanished) -> None:
    """At the top of its section. A next action takes the place of the old one that came back."""

    def wanted(chart: Chart) -> list[ChartEdit]:
        if chart.holds(vanished.part, vanished.entry):
            return []
        replaced = (old for each in record_of(root).read().written if _is(each, vanished) for old in each.replaced)
        old = next((old for old in replaced if chart.holds(vanished.part, old)), None)
        return [ChartEdit(vanished.part, old, vanished.entry)]

    edit_chart(root, wanted)


def let_go(root: Path, vanished: Vanished) -> None:
    """It stays in the backups."""
    with open_chart(root):
        record_of(root).update(lambda record: _without(record, lambda each: _is(each, vanished)))


def _is(written: Written, vanished: Vanished) -> bool:
    return written.part == vanished.part and written.entry == vanished.entry


def _without(record: Record, leaves: Callable[[Written], bool]) -> Record:
    return replace(record, written=tuple(each for each in record.written if not leaves(each)))
