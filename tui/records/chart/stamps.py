"""The dates at the head of an entry. They are wall-clock times with no zone, as people write them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from tui.base.clock import DAY, MOMENT, MONTH, TIME, moment_in, time_in
from tui.base.words import WEEKDAYS, Language, Phrase

NOTED, SET, REVIEWED = Phrase("noted", "記入"), Phrase("set", "記録"), Phrase("reviewed", "時点")
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)

OUR_STAMP = r"(\d{4})-(\d\d)-(\d\d)\(\w+\)(?: (\d\d?)(?::(\d\d)|時(?:(\d\d?)分)?))?"
"""Read first and by itself: the patterns for what people type take milliseconds to compile."""
_OUR_HEAD = re.compile(rf"{OUR_STAMP}(?: noted| set| reviewed|記入|記録|時点)(?::| → )")

# One character for one, unlike NFKC, so that an offset in the narrow line holds in the original.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0xA0: 0x20, 0x202F: 0x20}
_LONGEST = 200
_LINK = r"\[\[(?:[^\]|]*/(?=\d{4}))?([^\]|]*)[^\]]*\]\]|\[([^\]]*)\]\([^()]*\)"
_WORD = r"(?:頃|ごろ)?に?(?:記入|記録|時点)(?![^\s:*→=⇒-])|(?:noted|set|reviewed)(?=[\s*]*(?:[:→⇒]|[-=]>|$))"
_VERB = rf"[ \t*]*?(?P<verb>{_WORD})"
_FIRST = rf"(?i)[ *📅]*{MOMENT}(?:{_VERB})?"
_ARROW = r"[\s*]*(?:→|⇒|[-=]>)\s*"
_SAME_DAY = rf"(?i){TIME}(?:{_VERB})?"
_CLOSE = r"(?:\*\*)?\s*(?:(?P<mark>:|$)(?:\*\*)?)?"
_COULD_START = re.compile(r"(?i)[*📅 ]*(?:[\d\[]|令和|[a-z]{3,9}\.?,? (?:[a-z]{3,9}\.? )?\d)")


class Stamp(NamedTuple):
    at: datetime
    precision: timedelta
    """`18時` stands for that whole hour, and a bare date for the whole day."""


class Head(NamedTuple):
    first: Stamp
    last: Stamp
    length: int


def read_head(line: str) -> Head | None:
    """The stamps that a line starts with. A date that only begins a sentence (`2026/9/30 までに提出`) is none."""
    if head := _our_head(line):
        return head
    if not _COULD_START.match(line):
        return None
    narrow = line[:_LONGEST].translate(_NARROW)
    if "[" in narrow:
        narrow = re.sub(_LINK, lambda link: (link[1] or link[2] or "").center(len(link[0])), narrow)
    if not (match := re.match(_FIRST, narrow)):
        return None
    try:
        first = last = _stamp_in(match)
        arrow = re.compile(_ARROW).match(narrow, match.end())
        if arrow and (second := re.compile(_FIRST).match(narrow, arrow.end())):
            match, last = second, _stamp_in(second)
        elif arrow and (second := re.compile(_SAME_DAY).match(narrow, arrow.end())):
            midnight = datetime.combine(first.at.date(), datetime.min.time())
            match, last = second, Stamp(midnight + (time_in(second) or timedelta()), _precision(second))
    except ValueError:
        return None
    close = re.compile(_CLOSE).match(narrow, match.end())
    return Head(first, last, close.end()) if close and (match["verb"] or close["mark"] is not None) else None


def _our_head(line: str) -> Head | None:
    if not (first := _OUR_HEAD.match(line)):
        return None
    last = first if first[0][-1] == ":" else _OUR_HEAD.match(line, first.end())
    if not (last and last[0][-1] == ":" and (start := our_stamp(first)) and (end := our_stamp(last))):
        return None
    return Head(start, end, last.end())


def our_stamp(match: re.Match[str]) -> Stamp | None:
    """From a match of OUR_STAMP. None leaves an odd one, such as `25時`, to the general reader."""
    year, month, day, hour, minute, minute_ja = match.groups()
    try:
        at = datetime(int(year), int(month), int(day), int(hour or 0), int(minute or minute_ja or 0))
    except ValueError:
        return None
    return Stamp(at, MINUTE if minute or minute_ja else HOUR if hour else DAY) if "1970" < year < "9000" else None


def is_broken_head(line: str) -> bool:
    """Whether a line that `read_head` refuses was meant as a stamp all the same."""
    narrow = line[:_LONGEST].translate(_NARROW)
    if not re.search(r"\d.*(?::|記入|記録|時点)", narrow):
        return False
    if match := re.match(_FIRST, narrow):
        return narrow[match.end() :].lstrip("* ")[:1] in (":", "") or bool(match["verb"])
    date = rf"[*\[ ]*(?:\w+,? )?(?:\d+[-/.年月]\d|{MONTH} ?\d|\d+ {MONTH})"
    return bool(re.match(rf"(?i)(?:{date}|\d\d?[:時]).{{0,40}}?(?:{_WORD})[\s*]*(?:[:→]|$)", narrow))


def dates_in(text: str, start: int, end: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The offset, and the year, month and day, of whatever could be a date. Far quicker than reading entries."""
    read_to = start
    for match in re.compile(r"(\d{4})(?:[-/.年](\d\d?)[-/.月](\d\d?)(?!\d))?|令和").finditer(text, start, end):
        if match[2]:
            yield match.start(), (int(match[1]), int(match[2]), int(match[3]))
        elif match.start() >= read_to:  # Perhaps the year of a date in words.
            line = text.rfind("\n", 0, match.start()) + 1
            read_to = text.find("\n", match.end(), end) + 1 or end
            if head := read_head(after_bullet(text[line:read_to])):
                yield from ((line, stamp.at.timetuple()[:3]) for stamp in (head.first, head.last))


def after_bullet(line: str) -> str:
    return re.sub(r"^[\s>]*(?:(?:[-*+－＊]|\d{1,3}[.)])\s+(?:\[.\] )?|[-－・•])?", "", line[: 2 * _LONGEST]).rstrip()


def _stamp_in(match: re.Match[str]) -> Stamp:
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
