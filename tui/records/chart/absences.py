"""Lines such as `2026-08-13(木) 〜 2026-08-16(日)`."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from tui.base.clock import MOMENT, TIME, WEEKDAY, parse_when
from tui.base.problem import Problem
from tui.base.words import Language
from tui.records.chart.entries import Entry
from tui.records.chart.stamps import DAY, MINUTE, NARROW, Stamp, stamp_in, write_stamp

_START = re.compile(rf"(?:from\s+)?{MOMENT}", re.IGNORECASE)
_UNTIL = re.compile(r"\s*(?:[〜~→–—-]+>?|\.\.+|から|to\b|until\b|through\b)\s*", re.IGNORECASE)
_END = re.compile(MOMENT, re.IGNORECASE)
_SHORT_END = re.compile(rf"(?:\d\d?[/月-]\d\d?日?\s*{WEEKDAY}?)?\s*(?:{TIME})?", re.IGNORECASE)


class Absence(NamedTuple):
    """Wall-clock times with no zone; `end` is the first moment back."""

    start: datetime
    end: datetime

    def covers(self, moment: datetime) -> bool:
        return self.start <= moment.replace(tzinfo=None) < self.end


def absence_between(first: date | datetime, last: date | datetime) -> Absence:
    """A bare date counts whole."""
    start = first if isinstance(first, datetime) else datetime.combine(first, time.min)
    end = last if isinstance(last, datetime) else datetime.combine(last, time.min) + DAY
    return Absence(*(moment.replace(tzinfo=None, second=0, microsecond=0) for moment in (start, end)))


def read_absence(line: str) -> Absence | None:
    """Words after the dates are the user's own. None when the dates cannot be read."""
    narrow = line[:200].translate(NARROW)
    if not (first := _START.match(narrow)):
        return None
    try:
        start = stamp_in(first).at
        if not (until := _UNTIL.match(narrow, first.end())):
            return absence_between(start, start.date())
        last = _END.match(narrow, until.end()) or _SHORT_END.match(narrow, until.end())
        if not (last and last[0].strip()):
            return None
        absence = absence_between(start, parse_when(last[0], start.date(), ahead=True))
    except (ValueError, Problem):
        return None
    return absence if absence.start < absence.end else None


def write_absence(absence: Absence, language: Language) -> Entry:
    def edge(at: datetime, back: timedelta) -> str:
        return write_stamp(Stamp(at - back, DAY) if at.time() == time.min else Stamp(at, MINUTE), language)

    return Entry("", f"{edge(absence.start, timedelta())} 〜 {edge(absence.end, DAY)}")
