"""Lines such as `2026-08-13(木) 〜 2026-08-16(日)`."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from tui.base.clock import MOMENT, TIME, WEEKDAY, parse_when
from tui.base.problem import Problem
from tui.base.words import Language
from tui.records.chart.entries import Entry
from tui.records.chart.stamps import DAY, MINUTE, NARROW, Stamp, stamp_in, write_stamp

# Compiled on first use: most charts have no absence, and these take milliseconds.
_START = rf"(?i)(?:from\s+)?{MOMENT}"
_UNTIL = r"(?i)\s*(?:[〜~→–—-]+>?|\.\.+|から|to\b|until\b|through\b)\s*"
_SHORT_END = rf"(?i)(?:\d\d?[/月-]\d\d?日?\s*{WEEKDAY}?)?\s*(?:{TIME})?"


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
    if not (first := re.match(_START, narrow)):
        return None
    try:
        start = stamp_in(first).at
        if not (until := re.compile(_UNTIL).match(narrow, first.end())):
            return absence_between(start, start.date())
        last = re.match(_START, narrow[until.end() :]) or re.match(_SHORT_END, narrow[until.end() :])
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
