"""What became of each slot. Every function is pure: the journal and the time go in, and a new journal comes out."""

import zlib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.records.chart.entries import Entry
from tui.schedule.timetable import Timetable, moment_of

Mark = Literal["asked", "done", "skipped", "missed"]
EARLY = timedelta(minutes=30)
"""A save this long before a slot answers it."""
LATER = timedelta(minutes=30)
SAME_DECISION = timedelta(minutes=30)
"""For this long after skipping a waiting check-in, another skip is the same key pressed again."""
CLOCK_SLACK = timedelta(minutes=1)
"""Two processes read the clock at different moments, so a time has to be further ahead than this to be the future."""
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
    postponed_at: datetime | None = None
    skip: Skip | None = None
    saved_at: datetime | None = None
    """Of the last check-in, on this machine or another."""
    saved_action: int = 0
    """A checksum of the chart's newest stamped entry, when its stamp has been counted in `saved_at`."""

    def is_waiting(self, now: datetime) -> bool:
        return self.waiting is not None and self.waiting.astimezone().date() >= now.date()


def journal_path(root: Path) -> Path:
    return places.root_state(root) / "journal.json"


def rewound(journal: Journal, now: datetime) -> Journal:
    """After the wall clock has gone back, by a correction or a flight west, what lies in the future is void."""
    future = now + CLOCK_SLACK
    skip = journal.skip if journal.skip and journal.skip.at <= future else None
    ahead = skip.slot if skip and not skip.was_waiting else None
    marks = {slot: mark for slot, mark in journal.marks.items() if moment_of(slot) <= future or slot == ahead}
    journal = replace(journal, marks=marks, skip=skip)
    if journal.saved_at and journal.saved_at > future:
        journal = replace(journal, saved_at=None)
    if journal.postponed_at and journal.postponed_at > future:
        journal = replace(journal, remind_at=None, postponed_at=None)
    return replace(journal, waiting=now) if journal.waiting and journal.waiting > future else journal


def answered(journal: Journal, at: datetime | None, entry: Entry | None, now: datetime) -> Journal:
    """Take in what the chart says of a check-in elsewhere: an exact time, and its newest stamped entry."""
    times = [time for time in (journal.saved_at, at) if time and time <= now + CLOCK_SLACK]
    stamp = entry.last_stamp if entry and _checksum(entry) != journal.saved_action else None
    # A stamp from the future is a slip of the pen, and must not silence every slot until then.
    if stamp and moment_of(stamp.at) <= now + EARLY:
        times.append(min(moment_of(stamp.at), now))
        journal = replace(journal, saved_action=_checksum(entry))
    return replace(journal, saved_at=max(times, default=None))


def answers_the_same_slots(timetable: Timetable, stamp: datetime, now: datetime) -> bool:
    """Whether another machine can tell from a save's stamp all that the save at `now` has answered."""
    return not any(stamp < moment_of(slot) - EARLY <= now for slot in timetable.slots_on(now.date()))


def arrive(journal: Journal, timetable: Timetable, now: datetime) -> Journal:
    """Open a check-in for the latest slot of today that has come, or for a reminder. Earlier ones were missed."""
    past = [slot for slot in timetable.slots_on(now.date()) if moment_of(slot) <= now]
    if past and past[-1] not in journal.marks:
        is_answered = _saved_for(journal, past[-1])
        marks: dict[datetime, Mark] = dict.fromkeys(past, "missed")
        marks |= {slot: mark for slot, mark in journal.marks.items() if slot.date() >= (now - _REMEMBERED).date()}
        journal = replace(journal, marks=marks | {past[-1]: "done" if is_answered else "asked"})
        if not is_answered:
            return opened(journal, now)
    if journal.remind_at and journal.remind_at <= now:
        wanted = journal.remind_at.astimezone().date() == now.date() and not timetable.away(now)
        return opened(journal, now) if wanted else replace(journal, remind_at=None)
    return journal


def opened(journal: Journal, now: datetime) -> Journal:
    return replace(journal, waiting=now, remind_at=None)


def withdraw(journal: Journal, timetable: Timetable, now: datetime) -> Journal:
    """Close an untouched check-in that has lapsed, that another machine has answered, or that an absence now covers."""
    if not journal.waiting:
        return journal
    if not journal.is_waiting(now):
        return replace(journal, waiting=None)
    if slot := _asked(journal, now):
        if _saved_for(journal, slot):
            return replace(journal, waiting=None, marks=journal.marks | {slot: "done"})
        if timetable.away(now):
            return replace(journal, waiting=None, marks=journal.marks | {slot: "skipped"})
    return journal


def saved(journal: Journal, entry: Entry | None, now: datetime) -> Journal:
    slot = _asked(journal, now)
    marks: dict[datetime, Mark] = journal.marks | {slot: "done"} if slot else journal.marks
    return replace(journal, marks=marks, waiting=None, remind_at=None, saved_at=now, saved_action=_checksum(entry))


def next_slot(journal: Journal, timetable: Timetable, now: datetime) -> datetime | None:
    """When the companion comes next: a reminder, or a slot that is neither skipped nor answered early."""
    journal = rewound(journal, now)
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
    journal = rewound(journal, now)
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


def postponed(journal: Journal, length: timedelta, now: datetime) -> Journal:
    return replace(journal, waiting=None, remind_at=now + length, postponed_at=now)


def _asked(journal: Journal, now: datetime) -> datetime | None:
    """Today's latest slot that has come, if it is still unanswered."""
    slot = max((slot for slot in journal.marks if slot.date() == now.date() and moment_of(slot) <= now), default=None)
    return slot if slot and journal.marks[slot] == "asked" else None


def _next_open(journal: Journal, timetable: Timetable, now: datetime) -> datetime | None:
    ahead = timetable.slots_after(now)
    return next((slot for slot in ahead if slot not in journal.marks and not _saved_for(journal, slot)), None)


def _saved_for(journal: Journal, slot: datetime) -> bool:
    return journal.saved_at is not None and moment_of(slot) - EARLY <= journal.saved_at


def _checksum(entry: Entry | None) -> int:
    return zlib.crc32((f"{entry.head}\n{entry.body}" if entry else "").encode())
