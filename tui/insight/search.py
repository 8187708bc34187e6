"""Finding words in the chart, its archive, plans, cowork results and logs."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from itertools import chain, takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from tui.base import places
from tui.base.files import read_text
from tui.base.matching import fold, matching_lines, terms_of
from tui.base.problem import Problem, naming
from tui.base.project import Project
from tui.base.words import Phrase
from tui.index.logs import forget_all_but, log_folders, logs_that_may_hold
from tui.insight.ownership import LogOwners, known_projects, main_of, nobodys
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Placed
from tui.records.cowork.request import read_requests
from tui.records.cowork.result import result_path
from tui.records.logs import Listed
from tui.records.plan.finding import find_notes, find_plans, modified
from tui.records.scope import Scope

Source = Literal["chart", "archive", "plan", "cowork", "log"]
SOURCES: dict[Source, Phrase] = {
    "chart": Phrase("chart", "カルテ"),
    "archive": Phrase("archive", "アーカイブ"),
    "plan": Phrase("plan", "計画"),
    "cowork": Phrase("cowork", "依頼"),
    "log": Phrase("log", "ログ"),
}


class Hit(NamedTuple):
    date: date
    """The entry's stamp, or when the request ended; else when the file last changed."""
    source: Source
    path: Path
    number: int
    """The line's, from 1."""
    line: str
    entry: str = ""
    """For a hit in the chart or the archive, the whole entry with its stamps."""
    project: Project | None = None


def search(
    root: Path,
    words: str | Sequence[str],
    now: datetime,
    scope: Scope,
    *,
    report: Callable[[Problem], object] = lambda _: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Iterator[Hit]:
    """Lines that hold all the words, source by source. In the chart, the words may be anywhere in one entry.

    `report` hears of what is left out.
    """
    if terms := terms_of(words):
        yield from _Search(terms, now, scope, report, cancelled).everywhere(root)


class _Search(NamedTuple):
    terms: list[str]
    now: datetime
    scope: Scope
    report: Callable[[Problem], object]
    cancelled: Callable[[], bool]

    def everywhere(self, root: Path) -> Iterator[Hit]:
        if self.scope.sees_chart:
            yield from self._in_chart(root / places.CHART, "chart")
            yield from self._in_chart(root / places.ARCHIVE, "archive")
        if self.cancelled():
            return
        known = known_projects(root)
        trees = dict.fromkeys(tree for project in known for tree in (main_of(project), project))
        projects = list(filter(self.scope.sees, trees))
        yield from self._each_once(projects, self._in_plans)
        yield from self._each_once(projects, self._in_results)
        yield from self._in_logs(LogOwners(known, self.scope))

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            with naming(path):
                yield
        except Problem as problem:
            self.report(problem)

    def _changed(self, path: Path) -> date:
        return date.fromtimestamp(min(modified(path), self.now.timestamp()))

    def _in_chart(self, path: Path, source: Source) -> Iterator[Hit]:
        text, entries = "", iter(list[Placed]())
        with self._reading(path):
            text = read_text(path) if path.exists() else ""
            chart = Chart(text, path)  # One with a sync conflict is still searched, line by line.
            parts = sorted(chart.sections, key=lambda part: chart.sections[part].start)
            entries = (placed for part in parts for placed in chart.placed(part))
        if not all(map(fold(text).__contains__, self.terms)):
            return
        changed, before = self._changed(path), 0
        for piece, placed in _pieces(text, entries):
            lines = list(matching_lines(piece, self.terms))
            if placed and not lines and len(self.terms) > 1 and all(map(fold(piece).__contains__, self.terms)):
                lines = [next(matching_lines(piece, self.terms[:1]))]
            stamp = placed.entry.last_stamp if lines and placed else None
            for number, line in lines:
                entry = piece.strip() if placed else line
                yield Hit(stamp.at.date() if stamp else changed, source, path, before + number, line, entry)
            before += piece.count("\n")

    def _each_once(self, projects: list[Project], look: Callable[[Project], Iterator[Hit]]) -> Iterator[Hit]:
        """Each worktree has a copy of what is committed."""
        first_in: dict[tuple[Path, Path, str], Project] = {}
        for project in takewhile(lambda _: not self.cancelled(), projects):
            for hit in look(project):
                if (
                    first_in.setdefault((project.main, hit.path.relative_to(project.tree), hit.line), project)
                    is project
                ):
                    yield hit

    def _in_plans(self, project: Project) -> Iterator[Hit]:
        for path in filter(None, (*find_plans(project.tree), find_notes(project.tree))):
            yield from self._in_file(path, "plan", self._changed(path), project)

    def _in_results(self, project: Project) -> Iterator[Hit]:
        tree = project.tree
        requests, problems = read_requests(tree, archived=True)
        for problem in problems:
            self.report(problem)
        results: dict[Path, date] = {}
        for request in requests:
            if result := result_path(request):
                results.setdefault(Path(os.path.normpath(result)), (request.ended or request.created).date())
        for path, day in results.items():
            if path.is_relative_to(tree) and os.path.exists(path):
                yield from self._in_file(path, "cowork", day, project)

    def _in_file(self, path: Path, source: Source, day: date, project: Project) -> Iterator[Hit]:
        if self.scope.may_open(path, project.tree):
            with self._reading(path):
                for number, line in matching_lines(read_text(path), self.terms):
                    if not self.scope.hides_line(line, project.tree):
                        yield Hit(day, source, path, number, line, "", main_of(project))

    def _in_logs(self, owners: LogOwners) -> Iterator[Hit]:
        logs: list[Listed] = []
        with self._reading(places.logs_home()):
            folders = [folder for folder in log_folders() if not self.scope.excludes(folder)]
            forget_all_but(folders)
            for folder in takewhile(lambda _: not self.cancelled(), folders):
                with self._reading(folder):
                    logs += logs_that_may_hold(folder, self.terms, self.cancelled)
        for log in sorted(logs, key=lambda log: log.seconds, reverse=True):
            if self.cancelled():
                return
            path = log.path
            try:
                lines = matching_lines(read_text(path), self.terms)
            except Problem as problem:
                if path.suffix.lower() in (".md", ".txt") and not owners.of(path).hidden:  # Pictures lie here too.
                    self.report(problem)
                continue
            if (
                (first := next(lines, None))
                and not (owner := owners.of(path)).hidden
                and self.scope.sees(owner.project)
            ):
                day, project = log.modified.date(), owner.project or nobodys(path)
                for number, line in chain([first], lines):
                    if not self.scope.hides_line(line, owner.project and owner.project.tree):
                        yield Hit(day, "log", path, number, line, "", project)


def _pieces(text: str, entries: Iterator[Placed]) -> Iterator[tuple[str, Placed | None]]:
    """All of the text: each entry, and what lies between them."""
    offset = 0
    for placed in entries:
        if offset < placed.start:
            yield text[offset : placed.start], None
        yield text[placed.start : placed.end], placed
        offset = placed.end
    yield text[offset:], None
