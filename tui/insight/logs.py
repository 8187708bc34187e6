"""Agent logs, as far as one audience may see them."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.problem import Problem
from tui.base.project import Project
from tui.index.files import Described, FileIndex, Indexed, Query, holding, words_of
from tui.insight.log_owners import LogOwners
from tui.records.logs import head_of, log_folders
from tui.records.scope import Scope

_DAY = 86_400
_FIRST_PAGE, _PAGE = 100, 2000
_NEWEST_FIRST = "ORDER BY seconds DESC, folder DESC, name DESC LIMIT ?"


class Log(NamedTuple):
    seconds: float
    name: str
    folder: Path
    title: str
    """Empty if it has none, or one that names an excluded file. Pass it through `one_line` before showing it."""
    project: Project | None
    """None when it could be the log of several projects."""
    private: bool
    """Its agent read the chart."""
    of_a_session: bool

    @property
    def path(self) -> Path:
        return self.folder / self.name

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.seconds).astimezone()


class Logs:
    """Make one for each look. `problems` then names the folders that could not be listed."""

    def __init__(self, root: Path | None, scope: Scope) -> None:
        self.problems: list[Problem] = []
        self._scope = scope
        self.owners = LogOwners(root, scope)
        self._index = FileIndex("logs", self._describe, self._rules, self._report)

    def between(self, folders: Sequence[Path], start: datetime, end: datetime) -> list[Log]:
        """Oldest first. The times of logs from more than a day before are trusted."""
        first, last, span = start.timestamp(), end.timestamp(), "seconds >= ? AND seconds < ?"
        found = self._index.select(self._open(folders), Query(span, [first, last]), Query(span, [first - _DAY, last]))
        return list(self._visible(sorted(found)))

    def newest(self) -> Iterator[Log]:
        """All of them, read a page at a time, so that the first few cost little however many there are."""
        folders, older = self._open(log_folders()), f"(seconds, folder, name) < (?, ?, ?) {_NEWEST_FIRST}"
        query = Query(f"1 {_NEWEST_FIRST}", [_FIRST_PAGE])
        while page := self._index.select(folders, query):
            yield from self._visible(page)
            seconds, name, folder, *_ = page[-1]
            query = Query(older, [seconds, os.fsencode(folder), os.fsencode(name), _PAGE])

    def that_may_hold(self, terms: Sequence[str], cancelled: Callable[[], bool]) -> Iterator[Log]:
        """Newest first."""
        [found] = self._index.scan(self._open(log_folders()), holding(terms), cancelled=cancelled)
        return self._visible(sorted(found, reverse=True))

    def forget(self, deleted: Sequence[Path]) -> None:
        self._index.forget(deleted)

    def _open(self, folders: Sequence[Path]) -> list[Path]:
        if not self._scope.sees_notes:
            return []
        return [folder for folder in folders if not self._scope.excludes(folder)]

    def _visible(self, files: list[Indexed]) -> Iterator[Log]:
        scope = self._scope
        for file in files:
            project = self.owners.of(file.folder, file.about)
            if self.owners.may_see(file.folder, file.name, file.about, private := file.tag == "private"):
                title = "" if scope.hides_line(file.title, project and project.tree) else scope.masked(file.title)
                yield Log(file.seconds, file.name, file.folder, title, project, private, file.tag == "session")

    def _describe(self, path: Path) -> Described:
        title, project, private, of_a_session = head_of(path)
        if self.owners.is_excluded(path.parent, path.name, str(project or "")):
            return Described("", project)
        words = words_of(path)
        is_a_picture = words is None and not title and path.suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".pdf")
        return Described(
            title, project, "private" if private else "session" * of_a_session, 0, b"" if is_a_picture else words
        )

    def _rules(self, folder: Path) -> str:
        return ascii((self._scope.globs, self.owners.is_excluded(folder, "", "")))

    def _report(self, folder: Path, problem: Problem) -> None:
        if self._scope.audience == "user" and str(problem) not in map(str, self.problems):
            self.problems.append(problem)
