"""Past actions from the chart and its archive, under the candidates and conversation notes, which can be edited."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from textual.content import Content

from tui.app.browse.tab import Page, Tab
from tui.app.dialogs import matches
from tui.app.lines import GOOD, MUTED, STRONG, fit, line
from tui.app.rows import Row
from tui.base import places
from tui.base.problem import Problem
from tui.base.words import tr
from tui.companion.lists import put_entry
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, read_past
from tui.records.chart.layout import TITLES, Part

_EDITABLE: tuple[Part, ...] = ("candidates", "notes")


class History(Tab):
    def paths(self, now: datetime) -> Iterable[Path]:
        return self.host.root / places.CHART, self.host.root / places.ARCHIVE

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        chart = read_chart(self.host.root / places.CHART)
        rows = [row for part in (*_EDITABLE, "history") for row in _section(chart, part, query, str(TITLES[part]))]
        empty = tr("Nothing yet. Each check-in adds a line.", "まだありません。チェックインのたびに増えていきます。")
        if rows:
            yield Page(rows)
        try:
            older = _section(read_chart(self.host.root / places.ARCHIVE), "history", query, tr("Archive", "アーカイブ"))
            yield Page([*rows, *older], tr("Nothing matches.", "該当するものがありません。") if query else empty)
        except Problem as problem:
            yield Page(rows, problems=[str(problem)])

    async def open(self, row: Row) -> None:
        part, entry = row.data
        if part in _EDITABLE:
            await self.do_edit_entry(row)
        else:
            await self.host.read(entry.head.rstrip(":："), entry.body, row=row)

    async def do_add_entry(self, row: Row | None) -> None:
        names = [str(TITLES[part]) for part in _EDITABLE]
        if (picked := await self.host.ask(tr("Add to which?", "どちらに追加しますか？"), names)) is not None:
            await self.host.write(names[picked], partial(put_entry, self.host.root, _EDITABLE[picked], None))

    async def do_edit_entry(self, row: Row | None) -> None:
        part, entry = _editable(row)
        await self.host.write(str(TITLES[part]), partial(put_entry, self.host.root, part, entry), entry.body)

    async def do_remove_entry(self, row: Row | None) -> None:
        part, entry = _editable(row)
        choices = tr("Remove it", "削除する"), tr("Keep it", "残す")
        if await self.host.ask(entry.body[:500], choices, cursor=1) == 0:
            await self.host.work(lambda: put_entry(self.host.root, part, entry, ""))


def _editable(row: Row | None) -> tuple[Part, Entry]:
    if row is None or row.data[0] not in _EDITABLE:
        raise Problem(tr("Move to a candidate or a note first.", "候補か注意の行を選んでください。"))
    return row.data[0], row.data[1]


def _section(chart: Chart, part: Part, query: str, title: str) -> list[Row]:
    found = [entry for entry in chart.entries(part) if not query or matches(query, f"{entry.head} {entry.body}")]
    draw = _past if part == "history" else lambda entry, _: line(entry.body)
    rows = [Row(partial(draw, entry), partial(_action, entry), data=(part, entry), key=entry) for entry in found]
    return [Row(line((title, STRONG)), selectable=False), *rows] if rows else []


def _action(entry: Entry) -> str:
    return read_past(entry).action


def _past(entry: Entry, width: int) -> Content:
    past = read_past(entry)
    at = past.reviewed_at
    stamp = "" if at is None else f"{at:%Y-%m-%d %H:%M}" if width > 80 else f"{at:%m-%d %H:%M}"
    outcome = fit(str(OUTCOMES[past.outcome]) if past.outcome else "", int(tr("11", "6")))
    return line(
        (fit(stamp, 17 if width > 80 else 12), MUTED),
        (outcome + " ", GOOD if past.outcome == "done" else MUTED),
        past.action,
        ("  " + past.account, MUTED),
    )


TAB = History
