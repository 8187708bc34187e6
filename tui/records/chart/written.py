"""The entries that we wrote lately, and what became of each in the saves of other programs.

A save that lacks one comes from a stale buffer or a lost sync, unless something in it shows that its author had the
entry before them: the entry reworded or moved, or a line that was written after it.
"""

import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tui.base.files import newline_of, open_text
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.records.chart.backups import backup_folder, list_backups
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry, Placed, write_entry
from tui.records.chart.layout import Part
from tui.records.chart.stamps import MINUTE

_TOP = 30
"""Entries of a section that are looked at. We write at the top, and a history may have thousands."""
_END = 50_000
_FOLLOWED_SECONDS = 7 * 86400
_MOST_FOLLOWED = 200
_MOST_KNOWN = 2000
_SYNC_SECONDS = 600
"""How long the archive may take to follow the chart from another machine."""


class Written(Struct, frozen=True):
    part: Part
    entry: Entry
    at: float
    copies: int
    """How often its words were in the chart before."""
    replaced: tuple[Entry, ...] = ()
    """For a next action, the earlier ones, of which a stale save brings one back."""
    later_line: str = ""
    """From the last save that still had the entry."""
    missing_from: float | None = None
    """From when it counts as vanished. None while it is in the chart."""


class Record(Struct, frozen=True):
    written: tuple[Written, ...] = ()
    known: tuple[int, ...] = ()
    """Checksums of the entries that were there at our saves, and so are no rewording of a later one."""
    version: int = 0
    """The checksum of the chart that this was last compared with."""
    folder: int = 0
    """The inode of the chart's folder, which differs for the bare mount point."""


def record_of(root: Path) -> StateFile[Record]:
    return StateFile(backup_folder(root) / "written.json", Record)


def after_our_save(record: Record, before: Chart, after: Chart) -> Record:
    """Follow what the save added, and no longer what it took out."""
    now, added, known = time.time(), list[Written](), list[int]()
    for part in after.sections:
        old = _top_text(before, part)
        if _top_text(after, part) == old and record.known:
            continue
        were, are = [placed.entry for placed in _top(before, part)], list(_top(after, part))
        known += map(_checksum, [*were, *(placed.entry for placed in are)])
        for placed in reversed(are):
            if (entry := placed.entry) not in were and after.text[placed.start : placed.end] not in old:
                replaced = _replaced(record, before, after) if part == "next" else ()
                added.append(Written(part, entry, now, _copies(entry, before), replaced))
    line = _new_line(before.text, after.text) if record.written else ""
    kept = []
    for each in record.written:
        if _is_in(after, each):
            if each.missing_from is None and each.at > now - _FOLLOWED_SECONDS:
                kept.append(replace(each, later_line=line or each.later_line))
        elif each.missing_from is not None:
            kept.append(each)
    oldest = [each for each in kept if each.missing_from is None][:-_MOST_FOLLOWED]
    return replace(
        record,
        written=(*(each for each in kept if each not in oldest), *added),
        known=tuple(dict.fromkeys([*known, *record.known]))[:_MOST_KNOWN],
        version=after.checksum,
    )


def after_their_save(record: Record, chart: Chart) -> Record:
    """Mark what the chart has lost since it was last seen, and forget what was taken out on purpose."""
    if not record.written or chart.checksum == record.version:
        return record
    now, known, kept = time.time(), set(record.known), []
    typed = {
        part: [placed.entry for placed in _top(chart, part) if _checksum(placed.entry) not in known]
        for part in chart.sections
    }
    # Another machine that saves a check-in writes the archive too, and the two files arrive in any order.
    is_check_in = any(entry.head for part in ("next", "history") for entry in typed.get(part, ()))
    line = _new_line(_text_of(chart.path.parent, record.version) or chart.text, chart.text)
    for each in record.written:
        if _is_in(chart, each):
            kept.append(replace(each, later_line=line or each.later_line, missing_from=None))
        elif each.missing_from is not None:
            kept.append(each)
        elif not _is_meant(each, chart, typed.get(each.part, [])):
            may_be_filed = is_check_in and each.part == "memos"
            kept.append(replace(each, missing_from=now + _SYNC_SECONDS * may_be_filed))
    return replace(record, written=tuple(kept), version=chart.checksum)


def is_vanished(written: Written) -> bool:
    """A wait that is longer than any we set means that the clock has gone back."""
    if written.missing_from is None:
        return False
    return not 0 < written.missing_from - time.time() <= _SYNC_SECONDS


def is_filed(written: Written, archive: Chart) -> bool:
    return _is_in(archive, written)


def _is_meant(written: Written, chart: Chart, typed: list[Entry]) -> bool:
    if written.later_line and f"\n{written.later_line}" in chart.text:
        return True
    if _copies(written.entry, chart) > written.copies:  # Ticked, struck, commented out or moved.
        return True
    return any(written.part == "next" or _is_rewording(entry, written.entry) for entry in typed)


def _is_rewording(new: Entry, old: Entry) -> bool:
    from difflib import SequenceMatcher

    if new.head != old.head:
        return False
    # A stamp to the hour is shared by whatever else was written in that hour.
    if (stamp := old.last_stamp) and stamp.precision == MINUTE:
        return True
    return SequenceMatcher(None, new.body[:1000], old.body[:1000]).ratio() >= 0.6


def _is_in(chart: Chart, written: Written) -> bool:
    if not (section := chart.sections.get(written.part)):
        return False
    lines = "\n" + write_entry(written.part, written.entry, "", newline_of(chart.text))
    if chart.text.find(lines, section.start - 1, section.end) >= 0:
        return True
    return any(placed.entry.reads_as(written.entry) for placed in _top(chart, written.part))


def _replaced(record: Record, before: Chart, after: Chart) -> tuple[Entry, ...]:
    old = before.next_action
    if old is None or after.holds("next", old):
        return ()
    earlier = next((each.replaced for each in record.written if each.part == "next" and each.entry == old), ())
    return (old, *earlier)[:_TOP]


def _new_line(before: str, after: str) -> str:
    """The longest, as the least likely to be in an older version too."""
    new = set(_ends(after).split("\n")).difference(_ends(before).split("\n"))
    longest = (line.rstrip()[:200] for line in sorted(new, key=len, reverse=True)[:_TOP])
    return next((line for line in longest if line not in before), "")


def _ends(text: str) -> str:
    """Without the middle of a long chart, which is old history."""
    return text if len(text) < 2 * _END else f"{text[:_END]}\n{text[-_END:]}"


def _text_of(root: Path, version: int) -> str:
    with suppress(Problem):
        for backup in list_backups(root):
            if backup.checksum == version:
                return open_text(backup.path).text
    return ""


def _top_text(chart: Chart, part: Part) -> str:
    section = chart.sections.get(part)
    return chart.text[section.start : min(section.end, section.start + _END)] if section else ""


def _top(chart: Chart, part: Part) -> Iterator[Placed]:
    return (placed for placed in islice(chart.placed(part), _TOP) if not placed.is_placeholder)


def _copies(entry: Entry, chart: Chart) -> int:
    return _ends(chart.text).count(max(entry.body.split("\n"), key=len).strip())


def _checksum(entry: Entry) -> int:
    return zlib.crc32(f"{entry.head}\n{entry.body}".encode())
