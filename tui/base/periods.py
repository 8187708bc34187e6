"""Lengths and stretches of time as people write them. A period is in wall-clock times with no zone."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from tui.base import clock
from tui.base.clock import DAY, MONTH, ORDINAL, WEEK, When, plain, read_when, whole_when
from tui.base.problem import Problem
from tui.base.words import tr

_HOUR = timedelta(hours=1)
_UNITS = {
    r"m(?:in(?:ute)?s?)?|分間?": timedelta(minutes=1),
    r"h(?:(?:ou)?rs?)?|時間": _HOUR,
    r"d(?:ays?)?|日間?": DAY,
    r"w(?:(?:ee)?ks?)?|週間?": WEEK,
}
_COUNTS = {"half an": 0.5, "an": 1, "a": 1, "one": 1, "two": 2, "three": 3, "半": 0.5, "一": 1, "二": 2, "三": 3}
_AMOUNT = (
    rf"\s*(?:and )?(?P<count>\d{{1,4}}(?:\.\d\d?)?|(?:{'|'.join(_COUNTS)})(?![a-z]))\s*"
    rf"(?P<unit>{'|'.join(_UNITS)})(?![a-z])(?P<half>半)?"
)
_DASH = r"[-〜~→⇒–—−‐ー]"
_UNTIL = r"(?:until|till?|through|thru|to)\b"
_BETWEEN = rf"[\s,]*(?:{_DASH}+>?|\.\.+|から|より|{_UNTIL})\s*"
_AND = r"\s*(?:[,、・&と]|and\b)+\s*(?:and\b\s*)?"
# `3-5pm`, `15〜18時` and `9-17`, in which the first hour has nothing to show that it is one.
_HOURS = (
    rf"[\s,の]*(?:from )?(?P<from>(?:午[前後])?\d\d?(?::\d\d)?){_BETWEEN}"
    r"(?P<to>\d\d?(?::\d\d)?)(?![\d/-])\s*(?P<unit>[ap]\.?m\b\.?|時(?!間))?"
)
_ANOTHER_DAY = (
    rf"\d[/月]\d|\d{{4}}[-.]\d|{MONTH} ?\d|\d ?{MONTH}|\d(?:{ORDINAL}\b| ?(?:日|週|days?\b|weeks?\b))"
    rf"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|曜|\b(?:until|till|thru|through)\b|まで"
)
_EVER_SINCE = datetime(1971, 1, 1)
_FURTHEST_MEMO = timedelta(days=183)


class Period(NamedTuple):
    start: datetime
    end: datetime
    """The first moment after it."""


def parse_length(text: str) -> timedelta:
    """`10m`, `2h`, `1h30m`, `an hour`, `30分`, `1時間半`. A bare number is minutes."""
    typed = re.sub(r"^(?:in|for) |後$", "", plain(text))
    if length := _whole_length(typed + "m" * typed[-1:].isdigit()):
        return length
    raise Problem(
        tr(
            f'"{text[:80]}" is not a length of time; write it like 10m or 2h',
            f"「{text[:80]}」を時間の長さとして読めません。10分、2時間 のように書いてください",
        )
    )


def parse_since(text: str, now: datetime, day: date | None = None) -> datetime:
    """A length of time ago, or the start of a day or moment behind. A bare time is on `day`, or else today."""
    if length := _whole_length(re.sub(r" ?(?:ago|前)$", "", plain(text))):
        return now - min(length, now.replace(tzinfo=None) - _EVER_SINCE)
    when = clock.parse_when(text, day or now.date())
    return when if isinstance(when, datetime) else clock.local(when)


def day_named(memo: str, written_on: date) -> date | None:
    """The day that a memo starts with, before a colon: `Thursday:`, `木曜:`, `Jan 8:`, `2026-08-13(Thu):`."""
    label = re.match(r"(.{2,50}?):(?!(?<=\d:)\d\d(?!\d))", plain(memo))
    if not (label and (when := whole_when(label[1], written_on, 1))):
        return None
    # `1/3:` on the 4th is about yesterday, not about next year.
    is_behind = when.start.date() - written_on > _FURTHEST_MEMO and when != whole_when(label[1], written_on, -1)
    return None if is_behind else when.start.date()


def written_periods(line: str) -> list[Period]:
    """Those of a line in a file, where a date needs its year. The user's own words may stand before and after.

    Empty unless all its dates are understood, since a part of them would be the wrong time.
    """
    text = _year_first(plain(line))
    first = re.search(rf"\b(?:from|between|{_UNTIL}) |{_DASH}|\d|令和|\b{MONTH} ?\d", text)
    label = text[: first.start()] if first else ""
    with suppress(ValueError):
        periods, rest = _read_periods(text[len(label) :], None)
        is_one_day = len(periods) == 1 and periods[0].end - periods[0].start <= DAY
        is_label_clear = re.fullmatch(rf"\W*(?:on )?(?:{clock.WEEKDAY}\W*)?|.*: ?", label) or not is_one_day
        if is_label_clear and not (re.match(r"\W*\d", rest) or (is_one_day and re.search(_ANOTHER_DAY, rest))):
            return periods
    return []


def typed_periods(words: Sequence[str], now: datetime) -> list[Period]:
    """Those of a command: FROM and UNTIL, a range, a list of days, or else an end or a length, counted from now."""
    naive, text = now.replace(tzinfo=None), " ".join(words)
    first = whole_when(words[0], naive.date(), 1) if len(words) == 2 else None
    last = first and whole_when(words[1], first.start.date(), 1)
    if first and last and (last.length != DAY / 2 or last.end > first.end):  # Not `tomorrow afternoon`.
        return [Period(first.start, last.end)]
    if only := whole_when(text, naive.date(), 1):
        # `next week` and `tomorrow afternoon` say when they begin.
        return [Period(naive if only.length in (DAY, timedelta()) else max(naive, only.start), only.end)]
    typed = _year_first(plain(text))
    if length := _whole_length(typed.removeprefix("for ")):
        return [_lasting(naive, length)]
    with suppress(ValueError):
        periods, rest = _read_periods(typed, naive)
        if periods and not rest.strip(" ,.)"):
            return periods
    raise clock.not_a_date(text, naive.date())


def _read_periods(text: str, now: datetime | None) -> tuple[list[Period], str]:
    today = now.date() if now else None
    if until := re.match(rf"(?:{_DASH}+|{_UNTIL})\s*", text):
        last = read_when(text[until.end() :], today, 1)
        return ([Period(now or _EVER_SINCE, last.end)], last.rest.removeprefix("まで")) if last else ([], text)
    text = re.sub(r"^between (.*?) and ", r"\1 to ", re.sub("^(?:from|on) ", "", text))
    text = re.sub(rf"(?<![\d:])([1-9]):\d\d(?={_BETWEEN}(\d\d?)(?::\d\d)? ?p\.?m)", _with_half, text)
    if now and (hours := re.match(_HOURS, text)) and (hours["unit"] or ":" in hours[0]):
        text = f"today {text}"
    periods, when = list[Period](), read_when(text, today, 1)
    if when and when.rest.startswith("まで"):
        return [Period(now or _EVER_SINCE, when.end)], when.rest.removeprefix("まで")
    while when:
        period, text = _read_end(when, side_by_side=now is not None)
        periods.append(period)
        more = re.match(_AND, text := text.removeprefix("まで"))
        when = more and _read_later(text[more.end() :], When(period.end - timedelta.resolution, DAY, ""))
    return periods, text


def _with_half(start: re.Match[str]) -> str:
    """The first time of `3:00-5:00 pm`."""
    return start[0] + "pm" * (int(start[1]) <= int(start[2]) < 12)


def _read_end(first: When, *, side_by_side: bool) -> tuple[Period, str]:
    rest = first.rest
    if first.length == DAY and (hours := re.match(_HOURS, rest)):
        return _read_hours(first.start, hours)
    between = re.match(_BETWEEN, rest)
    after = rest[between.end() :] if between else rest
    if (between or side_by_side) and (last := _read_later(after.lstrip(), first)):
        return Period(first.start, last.end), last.rest
    length, beyond = _read_length(re.sub(r"^[\s,(+の]*(?:for\b)?", "", after))
    if length and (length >= DAY or first.length < DAY):
        return _lasting(first.start, length), beyond
    # A dash between spaces may lead to the user's own words. Any other leads to an end that we cannot read.
    if between and not re.match(r" [-–—] \w", rest):
        raise ValueError("no end")
    midnight = datetime.combine(first.start.date() + DAY, datetime.min.time())
    return Period(first.start, first.end if first.length else midnight), rest


def _read_later(text: str, first: When) -> When | None:
    """An end, which may leave out what it shares with the start: the `16` of `8/13-16`, the `5` of `3pm-5`."""
    day = first.start.date()
    if not (last := read_when(text, day, 1)):
        if _read_length(text)[0] or not re.match(r"\d\d?(?![\d/.:-])", text):
            return None
        last = read_when(re.sub(r"^\d+", r"\g<0>日" if first.length else r"\g<0>時", text), day, 1)
    if last and not last.length and last.start <= first.start and re.match(clock.TIME + r"|\d\d?(?![\d/月-])", text):
        # `午後3時〜5時` is the same afternoon, and `22:00-02:00` the next morning.
        is_afternoon = last.start.hour < 12 and last.start + DAY / 2 > first.start and not re.match(r"0|.{1,6}am", text)
        return last._replace(start=last.start + (DAY / 2 if is_afternoon else DAY))
    return last


def _read_hours(midnight: datetime, hours: re.Match[str]) -> tuple[Period, str]:
    def at(hour: str, unit: str) -> When:
        typed = hour + (unit if "m" in unit else "" if ":" in hour else "時")
        if not (when := read_when(typed, midnight.date(), 1)):
            raise ValueError("no such time")
        return when

    unit = hours["unit"] or ""
    first = at(hours["from"], "")
    if "m" in unit and first.start.hour <= 12 and not hours["from"].startswith("0"):
        first, end = at(hours["from"], unit), at(hours["to"], unit)
        first = first if first.start < end.start else at(hours["from"], "am" if "p" in unit else "pm")
    if not (last := _read_later(hours.string[hours.start("to") :], first)):
        raise ValueError("no end")
    return Period(first.start, last.end), last.rest


def _lasting(start: datetime, length: timedelta) -> Period:
    """Days count whole, the first included."""
    return Period(start, (start if length % DAY else datetime.combine(start.date(), datetime.min.time())) + length)


def _year_first(text: str) -> str:
    """`Dec 24-27, 2099` and `24 Dec - 2 Jan 2100`: the year, and perhaps the month, stand only at the end."""
    day = rf"\d\d?{ORDINAL}?"
    either = rf"(?:{MONTH} ?{day}|{day}(?: ?{MONTH})?)"
    match = re.search(rf"(?<![\d/:-])(?P<a>{either}){_BETWEEN}(?P<b>{either}),? (?P<year>\d{{4}})(?![\d/-])", text)
    if not (match and (month := re.search(MONTH, match[0]))):
        return text
    first, last = (each if re.search(MONTH, each) else f"{each} {month[0]}" for each in match.group("a", "b"))
    end = whole_when(f"{last} {match['year']}", date.min, 1)
    start = end and whole_when(first, end.start.date(), -1)
    return f"{text[: match.start()]}{start.start:%F} ~ {end.start:%F}{text[match.end() :]}" if start and end else text


def _read_length(text: str) -> tuple[timedelta, str]:
    length = timedelta()
    while amount := re.match(_AMOUNT, text):
        unit = next(unit for name, unit in _UNITS.items() if re.fullmatch(name, amount["unit"]))
        length += unit * ((_COUNTS.get(amount["count"]) or float(amount["count"])) + 0.5 * bool(amount["half"]))
        text = text[amount.end() :]
    return min(length, 9999 * WEEK), text


def _whole_length(text: str) -> timedelta | None:
    length, rest = _read_length(text)
    return length if length and not rest else None
