"""Finding words in the chart, its archive, plans, cowork results, logs, sessions and commits."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from itertools import islice, takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from tui.base import places
from tui.base.files import read_text
from tui.base.git import git
from tui.base.matching import fold, matching_lines, terms_of
from tui.base.problem import Problem, naming
from tui.base.project import Project
from tui.base.words import Phrase
from tui.index.chart import forget_charts, pieces_holding
from tui.index.commits import commits_holding, forget_commits
from tui.index.memo import forget_answers
from tui.index.requests import results_that_may_hold
from tui.index.sessions import search_sessions, sessions_named, turns_of
from tui.insight.logs import Logs
from tui.insight.ownership import main_of, nobodys
from tui.insight.plan_status import plan_files
from tui.records.plan.finding import is_worth_searching, modified
from tui.records.plan.layouts import is_notes
from tui.records.scope import Scope

Source = Literal["chart", "archive", "plan", "cowork", "log", "session", "commit"]
SOURCES: dict[Source, Phrase] = {
    "chart": Phrase("chart", "カルテ"),
    "archive": Phrase("archive", "アーカイブ"),
    "plan": Phrase("plan", "計画"),
    "cowork": Phrase("cowork", "依頼"),
    "log": Phrase("log", "ログ"),
    "session": Phrase("session", "セッション"),
    "commit": Phrase("commit", "コミット"),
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
    id: str = ""
    """A commit's or a session's. Then `path` is the project's folder."""


def search(
    root: Path | None,
    words: str | Sequence[str],
    now: datetime,
    scope: Scope,
    *,
    report: Callable[[Problem], object] = lambda _: None,
    cancelled: Callable[[], bool] = lambda: False,
    most: int | None = None,
) -> Iterator[Hit]:
    """Lines that hold all the words, source by source. In the chart, the words may be anywhere in one entry.

    `report` hears of what is left out. `most` is a limit for each source.
    """
    if terms := terms_of(words):
        for hits in _Search(terms, now, scope, report, cancelled).sources(root):
            yield from islice(hits, most)


def text_of(hit: Hit, scope: Scope) -> str:
    """All that the line was found in, for the user to read."""
    if hit.source == "commit":
        return git(hit.path, "log", "-1", "--format=%H%n%an, %ai%n%n%B", "--name-only", hit.id, "--") or hit.line
    if hit.source == "session":
        sessions = sessions_named(hit.id, scope)
        turns = (turn.text for session in sessions[:1] for turn in turns_of(session, scope))
        return "\n\n".join([*(session.task for session in sessions[:1]), *turns]) or hit.line
    return read_text(hit.path)


def line_of(hit: Hit, text: str) -> int:
    """Its number in `text_of(hit)`."""
    return text.count("\n", 0, max(0, text.find(hit.line))) + 1 if hit.id else hit.number


class _Search(NamedTuple):
    terms: list[str]
    now: datetime
    scope: Scope
    report: Callable[[Problem], object]
    cancelled: Callable[[], bool]

    def sources(self, root: Path | None) -> Iterator[Iterator[Hit]]:
        if root and self.scope.sees_chart:
            yield self._in_chart(root / places.CHART, "chart")
            yield self._in_chart(root / places.ARCHIVE, "archive")
        if self.cancelled():
            return
        logs = Logs(root, self.scope)
        trees = dict.fromkeys(tree for project in logs.owners.known for tree in (main_of(project), project))
        projects = [project for project in trees if self.scope.sees(project) and os.path.isdir(project.tree)]
        yield self._each_once(projects, self._in_plans)
        if self.scope.sees_notes:
            yield self._in_results(projects)
            yield self._in_logs(logs)
        forget_charts()
        forget_commits(self.scope)
        forget_answers(self.scope)
        made: list[Hit] = []
        yield self._in_sessions(made)
        yield self._in_commits([each for each in projects if each.in_git and each.tree == each.main], made)

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            with naming(path):
                yield
        except Problem as problem:
            self.report(problem)

    def _changed(self, path: Path) -> date:
        return date.fromtimestamp(min(modified(path), self.now.timestamp()))

    def _lines(self, text: str, tree: Path | None) -> Iterator[tuple[int, str]]:
        """Masked before it is matched, or a key could be guessed from what is found."""
        found = matching_lines(self.scope.masked(text), self.terms)
        return ((number, line) for number, line in found if not self.scope.hides_line(line, tree))

    def _in_chart(self, path: Path, source: Source) -> Iterator[Hit]:
        changed = self._changed(path)
        for piece in pieces_holding(path, self.terms, self.report):
            if self.scope.sees_words(piece.text, piece.projects):
                text = self.scope.masked(piece.text)
                lines = list(matching_lines(text, self.terms))
                if piece.is_entry and not lines and all(map(fold(text).__contains__, self.terms)):
                    lines = [next(matching_lines(text, self.terms[:1]))]
                for number, line in lines:
                    entry = text.strip() if piece.is_entry else line
                    yield Hit(piece.day or changed, source, path, piece.number + number - 1, line, entry)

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
        for path in plan_files(project, self.scope, quick=not is_worth_searching(project.tree, 0)):
            if self.scope.sees_notes or not is_notes(path.name):
                yield from self._in_file(path, "plan", self._changed(path), project)

    def _in_results(self, projects: list[Project]) -> Iterator[Hit]:
        trees = [project.tree for project in projects]
        results = results_that_may_hold(trees, self.terms, self.scope, self.report, self.cancelled)

        def look(project: Project) -> Iterator[Hit]:
            for path, day in results[project.tree].items():
                if os.path.exists(path):
                    yield from self._in_file(path, "cowork", day, project)

        return self._each_once(projects, look)

    def _in_file(self, path: Path, source: Source, day: date, project: Project) -> Iterator[Hit]:
        if self.scope.may_open(path, project.tree):
            with self._reading(path):
                for number, line in self._lines(read_text(path), project.tree):
                    yield Hit(day, source, path, number, line, "", main_of(project))

    def _in_logs(self, logs: Logs) -> Iterator[Hit]:
        with self._reading(places.logs_home()):
            for log in takewhile(lambda _: not self.cancelled(), logs.that_may_hold(self.terms, self.cancelled)):
                path, day = log.path, date.fromtimestamp(log.seconds)
                try:
                    for number, line in self._lines(read_text(path), log.project and log.project.tree):
                        yield Hit(day, "log", path, number, line, "", log.project or nobodys(path))
                except Problem as problem:
                    if path.suffix.lower() in (".md", ".txt"):  # Other files lie here too.
                        self.report(problem)
        for unlisted in logs.problems:
            self.report(unlisted)

    def _in_sessions(self, made: list[Hit]) -> Iterator[Hit]:
        """The commits that they made go to `made`."""
        for session, at, kind, _, line, sha in takewhile(
            lambda _: not self.cancelled(), search_sessions(self.terms, self.scope)
        ):
            project = main_of(session.project)
            if kind == "commit":
                made.append(Hit(date.fromtimestamp(at), "commit", project.main, 1, line, "", project, sha))
            else:
                yield Hit(date.fromtimestamp(at), "session", project.main, 1, line, "", project, session.id)

    def _in_commits(self, projects: list[Project], made: list[Hit]) -> Iterator[Hit]:
        """Clones share commits. One that a session made may have been squashed since, or its repository deleted."""
        found: list[Hit] = []
        for project in takewhile(lambda _: not self.cancelled(), projects):
            with self._reading(project.main):
                for sha, at, subject, _ in reversed(commits_holding(project.main, self.terms, self.scope)):
                    if all(map(fold(subject).__contains__, self.terms)):  # Unless it was found by a key.
                        found.append(Hit(at.date(), "commit", project.main, 1, subject, "", project, sha))
        subjects = {(hit.path, hit.line) for hit in found}
        found += (hit for hit in made if (hit.path, hit.line) not in subjects)
        once: dict[tuple[str, str], Hit] = {}
        for hit in found:
            once.setdefault((hit.id[:7], hit.line), hit)
        return iter(sorted(once.values(), key=lambda hit: hit.date, reverse=True))
