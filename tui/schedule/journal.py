"""What became of each slot. Every function is pure: the journal and the time go in, and a new journal comes out."""

import zlib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.records.chart.entries import Entry
from tui.records.chart.stamps import Stamp
from tui.schedule.timetable import Timetable, moment_of

Mark = Literal["asked", "done", "skipped", "missed"]
EARLY = timedelta(minutes=30)
"""A save this long before a slot answers it."""
LATER = timedelta(minutes=30)
SAME_DECISION = timedelta(minutes=30)
"""For this long after skipping a waiting check-in, another skip is the same key pressed again."""
_REMEMBERED = timedelta(days=3)


class Skip(Struct, frozen=True):
    slot: datetime | None
    """None for a check-in that the user had opened, with no slot behind it."""
    at: datetime
    was_waiting: bool


class Journal(Struct, frozen=True):
    marks: dict[datetime, Mark] = {}
    waiting: datetime | None = None
    """The time of the check-in that is open."""
    remind_at: datetime | None = None
    skip: Skip | None = None
    saved_at: datetime | None = None
    saved_action: int = 0
    """A checksum of the last action that was saved here, to tell it from one that another machine saved."""

    def is_waiting(self, now: datetime) -> bool:
        return self.waiting is not None and self.waiting.astimezone().date() >= now.date()


def journal_path(root: Path) -> Path:
    return places.root_state(root) / "journal.json"


def arrive(journal: Journal, timetable: Timetable, action: Entry | None, now: datetime) -> Journal:
    """Open a check-in for the latest slot of today that has come, or for a reminder. Earlier ones were missed."""
    past = [slot for slot in timetable.slots_on(now.date()) if moment_of(slot) <= now]
    if past and past[-1] not in journal.marks:
        answered = _answered(journal, past[-1], action, now)
        marks: dict[datetime, Mark] = dict.fromkeys(past, "missed")
        marks |= {slot: mark for slot, mark in journal.marks.items() if slot.date() >= (now - _REMEMBERED).date()}
        journal = replace(journal, marks=marks | {past[-1]: "done" if answered else "asked"})
        if not answered:
            return opened(journal, now)
    if journal.remind_at and journal.remind_at <= now:
        wanted = journal.remind_at.astimezone().date() == now.date() and not timetable.away(now)
        return opened(journal, now) if wanted else replace(journal, remind_at=None)
    return journal


def opened(journal: Journal, now: datetime) -> Journal:
    return replace(journal, waiting=now, remind_at=None)


def withdraw(journal: Journal, timetable: Timetable, action: Entry | None, now: datetime) -> Journal:
    """Close an untouched check-in that has lapsed, that another machine has answered, or that an absence now covers."""
    if not journal.waiting:
        return journal
    if not journal.is_waiting(now):
        return replace(journal, waiting=None)
    if slot := _asked(journal, now):
        if _answered_elsewhere(journal, slot, action, now):
            return replace(journal, waiting=None, marks=journal.marks | {slot: "done"})
        if timetable.away(now):
            return replace(journal, waiting=None, marks=journal.marks | {slot: "skipped"})
    return journal


def saved(journal: Journal, action: Entry | None, now: datetime) -> Journal:
    slot = _asked(journal, now)
    marks: dict[datetime, Mark] = journal.marks | {slot: "done"} if slot else journal.marks
    return replace(journal, marks=marks, waiting=None, remind_at=None, saved_at=now, saved_action=_checksum(action))


def next_slot(journal: Journal, timetable: Timetable, now: datetime) -> datetime | None:
    """When the companion comes next: a reminder, or a slot that is neither skipped nor answered early."""
    slot = _next_open(journal, timetable, now)
    return min(
        filter(None, (slot and moment_of(slot), journal.remind_at and max(journal.remind_at, now))), default=None
    )


def standing_skip(journal: Journal, now: datetime) -> Skip | None:
    """The last skip, while pressing the key again could only mean that one."""
    skip = journal.skip
    if skip is None or journal.is_waiting(now) or journal.remind_at:
        return None
    if skip.was_waiting:
        return skip if abs(now - skip.at) < SAME_DECISION else None
    return skip if skip.slot and moment_of(skip.slot) > now else None


def skipped(journal: Journal, timetable: Timetable, now: datetime) -> Journal:
    if standing_skip(journal, now):
        return journal
    waiting = journal.is_waiting(now) or journal.remind_at is not None
    slot = _asked(journal, now) if waiting else _next_open(journal, timetable, now)
    if not (waiting or slot):
        return replace(journal, skip=None)
    marks: dict[datetime, Mark] = journal.marks | {slot: "skipped"} if slot else journal.marks
    return replace(journal, marks=marks, waiting=None, remind_at=None, skip=Skip(slot, now, waiting))


def undoable_skip(journal: Journal, now: datetime) -> Skip | None:
    """One of an earlier day, or one that a later slot has overtaken, has nothing left to bring back."""
    skip = journal.skip
    if skip is None or (skip.slot or skip.at).date() < now.date():
        return None
    since = skip.slot or skip.at.replace(tzinfo=None)
    return None if any(slot > since for slot in journal.marks) else skip


def unskipped(journal: Journal, now: datetime) -> Journal:
    if not (skip := undoable_skip(journal, now)):
        return journal
    marks = {slot: mark for slot, mark in journal.marks.items() if slot != skip.slot}
    if not skip.was_waiting:
        return replace(journal, marks=marks, skip=None)
    return opened(replace(journal, marks=marks | {skip.slot: "asked"} if skip.slot else marks, skip=None), now)


def postponed(journal: Journal, now: datetime) -> Journal:
    return replace(journal, waiting=None, remind_at=now + LATER)


def _asked(journal: Journal, now: datetime) -> datetime | None:
    """Today's latest slot that has come, if it is still unanswered."""
    slot = max((slot for slot in journal.marks if slot.date() == now.date() and moment_of(slot) <= now), default=None)
    return slot if slot and journal.marks[slot] == "asked" else None


def _next_open(journal: Journal, timetable: Timetable, now: datetime) -> datetime | None:
    ahead = timetable.slots_after(now)
    return next((slot for slot in ahead if slot not in journal.marks and not _saved_for(journal, slot, now)), None)


def _answered(journal: Journal, slot: datetime, action: Entry | None, now: datetime) -> bool:
    return _saved_for(journal, slot, now) or _answered_elsewhere(journal, slot, action, now)


def _saved_for(journal: Journal, slot: datetime, now: datetime) -> bool:
    return journal.saved_at is not None and moment_of(slot) - EARLY <= journal.saved_at <= now


def _answered_elsewhere(journal: Journal, slot: datetime, action: Entry | None, now: datetime) -> bool:
    stamp: Stamp | None = action.stamp if action and _checksum(action) != journal.saved_action else None
    # A stamp from the future is a slip of the pen, and must not silence every slot until then.
    return stamp is not None and slot.replace(minute=0) <= stamp.at <= now.replace(tzinfo=None) + EARLY


def _checksum(action: Entry | None) -> int:
    return zlib.crc32((f"{action.head}\n{action.body}" if action else "").encode())
