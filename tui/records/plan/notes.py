"""The latest entry of free-form progress notes, whichever end people add to."""

import re
import unicodedata
from collections.abc import Sequence

from tui.base import clock
from tui.records.plan.outline import unbulleted

_STAMP_WITHIN = 40
_ENTRY_LINES = 4
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = rf"(?i)\W*+(?:(\d\d?)[/月](\d\d?)(?![\d/])|{_NAME} (\d\d?)\b|(\d\d?) {_NAME}\b)"
_YEAR = 12 * 31
_SESSION = re.compile(r"\W*(?:session|セッション)\s*#?(\d{1,6})\b", re.IGNORECASE)


def latest_entry(lines: Sequence[str]) -> str:
    """By full date, else by session number, else by month and day, else the top of the text."""
    filled = [line for line in lines if re.search(r"\w", line)]
    # One line needs no choice, and the patterns of dates take a while to compile.
    starts = (_dated(filled) or _numbered(filled) or _by_day(filled)) if filled[1:] else {}
    first, end = 0, len(filled)
    if starts:
        order = list(starts.values())
        # Under one date, dated list items are taken to be newest first, and headings to have been appended.
        appended = order[0] < order[-1] or (order[0] == order[-1] and not _is_list_item(filled[min(starts)]))
        first = max(starts, key=lambda number: (starts[number], number if appended else -number))
        end = min((number for number in starts if number > first), default=end)
    entry = filled[first : min(end, first + _ENTRY_LINES)]
    if entry and _is_list_item(entry[0]):
        entry = entry[: next((n for n, line in enumerate(entry) if n and not line[0].isspace()), None)]
    return " / ".join(re.sub(r"^\[[xX]\] ", "", unbulleted(line)).strip("#=-| ") for line in entry)


def time_of(entry: str) -> float:
    """Zero for one with no full date."""
    return _dated([entry]).get(0, 0) if entry else 0


def _is_list_item(line: str) -> bool:
    return unbulleted(line) != line.strip()


def _numbered(lines: Sequence[str]) -> dict[int, float]:
    return {number: float(match[1]) for number, line in enumerate(lines) if (match := _SESSION.match(line))}


def _by_day(lines: Sequence[str]) -> dict[int, float]:
    """With no year, each day is taken to lie within half a year of the one above it."""
    found: dict[int, float] = {}
    last = None
    for number, line in enumerate(lines):
        if not line[0].isspace() and (match := re.match(_DAY, line)):
            month = int(match[1]) if match[1] else _MONTHS.index((match[3] or match[6]).casefold()) + 1
            day = 31 * month + int(match[2] or match[4] or match[5])
            last = day if last is None else last + (day - last + _YEAR // 2) % _YEAR - _YEAR // 2
            found[number] = last
    return found if len(found) > 1 else {}  # One alone may be a fraction, such as `3/5 tests pass`.


def _dated(lines: Sequence[str]) -> dict[int, float]:
    found, moment = {}, re.compile(clock.MOMENT, re.IGNORECASE)
    for number, line in enumerate(lines):
        match = moment.search(unicodedata.normalize("NFKC", line[: 2 * _STAMP_WITHIN]))
        if match and match.start() < _STAMP_WITHIN and not line[0].isspace():
            try:
                found[number] = clock.moment_in(match).timestamp()
            except ValueError:
                continue
    return found
