"""The latest entry of free-form progress notes, whichever end people add to."""

import re
import unicodedata
from collections.abc import Sequence

from tui.base import clock
from tui.records.plan.outline import unbulleted

_STAMP_WITHIN = 40
_ENTRY_LINES = 4
_SESSION = re.compile(r"\W*(?:session|セッション)\s*#?(\d{1,6})\b", re.IGNORECASE)


def latest_entry(lines: Sequence[str]) -> str:
    """By date, else by session number, else the top of the text."""
    filled = [line for line in lines if re.search(r"\w", line)]
    starts = _dated(filled) or {n: float(m[1]) for n, line in enumerate(filled) if (m := _SESSION.match(line))}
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
    return " / ".join(re.sub(r"^\[[xX]\] ", "", unbulleted(line)).strip("#=- ") for line in entry)


def _is_list_item(line: str) -> bool:
    return unbulleted(line) != line.strip()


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
