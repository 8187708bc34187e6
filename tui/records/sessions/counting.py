"""A session's edits, time and tokens of one day. An edit that is both in the ledger and in its history counts once."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tui.records.ledger.read import FileEdit
from tui.records.sessions.evidence import LedgerDay, day_span
from tui.records.sessions.session import Spent

_LONGEST_SILENCE = 600
_MIDNIGHT = 120
"""Seconds. A hook and the history date one edit a little apart, which can put them on two days."""


class Remembered(NamedTuple):
    """An edit in a history."""

    number: int
    at: float
    file: str
    subagent: str
    since: float | None


class Count(NamedTuple):
    files: dict[str, int]
    not_in_ledger: list[int]
    first: float
    last: float
    """In the ledger."""
    ledger_size: int


def seconds_of(edit: FileEdit) -> float:
    return datetime.fromisoformat(edit.ts).timestamp()


def count_day(
    session: str,
    day: date,
    remembered: Sequence[Remembered],
    ledger: Callable[[date], LedgerDay],
    is_anothers: Callable[[Remembered], bool],
) -> Count:
    """`is_anothers` is asked about each file that only changed while a command ran, and that the ledger lacks."""
    own = ledger(day).by_session.get(session, [])
    start, end = (moment.timestamp() for moment in day_span(day))
    lines: dict[str, list[float]] = defaultdict(list)
    for edit in own:
        lines[edit.file].append(seconds_of(edit))
    first, last = min(map(min, lines.values()), default=math.inf), max(map(max, lines.values()), default=0)
    for step, edge in ((-1, start), (1, end)):
        if near := {edit.file for edit in remembered if abs(edit.at - edge) < _MIDNIGHT}:
            for edit in ledger(day + timedelta(days=step)).by_session.get(session, []):
                if edit.file in near and abs(seconds_of(edit) - edge) < _MIDNIGHT:
                    lines[edit.file].append(seconds_of(edit))
    extra = [
        edit
        for edit in _unpaired(remembered, lines)
        if edit.since is None or not (is_anothers(edit) or _claimed(edit, session, ledger(day)))
    ]
    files = Counter(edit.file for edit in own) + Counter(edit.file for edit in extra)
    return Count(dict(files), [edit.number for edit in extra], first, last, ledger(day).size)


def spent_by_quarter(moments: Iterable[tuple[float, bool, int, int]]) -> dict[int, Spent]:
    """From a day's prompts and requests in order, each with its time, whether it is a prompt, and its tokens."""
    sums: dict[int, tuple[float, int, int]] = {}
    before = 0.0
    for at, is_prompt, tokens_in, tokens_out in moments:
        if not is_prompt:
            quarter, seconds = int(at // 900 * 900), min(at - before, _LONGEST_SILENCE) if before else 0
            old = sums.get(quarter, (0, 0, 0))
            sums[quarter] = old[0] + seconds, old[1] + tokens_in, old[2] + tokens_out
        before = at
    return {quarter: Spent(round(seconds, 1), *tokens) for quarter, (seconds, *tokens) in sums.items()}


def _unpaired(remembered: Iterable[Remembered], lines: dict[str, list[float]]) -> list[Remembered]:
    """Where a file has fewer lines than edits, as when hooks were installed midway, those farthest from any line."""
    by_file = defaultdict(list)
    for edit in remembered:
        by_file[edit.file].append(edit)
    left = []
    for file, edits in by_file.items():
        times = lines.get(file, [])
        if 0 < len(times) < len(edits):
            first, last = min(times), max(times) + 1
            edits.sort(key=lambda edit: max(first - edit.at, edit.at - last))
        left += edits[len(times) :]
    return left


def _claimed(edit: Remembered, session: str, ledger: LedgerDay) -> bool:
    others = (
        line for line in ledger.by_file.get(edit.file, ()) if (line.session, line.agent) != (session, edit.subagent)
    )
    return any(int(edit.since or 0) <= seconds_of(line) <= edit.at for line in others)
