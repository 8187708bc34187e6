"""Local time. Every moment in the program is an aware datetime in the machine's zone."""

import re
import time
import unicodedata
from datetime import date, datetime, timedelta
from datetime import time as clock_time

from tui.base.problem import Problem
from tui.base.words import WEEKDAYS, tr

# These two match text that has been through NFKC, which turns full-width digits and marks into plain ones.
DATE = r"(?P<year>\d{4})\s*[-/.年−‐]\s*(?P<month>\d{1,2})\s*[-/.月−‐]\s*(?P<day>\d{1,2})(?:\s*日)?"
TIME = (
    r"(?P<half_ja>午前|午後)?\s*(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?|\s*時(?!間)(?:(?P<minute_ja>\d{1,2})分|(?P<thirty>半))?|(?=\s*[ap]m\b))"
    r"(?:\s*(?P<half>[ap]m)\b)?"
)
WEEKDAY = r"(?:\([^()\n]{0,9}\)|[月火水木金土日]曜日?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\b\.?)"
MOMENT = rf"{DATE}(?:,?\s*{WEEKDAY})?(?:[\s,T]*{TIME})?"

_RELATIVE = {"yesterday": -1, "昨日": -1, "today": 0, "今日": 0, "tomorrow": 1, "明日": 1, "明後日": 2}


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
        hour = hour % 12 + (12 if half in ("pm", "午後") else 0)
    if hour > 29 or minute > 59:
        raise ValueError("no such time")
    return timedelta(hours=hour, minutes=minute, seconds=int(match["second"] or 0))


def moment_in(match: re.Match[str]) -> datetime:
    """The naive moment in a match of MOMENT. Raises ValueError for a date that does not exist."""
    if not 1970 < int(match["year"]) < 9000:
        raise ValueError("no such year")
    return datetime(int(match["year"]), int(match["month"]), int(match["day"])) + (time_in(match) or timedelta())


def parse_when(text: str, today: date, *, ahead: bool = False) -> date | datetime:
    """A day or a moment as typed in a command: `2026-08-13`, `8/13 15:00`, `tomorrow`, `thu`, `木曜`, `15:00`.

    A weekday, or a date without a year, is the nearest one in the future if `ahead`, else in the past.
    """
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\dt.+(z|[+-]\d\d:?\d\d)", typed):
            return datetime.fromisoformat(typed.upper()).astimezone()
        at = re.search(rf"(?<![\d:])(?:(?<=\d)t)?{TIME}$", typed)
        day = _day(typed[: at.start()].strip(" ,") if at else typed, today, 1 if ahead else -1)
        if at and (offset := time_in(at)) is not None:
            naive = datetime.combine(day, clock_time.min) + offset
            return local(naive.date(), naive.time())
        return day
    except (ValueError, OverflowError) as error:
        raise Problem(
            tr(
                f'"{text}" is not a date; write it like {today}, tomorrow or fri',
                f"「{text}」を日付として読めません。{today}、明日、金曜 のように書いてください",
            )
        ) from error


def parse_day(text: str, today: date) -> date:
    when = parse_when(text, today)
    return when.date() if isinstance(when, datetime) else when


def _day(typed: str, today: date, direction: int) -> date:
    if not typed or typed in _RELATIVE:
        return today + timedelta(days=_RELATIVE.get(typed, 0))
    if match := re.fullmatch(MOMENT, typed) or re.fullmatch(
        MOMENT, re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", typed)
    ):
        return moment_in(match).date()
    if match := re.fullmatch(rf"(\d{{1,2}})[/月-](\d{{1,2}})日?\s*{WEEKDAY}?", typed):
        day = date(today.year, int(match[1]), int(match[2]))
        return day if (day - today).days * direction >= 0 else day.replace(year=today.year + direction)
    if re.fullmatch(rf"{WEEKDAY}|[月火水木金土日]", typed):
        for index, (en, ja) in enumerate(zip(WEEKDAYS["en"], WEEKDAYS["ja"], strict=True)):
            if typed.startswith((en.lower(), ja)):
                return today + timedelta(days=direction * ((index - today.weekday()) * direction % 7))
    raise ValueError(typed)
