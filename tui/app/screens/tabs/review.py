"""The daily or weekly review, with small charts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from textual.content import Content

from tui.app.screens.dialog_screens import Checklist, nothing_matches
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.tabs.dated import DatedTab, columns, hour_labels
from tui.app.screens.tabs.tab import Page, TabActions, titled
from tui.app.widgets.bar import spread
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import MUTED, STRONG, bar, fit, line, paragraphs
from tui.base import clock, places
from tui.base.matching import matches
from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.threads import off_loop
from tui.base.words import short_day, tr
from tui.insight.digest import counts
from tui.insight.review import Period, Review, review
from tui.insight.review_share import shared_markdown, shared_sections
from tui.insight.review_text import Line, markdown, nothing_recorded, sections
from tui.records.scope import Scope

_MOST_PROJECT_BARS = 5


class Reviews(DatedTab):
    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs)
        self._last: tuple[str, Review] | None = None
        self._shared: tuple[Review, str] | None = None

    def actions(self) -> TabActions:
        return super().actions() | {"copy": self._copy}

    def paths(self, now: datetime) -> Iterable[Path]:
        # Not the ledger: a busy agent would have git asked about every project, several times a second.
        return self.context.root / places.CHART, self.context.root / places.ARCHIVE

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        period, scope = self.period, self.context.scope
        if self._last and self._last[0] != query and self._last[1].period == period:
            report = self._last[1]  # Typing only narrows it.
        else:
            report = review(self.context.root, period, now, scope)
        self._last = query, report
        rows = [] if query else _charts(report)
        for title, lines in sections(report):
            rows += titled(title, [_row(each) for each in lines if matches(query, each.text)])
        # Else the cursor would follow a line that every period has, such as the next action, far down the list.
        rows = [row._replace(key=(period, row.key)) for row in rows]
        empty = nothing_matches() if query else nothing_recorded()
        yield Page(rows, empty, partial(_heading, report.period.title, report.edits_by_hour()), report.problems)

    def document(self, row: Row) -> Document:
        """The line whole, and the report below it."""
        assert self._last
        whole = paragraphs(row.said() if isinstance(row.data, date) else row.data, STRONG)
        return Document(self.period.title, markdown(self._last[1]), "markdown", facts=whole)

    def preview(self, row: Row) -> Document:
        assert self._last
        if not self._shared or self._shared[0] is not self._last[1]:
            self._shared = self._last[1], shared_markdown(self._for_the_team(self._last[1].period))
        key = self.context.keys.hint("copy")
        return Document(tr(f"For your team ({key})", f"共有用（{key}）"), self._shared[1], "markdown")

    async def open(self, row: Row) -> None:
        if isinstance(row.data, date):
            self.day = row.data
            await self._span(row)
        else:
            await super().open(row)

    async def _copy(self, row: Row | None) -> None:
        report = await off_loop(partial(self._for_the_team, self.period))
        if not (found := await off_loop(lambda: shared_sections(report))):
            raise Problem(nothing_recorded())
        rows = [
            row
            for title, lines in found
            for row in titled(title, [Row(Content(), each.text, key=each) for each in lines])
        ]
        question = tr(
            f"{report.period.title}\nFor your team. Copy these lines?",
            f"{report.period.title}\n共有用です。この内容をコピーしますか？",
        )
        left_out = await self.dialogs.open(Checklist(self.context, question, rows, tr("copy", "コピー")))
        if left_out is not None:
            await self.dialogs.copy(shared_markdown(report, cast(set[Line], left_out)))

    def _for_the_team(self, period: Period) -> Review:
        return review(self.context.root, period, clock.now(), Scope(self.context.settings, "team"))


def _row(each: Line) -> Row:
    return Row(line("  " * each.nested + each.text), each.subject or each.text, each.project, each.text, each.text)


def _heading(title: str, hours: Sequence[int], width: int) -> Content:
    top = spread(line((title, STRONG)), line((counts(edits=sum(hours)), MUTED)), width)
    return Content("\n").join([top, *columns(hours, hour_labels(), width)])


class _Bar(NamedTuple):
    label: str
    edits: int
    day: date | None = None
    project: Project | None = None


def _charts(report: Review) -> list[Row]:
    days = [
        _Bar(short_day(day), edits, day) for day, edits in report.edits_by_day().items() if day <= report.now.date()
    ]
    busiest = [work for work in report.activity.work[:_MOST_PROJECT_BARS] if work.edits]
    projects = [_Bar(report.activity.name_of(work.project), work.edits, None, work.project) for work in busiest]
    return [
        *_bars(tr("Edits by day", "日別の編集"), days),
        *_bars(tr("Edits by project", "プロジェクト別の編集"), projects),
    ]


def _bars(title: str, bars: Sequence[_Bar]) -> list[Row]:
    """One bar alone compares nothing. They take the cursor, since a short pane scrolls only as far as that goes."""
    most = max((each.edits for each in bars), default=0)

    def row(each: _Bar) -> Row:
        def draw(width: int) -> Content:
            return line((fit(each.label, 15), MUTED), bar(each.edits, most, min(30, width - 24)), f" {each.edits:,}")

        words = f"{each.label}: {counts(edits=each.edits) or tr('no edits', '編集なし')}"
        return Row(draw, words, each.project, each.day or words, (title, each.label))

    return titled(title, list(map(row, bars))) if most and len(bars) > 1 else []


TAB = Reviews
