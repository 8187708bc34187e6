"""The daily or weekly review, with small charts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from textual.content import Content

from tui.app.bars import spread
from tui.app.browse.tab import Page, Tab
from tui.app.dialogs import matches
from tui.app.host import Host
from tui.app.lines import ACCENT, MUTED, STRONG, bar, fit, line
from tui.app.rows import Row
from tui.base import clock, places
from tui.base.words import short_day, tr
from tui.insight.digest import counts
from tui.insight.review import Period, Review, day_of, review, week_of
from tui.insight.review_text import Line, markdown, nothing_recorded, sections

# Braille, because the block elements are two cells wide in many Japanese terminals.
_LEVELS = " ⣀⣤⣶⣿"
_CHART_LINES = 2
_MOST_PROJECT_BARS = 5


class Reviews(Tab):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._day = clock.now().date()
        self._period_of = day_of
        self._last: tuple[str, Review] | None = None

    @property
    def _period(self) -> Period:
        return self._period_of(self._day)

    def paths(self, now: datetime) -> Iterable[Path]:
        # Not the ledger: a busy agent would have git asked about every project, several times a second.
        return self.host.root / places.CHART, self.host.root / places.ARCHIVE

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        period, exclusion = self._period, self.host.exclusion
        if self._last and self._last[0] != query and self._last[1].period == period:
            report = self._last[1]  # Typing only narrows it.
        else:
            report = review(self.host.root, period, now, exclusion)
        self._last = query, report
        rows = [] if query else _charts(report)
        for title, lines in sections(report):
            rows += _titled(title, [_row(each) for each in lines if matches(query, each.text)])
        empty = tr("Nothing matches.", "該当するものがありません。") if query else nothing_recorded()
        yield Page(rows, empty, partial(_heading, report.period.title, report.edits_by_hour()), report.problems)

    async def open(self, row: Row) -> None:
        await self.host.read(self._period.title, row.data, row=row)

    async def do_earlier(self, row: Row | None) -> None:
        self._day = self._period.moved(-1).days[-1]

    async def do_onward(self, row: Row | None) -> None:
        self._day = min(self._period.moved(1).days[-1], clock.now().date())

    async def do_span(self, row: Row | None) -> None:
        self._period_of = week_of if self._period_of is day_of else day_of

    async def do_copy(self, row: Row | None) -> None:
        root, period, exclusion = self.host.root, self._period, self.host.exclusion
        await self.host.copy(await self.host.work(lambda: markdown(review(root, period, clock.now(), exclusion))))


def _titled(title: str, rows: list[Row]) -> list[Row]:
    return [Row(line((title, STRONG)), selectable=False), *rows] if rows else []


def _row(each: Line) -> Row:
    return Row(line("  " * each.nested + each.text), each.subject or each.text, each.project, each.text, each.text)


def _heading(title: str, hours: Sequence[int], width: int) -> Content:
    top = spread(line((title, STRONG)), line((counts(edits=sum(hours)), MUTED)), width)
    if not any(hours):
        return top
    cells, steps = max(1, min(4, width // 24)), len(_LEVELS) - 1
    heights = [-(-edits * steps * _CHART_LINES // max(hours)) for edits in hours]
    chart = (
        "".join(_LEVELS[max(0, min(steps, height - steps * row))] * cells for height in heights)
        for row in reversed(range(_CHART_LINES))
    )
    axis = "".join(fit(tr(f"{hour}:00", f"{hour}時"), 3 * cells) for hour in range(0, 24, 3))
    return Content("\n").join([top, *(line((each, ACCENT)) for each in chart), line((axis, MUTED))])


def _charts(report: Review) -> list[Row]:
    activity = report.activity
    days = {short_day(day): edits for day, edits in report.edits_by_day().items() if day <= report.now.date()}
    projects = {activity.name_of(work.project): work.edits for work in activity.work[:_MOST_PROJECT_BARS] if work.edits}
    return [
        *_bars(tr("Edits by day", "日別の編集"), days),
        *_bars(tr("Edits by project", "プロジェクト別の編集"), projects),
    ]


def _bars(title: str, values: Mapping[str, int]) -> list[Row]:
    """One bar alone compares nothing."""
    most = max(values.values(), default=0)

    def draw(label: str, value: int, width: int) -> Content:
        return line((fit(label, 15), MUTED), bar(value, most, min(30, width - 24)), f" {value:,}")

    rows = [Row(partial(draw, label, value), selectable=False) for label, value in values.items()]
    return _titled(title, rows) if most and len(rows) > 1 else []


TAB = Reviews
