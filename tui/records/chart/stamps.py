"""The dates at the head of an entry. They are wall-clock times with no zone, as people write them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from tui.base.clock import MOMENT, TIME, moment_in, time_in
from tui.base.words import WEEKDAYS, Language, Phrase

NOTED, SET, REVIEWED = Phrase("noted", "記入"), Phrase("set", "記録"), Phrase("reviewed", "時点")
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)

# One character for one, unlike NFKC, so that an offset in the narrow line holds in the original.
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
_LONGEST = 140
_VERB = (
    r"[ \t]*(?P<verb>(?:頃|ごろ)?に?(?:記入|記録|時点)(?![^\s:*→=⇒-])|(?:noted|set|reviewed)(?=\s*(?:[:*→⇒]|[-=]>|$)))?"
)
_FIRST = re.compile(rf"(?:\*\*)?{MOMENT}{_VERB}", re.IGNORECASE)
_ARROW = re.compile(r"\s*(?:→|⇒|[-=]>)\s*")
_SAME_DAY = rf"(?i){TIME}{_VERB}"
"""Rare, and so compiled on first use: it costs every command a millisecond."""
_CLOSE = re.compile(r"(?:\*\*)?\s*(?:(?P<mark>:|$)(?:\*\*)?)?")


class Stamp(NamedTuple):
    at: datetime
    precision: timedelta
    """`18時` stands for that whole hour, and a bare date for the whole day."""

    def before(self, other: "Stamp") -> bool:
        return self.at + self.precision <= other.at


class Head(NamedTuple):
    first: Stamp
    last: Stamp
    length: int


def read_head(line: str) -> Head | None:
    """The stamps that a line starts with. A date that only begins a sentence (`2026/9/30 までに提出`) is none."""
    if not line.lstrip("*")[:1].isdigit():
        return None
    narrow = line[:_LONGEST].translate(NARROW)
    if not (match := _FIRST.match(narrow)):
        return None
    try:
        first = last = stamp_in(match)
        arrow = _ARROW.match(narrow, match.end())
        if arrow and (second := _FIRST.match(narrow, arrow.end())):
            match, last = second, stamp_in(second)
        elif arrow and (second := re.compile(_SAME_DAY).match(narrow, arrow.end())):
            midnight = datetime.combine(first.at.date(), datetime.min.time())
            match, last = second, Stamp(midnight + (time_in(second) or timedelta()), _precision(second))
    except ValueError:
        return None
    close = _CLOSE.match(narrow, match.end())
    return Head(first, last, close.end()) if close and (match["verb"] or close["mark"] is not None) else None


def dates_in(text: str, start: int, end: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The offset, and the year, month and day, of whatever could be a date. Far quicker than reading entries."""
    for match in re.compile(r"(\d{4})\D{1,9}(\d\d?)\D{1,9}(\d\d?)(?!\d)").finditer(text, start, end):
        yield match.start(), (int(match[1]), int(match[2]), int(match[3]))


def stamp_in(match: re.Match[str]) -> Stamp:
    return Stamp(moment_in(match), _precision(match))


def _precision(match: re.Match[str]) -> timedelta:
    if match["minute"] or match["minute_ja"] or match["thirty"]:
        return MINUTE
    return HOUR if match["hour"] else DAY


def stamp_of(moment: datetime, language: Language) -> Stamp:
    """A Japanese chart is kept to the hour, an English one to the minute."""
    naive = moment.replace(tzinfo=None, second=0, microsecond=0)
    return Stamp(naive.replace(minute=0), HOUR) if language == "ja" else Stamp(naive, MINUTE)


def write_stamp(stamp: Stamp, language: Language, verb: Phrase | None = None) -> str:
    at = stamp.at
    text = f"{at:%Y-%m-%d}({WEEKDAYS[language][at.weekday()]})"
    if language == "en":
        return text + (f" {at:%H:%M}" if stamp.precision < DAY else "") + (f" {verb.en}" if verb else "")
    if stamp.precision < DAY:
        text += f" {at.hour}時" + (f"{at.minute}分" if at.minute else "")
    return text + (verb.ja if verb else "")
