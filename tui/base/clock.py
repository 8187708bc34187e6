"""Local time, and days and times as people write them. The present is an aware datetime in the machine's zone.

Patterns are compiled on first use, since most commands need none. They match text that has been through NFKC, which
turns full-width digits and marks into plain ones, and are meant to ignore case.
"""

import re
import time
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from datetime import time as clock_time
from typing import NamedTuple

from tui.base.problem import Problem
from tui.base.words import WEEKDAYS, tr

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|ju(?:ne?|ly?)|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)(?![a-z])\.?"
)
ORDINAL = r"(?:st|nd|rd|th)"
_DAY_NAME = (
    r"(?:[月火水木金土日]曜日?|(?:(?:mon|fri|sun)(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:rs?|rsday)?"
    r"|sat(?:urday)?)(?![a-z])\.?)"
)
_NAMED_DAY = (
    rf"(?:(?P<name>{MONTH})\s*(?P<day_after>\d\d?)(?![\d:]){ORDINAL}?"
    rf"|(?P<day_before>\d\d?){ORDINAL}?[\s-]*(?:of\s+)?(?P<name_after>{MONTH}))"
)
DATE = (
    r"(?:(?:(?P<year>\d{4})|令和\s*(?P<reiwa>\d\d?))\s*[-/.年−‐]\s*(?P<month>\d{1,2})\s*[-/.月−‐]\s*(?P<day>\d{1,2})"
    rf"(?!\d)(?:\s*日(?!曜))?|{_NAMED_DAY}[\s,-]+(?P<year_last>\d{{4}})(?!\d))"
)
TIME = (
    r"(?P<half_ja>午前|午後)?\s*(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?|\s*時(?!間)(?:(?P<minute_ja>\d{1,2})分|(?P<thirty>半))?"
    r"|(?=\s*[ap]\.?m\b))(?:\s*(?P<half>[ap])(?:m\b|\.m\b\.?))?"
)
# Anything short in brackets, so that a weekday may be in any language. Not `(3 days)` or `(午後)`.
WEEKDAY = rf"(?:\((?!\d+ ?[dw日週]|午[前後]\)|[ap]m\))[^()\n]{{0,9}}\)|{_DAY_NAME})"
MOMENT = rf"(?:{_DAY_NAME},?\s*)?{DATE}(?:,?\s*{WEEKDAY})?(?:[\s,T]*(?:at\s+)?{TIME})?"

_COMPACT = r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?!\d)"
_NO_YEAR = (
    rf"{_NAMED_DAY}|(?P<month>\d\d?)\s*(?:[/月]|-(?!\s*\d\d?\s*(?:[ap]\.?m\b|時)))"  # `3-5pm` is no day.
    r"\s*(?P<day>\d\d?)(?![\d:/])(?:\s*日(?!曜))?"
    rf"|(?:the\s+)?(?P<alone>\d\d?)(?:{ORDINAL}|\s*日(?![間前後曜]))"
)
_RELATIVE = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
    "一昨日": -2,
    "おととい": -2,
    "昨日": -1,
    "きのう": -1,
    "今日": 0,
    "本日": 0,
    "きょう": 0,
    "明日": 1,
    "あした": 1,
    "あす": 1,
    "明後日": 2,
    "あさって": 2,
}
_WEEKS = {
    "last week": -1,
    "this week": 0,
    "next week": 1,
    "先々週": -2,
    "先週": -1,
    "今週": 0,
    "来週": 1,
    "再来週": 2,
}
_WEEK = "|".join(_WEEKS)
_COUNTED = (
    r"(?P<ahead>in\s+)?(?P<count>\d{1,4}|an?)\s*(?:(?P<weeks>weeks?|週間)|days?|日)"
    r"(?(ahead)|\s*(?:(?P<ago>ago|前)|later|後))"
)
_BY_NAME = (
    rf"(?:(?P<week>{_WEEK})[\sの]*|(?:(?P<last>last\s|前の)|(?P<next>next\s|次の|今度の)|this\s)\s*)?"
    rf"(?P<weekday>{_DAY_NAME}|[月火水木金土日](?!\w))(?:\s+(?P<week_after>{_WEEK}))?"
)
_PART_OF_DAY = (
    r"\(?(?:(?P<noon>noon|正午)|(?P<morning>morning|am(?![a-z])|午前中?)|afternoon|pm(?![a-z])|午後)(?!\s*\d)\)?"
)


class When(NamedTuple):
    """What some words name, on the wall clock: a day, a week, half a day, or a moment, which has no length."""

    start: datetime
    length: timedelta
    rest: str
    """The text after those words."""

    @property
    def end(self) -> datetime:
        return self.start + self.length


def now() -> datetime:
    time.tzset()  # The C library otherwise keeps the zone that the process started in.
    return datetime.now().astimezone()


def local(day: date, at: clock_time = clock_time.min) -> datetime:
    """A wall-clock time on a day. One that daylight saving skips moves later; one that it doubles is the first."""
    naive = datetime.combine(day, at)
    first, second = naive.astimezone(), naive.replace(fold=1).astimezone()
    return first if first.replace(tzinfo=None) == naive else max(first, second)


def day_range(first: date, days: int = 1) -> tuple[datetime, datetime]:
    """The start of a local day, and the start of the day after the last."""
    return local(first), local(first + timedelta(days=days))


def time_in(match: re.Match[str]) -> timedelta | None:
    """The time of day in a match of TIME, as an offset from midnight, since people write `24:00` and `25時`."""
    if match["hour"] is None:
        return None
    hour, minute = int(match["hour"]), 30 if match["thirty"] else int(match["minute"] or match["minute_ja"] or 0)
    if half := (match["half"] or match["half_ja"] or "").lower():
        hour = hour % 12 + (12 if half in ("p", "午後") else 0)
    if hour > 29 or minute > 59:
        raise ValueError("no such time")
    return timedelta(hours=hour, minutes=minute, seconds=int(match["second"] or 0))


def moment_in(match: re.Match[str]) -> datetime:
    """The naive moment in a match of MOMENT. Raises ValueError for a date that does not exist."""
    return _date_in(match) + (time_in(match) or timedelta())


def plain(text: str) -> str:
    """As `read_when` takes it: one line in lower case, with plain digits and marks, and without link brackets."""
    narrow = unicodedata.normalize("NFKC", text[:300].partition("\n")[0]).lower()
    return " ".join(re.sub(r"\[\[(?:[^\]|]*/(?=\d{4}))?([^\]|]*)[^\]]*\]\]|[*`]", r"\1", narrow).split())


def read_when(text: str, today: date | None, direction: int) -> When | None:
    """The day, the time or both that `text` starts with. Raises ValueError for one that does not exist.

    A weekday, or a date without a year, is the nearest one ahead (`direction` 1) or behind (-1).
    With no `today`, only a date with its year is read.
    """
    day = _read_day(text, today, direction)
    rest = day.rest if day else text
    if at := re.match(rf"(?:[\s,のt]*|\s*at\s)(?:{TIME}|{_PART_OF_DAY})", rest):
        rest = rest[at.end() :]
        if today and not day and (day := _read_day(rest.removeprefix(" ").removeprefix("on "), today, direction)):
            rest = day.rest
        if day or today:
            midnight, half = day.start if day else datetime.combine(today or date.min, clock_time.min), DAY / 2
            if (offset := time_in(at)) is not None or at["noon"]:
                return When(midnight + (half if offset is None else offset), timedelta(), rest)
            return When(midnight if at["morning"] else midnight + half, half, rest)
    return day


def whole_when(text: str, today: date, direction: int) -> When | None:
    """`read_when` for typed text that holds nothing else."""
    typed = plain(text)
    if exact := _with_zone(typed):
        return When(exact.replace(tzinfo=None), timedelta(), "")
    with suppress(ValueError):
        if (when := read_when(typed or "today", today, direction)) and not when.rest.strip(" ,."):
            return when
    return None


def parse_when(text: str, today: date, *, ahead: bool = False) -> date | datetime:
    """A day or a moment as typed in a command: `2026-08-13`, `Jan 8 15:00`, `last friday`, `来週の木曜`, `15:00`."""
    if exact := _with_zone(plain(text)):
        return exact
    if not (when := whole_when(text, today, 1 if ahead else -1)):
        raise not_a_date(text, today)
    return when.start.date() if when.length >= DAY else local(when.start.date(), when.start.time())


def parse_day(text: str, today: date, *, ahead: bool = False) -> date:
    when = parse_when(text, today, ahead=ahead)
    return when.date() if isinstance(when, datetime) else when


def not_a_date(text: str, today: date) -> Problem:
    return Problem(
        tr(
            f'"{text[:80]}" is not a date; write it like {today}, tomorrow or fri',
            f"「{text[:80]}」を日付として読めません。{today}、明日、金曜 のように書いてください",
        )
    )


def _with_zone(typed: str) -> datetime | None:
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\dt.+(z|[+-]\d\d:?\d\d)", typed):
            _check_year(int(typed[:4]))
            return datetime.fromisoformat(typed.upper()).astimezone()
    return None


def _read_day(text: str, today: date | None, direction: int) -> When | None:
    def with_weekday(pattern: str) -> re.Match[str] | None:
        return re.match(rf"(?:{_DAY_NAME},?\s*)?(?:{pattern})(?:,?\s*{WEEKDAY}(?!,?\s*{MONTH}))?", text)

    length = DAY
    if match := with_weekday(DATE) or re.match(_COMPACT, text):
        return When(_date_in(match), length, text[match.end() :])
    if today is None:
        return None
    monday = today - today.weekday() * DAY
    if match := re.match("|".join(_RELATIVE), text):
        day = today + _RELATIVE[match[0]] * DAY
    elif match := re.match(_COUNTED, text):
        count = int(match["count"]) if match["count"].isdigit() else 1
        day = today + count * (WEEK if match["weeks"] else DAY) * (-1 if match["ago"] else 1)
    elif match := with_weekday(_NO_YEAR):
        day = _nearest(match, today, direction)
    elif match := re.match(_BY_NAME, text):
        names = [(en.lower(), ja) for en, ja in zip(WEEKDAYS["en"], WEEKDAYS["ja"], strict=True)]
        weekday = next(index for index, name in enumerate(names) if match["weekday"].startswith(name))
        if week := match["week"] or match["week_after"]:
            day = monday + _WEEKS[week] * WEEK + weekday * DAY
        else:
            step = -1 if match["last"] else 1 if match["next"] else 0
            first, direction = today + step * DAY, step or direction
            day = first + direction * ((weekday - first.weekday()) * direction % 7) * DAY
    elif match := re.match(_WEEK, text):
        day, length = monday + _WEEKS[match[0]] * WEEK, WEEK
    else:
        return None
    _check_year(day.year)
    return When(datetime.combine(day, clock_time.min), length, text[match.end() :])


def _nearest(match: re.Match[str], today: date, direction: int) -> date:
    month, day = (0, int(match["alone"])) if match["alone"] else _month_and_day(match)
    for step in range(8 * 12 + 1):  # Leap days can be eight years apart.
        year, index = divmod(today.year * 12 + today.month - 1 + step * direction, 12)
        with suppress(ValueError):
            found = date(year, index + 1, day)
            if (match["alone"] or found.month == month) and (found - today).days * direction >= 0:
                return found
    raise ValueError("no such day")


def _date_in(match: re.Match[str]) -> datetime:
    year = int(match["year"] or match["year_last"] or 2018 + int(match["reiwa"]))
    _check_year(year)
    return datetime(year, *_month_and_day(match))


def _month_and_day(match: re.Match[str]) -> tuple[int, int]:
    if match["month"]:
        return int(match["month"]), int(match["day"])
    name = match["name"] or match["name_after"]
    return _MONTHS.index(name[:3].casefold()) + 1, int(match["day_after"] or match["day_before"])


def _check_year(year: int) -> None:
    """Further out, the C library and date arithmetic fail."""
    if not 1970 < year < 9000:
        raise ValueError("no such year")
