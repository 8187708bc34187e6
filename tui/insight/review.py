"""A day or a week, as the records tell it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, TypeVar

from tui.base import clock, places
from tui.base.problem import Problem
from tui.base.words import short_day, tr
from tui.insight.activity import Activity, gather
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import Past, read_past
from tui.records.chart.layout import Part
from tui.records.chart.stamps import dates_in, read_head
from tui.records.scope import Scope

T = TypeVar("T")


class Period(NamedTuple):
    first: date
    length: int
    """In local days."""

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(days=offset) for offset in range(self.length)]

    def holds(self, moment: datetime) -> bool:
        return 0 <= (moment.date() - self.first).days < self.length

    def moved(self, periods: int) -> "Period":
        return self._replace(first=self.first + timedelta(days=periods * self.length))

    @property
    def title(self) -> str:
        first, last, year = short_day(self.first), short_day(self.days[-1]), self.first.year
        if self.length == 1:
            return tr(f"Daily review: {first}, {year}", f"日報 {year}/{first}")
        return tr(f"Weekly review: {first} to {last}, {self.days[-1].year}", f"週報 {year}/{first}〜{last}")


def day_of(day: date) -> Period:
    return Period(day, 1)


def week_of(day: date) -> Period:
    """Monday to Sunday."""
    return Period(day - timedelta(days=day.weekday()), 7)


class Review(NamedTuple):
    period: Period
    actions: Sequence[Past]
    """Those that were set or reviewed in the period, oldest first."""
    memos: Sequence[tuple[datetime, str]]
    next_action: Entry | None
    """None also if it was set after the period."""
    activity: Activity
    now: datetime
    problems: Sequence[str]

    @property
    def hours(self) -> Counter[datetime]:
        hours = Counter[datetime]()
        for work in self.activity.work:
            hours.update(work.hours)
        return hours

    def edits_by_hour(self) -> list[int]:
        """24 numbers, from midnight."""
        hours = self.hours
        return [sum(edits for at, edits in hours.items() if at.hour == hour) for hour in range(24)]

    def edits_by_day(self) -> dict[date, int]:
        hours = self.hours
        return {day: sum(edits for at, edits in hours.items() if at.date() == day) for day in self.period.days}


def review(root: Path, period: Period, now: datetime, scope: Scope) -> Review:
    start, end = clock.day_range(period.first, period.length)
    problems: list[str] = []

    def opened(name: str) -> Chart:
        try:
            return read_chart(root / name)
        except Problem as problem:
            problems.append(str(problem))
            return Chart("", root / name)

    chart, archive = opened(places.CHART), opened(places.ARCHIVE)
    actions = _joined([read_past(entry) for entry in _entries(each, "history", period)] for each in (chart, archive))
    actions.sort(key=lambda past: (past.set_at, past.reviewed_at))
    memos = _joined(
        [(memo.stamp.at, memo.body) for memo in _entries(each, "memos", period) if memo.stamp and memo.body]
        for each in (chart, archive)
    )
    memos.sort(key=lambda memo: memo[0])
    action = chart.next_action
    if action and action.stamp and action.stamp.at.date() > period.days[-1]:
        action = None
    activity = gather(root, start, min(end, now), scope)
    return Review(period, actions, memos, action, activity, now, [*problems, *activity.problems])


def _entries(chart: Chart, part: Part, period: Period) -> Iterator[Entry]:
    """Those with a stamp in the period. Reading stops after the last mention of its days, not at an older entry,
    because a chart that was edited by hand is not always in order."""
    if section := chart.sections.get(part):
        # With the day before, whose `25時` lies in the period.
        days = {day.timetuple()[:3] for day in (period.first - timedelta(days=1), *period.days)}
        last = max((at for at, day in dates_in(chart.text, section.start, section.end) if day in days), default=-1)
        for placed in takewhile(lambda placed: placed.start <= last, chart.placed(part)):
            if (head := read_head(placed.entry.head)) and (period.holds(head.first.at) or period.holds(head.last.at)):
                yield placed.entry


def _joined(files: Iterable[list[T]]) -> list[T]:
    """Bottom to top, which is oldest first. An interrupted save leaves an entry in both files, and it counts once."""
    joined = Counter[T]()
    for entries in files:
        joined |= Counter(entries)
    return list(joined.elements())[::-1]
