"""A day or a week, as the records tell it."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, TypeVar

from tui.base import clock, places
from tui.base.matching import fold
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, tilde
from tui.base.project import Project, project_at
from tui.base.threads import in_background
from tui.base.words import short_day, tr
from tui.index.ledger import known_projects
from tui.insight.activity import Activity, gather
from tui.insight.ownership import main_of
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import Past, read_past
from tui.records.chart.layout import Part
from tui.records.chart.stamps import read_head
from tui.records.scope import Audience, Scope

T = TypeVar("T")
_STAMP = r"\d{4}-\d\d-\d\d\([^→\n]*"
# Entries whose dates are spelled as we write them, or else one line of anything.
_OURS = re.compile(rf"(?:- {_STAMP}(?:→ {_STAMP})?\n(?:  .*\n)*\s*){{1,200}}|(?P<by_hand>\S.*)")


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
    audience: Audience
    project: str
    """The name of the one project that it is about, or empty."""
    actions: Sequence[Past]
    """Those that were set or reviewed in the period, oldest first."""
    findings: Sequence[Entry]
    memos: Sequence[Entry]
    next_action: Entry | None
    """None also if it was set after the period."""
    waiting: Sequence[Entry]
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


def review(root: Path, period: Period, now: datetime, scope: Scope, project: str = "") -> Review:
    """`project` is a project's name, or a folder in it. Of the chart, a team gets only actions and their outcomes."""
    start, end = clock.day_range(period.first, period.length)
    problems: list[str] = []

    def opened(name: str) -> Chart:
        try:
            return read_chart(root / name) if scope.sees_chart or scope.audience == "team" else Chart("", root / name)
        except Problem as problem:
            problems.append(str(problem))
            return Chart("", root / name)

    only = _project_named(project, root, scope) if project else None
    gathering = in_background(lambda: gather(root, start, min(end, now), scope, only=only, quiet_plans=False))
    chart, archive = opened(places.CHART), opened(places.ARCHIVE)
    parts: tuple[Part, ...] = ("history", "findings", "memos") if scope.sees_chart else ("history",)
    dated = {part: _joined(list(_entries(each, part, period)) for each in (chart, archive)) for part in parts}
    activity = gathering.result()
    is_about = _is_about(only, activity) if only else lambda _: True

    def shown(entries: Iterable[Entry | None]) -> list[Entry]:
        """Oldest first, as far as the period's end."""
        found = (entry for entry in entries if entry and entry.body and scope.sees_words(entry.body, entry.projects))
        begun = [entry for entry in found if is_about(entry) and _stamped(entry).date() <= period.days[-1]]
        return [entry._replace(body=scope.masked(entry.body)) for entry in sorted(begun, key=_stamped)]

    actions = sorted(map(read_past, shown(dated["history"])), key=lambda past: (past.set_at, past.reviewed_at))
    action, waiting = shown([chart.next_action]), shown(chart.entries("waiting"))
    if not scope.sees_chart:
        actions = [past._replace(action=_first_line(past.action), account="") for past in actions]
        action, waiting = (
            [entry._replace(body=_first_line(entry.body)) for entry in each] for each in (action, waiting)
        )
    return Review(
        period=period,
        audience=scope.audience,
        project=one_line(only.name) if only else "",
        actions=actions,
        findings=shown(dated.get("findings", ())),
        memos=shown(dated.get("memos", ())),
        next_action=action[0] if action else None,
        waiting=waiting,
        activity=activity,
        now=now,
        problems=[*problems, *activity.problems],
    )


def _first_line(action: str) -> str:
    """What stands below an action is a note on it."""
    return action.partition("\n")[0]


def _stamped(entry: Entry) -> datetime:
    return entry.stamp.at if entry.stamp else datetime.min


def _project_named(named: str, root: Path, scope: Scope) -> Project:
    known = [main_of(project) for project in known_projects(root)]
    if os.sep in named or named in (".", "..", "~"):
        project = main_of(project_at(Path(os.path.expanduser(named))))
        inside = (each.main.is_relative_to(project.main) for each in known)
        found = [project] if os.path.isdir(project.main) or any(inside) else []
    else:
        found = list({each.main: each for each in known if fold(each.name) == fold(named)}.values())
        found = [each for each in found if each.in_git] or found
    found = [project for project in found if not scope.excludes(project.main)]
    if len(found) == 1:
        return found[0]
    folders = ", ".join(tilde(project.main) for project in found)
    raise file_problem(
        named,
        tr(
            f"several projects have that name; give a folder: {folders}",
            f"同名のプロジェクトが複数あります。フォルダで指定してください: {folders}",
        )
        if found
        else tr(
            "no such project, or it is excluded; give its name or folder",
            "該当するプロジェクトがないか、除外されています。名前かフォルダを指定してください",
        ),
    )


def _is_about(project: Project, activity: Activity) -> Callable[[Entry], bool]:
    """An entry is a project's by its mark. One with none must name it, or be in the words of some work on it."""
    name = re.compile(rf"(?<![a-z0-9_-]){re.escape(fold(project.name))}(?![a-z0-9_-])")
    texts = {fold(commit.subject) for work in activity.work for commit in work.commits}
    texts |= {fold(session.title) for work in activity.work for session in work.sessions}
    texts |= {fold(item.text) for work in activity.work for item in work.finished}

    def is_about(entry: Entry) -> bool:
        if entry.projects:
            return any(os.path.realpath(os.path.expanduser(mark)) == str(project.main) for mark in entry.projects)
        first = fold(_first_line(entry.body))
        return first in texts or name.search(first) is not None

    return is_about


def _entries(chart: Chart, part: Part, period: Period) -> Iterator[Entry]:
    """Those with a stamp in the period. Reading stops after the last that could be one, not at an older entry,
    because a chart that was edited by hand is not always in order."""
    if section := chart.sections.get(part):
        # With the day before, whose `25時` lies in the period.
        days = (period.first - timedelta(days=1), *period.days)
        last = max(chart.text.rfind(f"{day}(", section.start, section.end) for day in days)
        for run in _OURS.finditer(chart.text, section.start, section.end):
            last = max(last, run.start()) if run["by_hand"] else last
        for placed in takewhile(lambda placed: placed.start <= last, chart.placed(part)):
            if (head := read_head(placed.entry.head)) and (period.holds(head.first.at) or period.holds(head.last.at)):
                yield placed.entry


def _joined(files: Iterable[list[T]]) -> list[T]:
    """Bottom to top, which is oldest first. An interrupted save leaves an entry in both files, and it counts once."""
    joined = Counter[T]()
    for entries in files:
        joined |= Counter(entries)
    return list(joined.elements())[::-1]
