"""Whose a log is, and what `[ledger] exclude` keeps out of sight."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tui.base.project import Project
from tui.index.ledger import known_projects as known_projects
from tui.records.logs import project_of
from tui.records.scope import Scope


def main_of(project: Project) -> Project:
    return project._replace(tree=project.main)


def nobodys(log: Path) -> Project:
    """Stands for the project of a log that has no certain one, wherever leave to tell a model is asked."""
    return Project(log.parent, log.parent, False)


class Owner(NamedTuple):
    project: Project | None
    """None when it could be the log of several projects. Such a log is shown to the user, and never to a model."""
    hidden: bool


class LogOwners:
    """A log folder is named after a project, but two projects can have one name, and many can have one slug."""

    def __init__(self, known: Iterable[Project], scope: Scope) -> None:
        self._scope = scope
        self._claims: dict[str, set[Project]] = defaultdict(set)
        self._hidden = {_slug(folder) for folder in _named_by(scope)}
        for project in known:
            self._claims[project.slug].add(main_of(project))
            if scope.excludes(project.tree) or scope.excludes(project.main):
                self._hidden.add(project.slug)
                if not os.path.isdir(project.tree):  # Deleted, so any folder above may have been the repository.
                    above = (project.tree, *project.tree.parents)
                    self._hidden |= {_slug(folder) for folder in above if scope.excludes(folder)}

    def of(self, log: Path) -> Owner:
        folder = log.parent.name
        if main := project_of(log):
            project = Project(main, main, folder != "_misc")
            return Owner(project, not self._scope.sees(project) or self._is_excluded(log))
        claims = self._claims[folder]
        only = next((claim for claim in claims if len(claims) == 1 and claim.name == folder), None)
        return Owner(only, folder in self._hidden or self._is_excluded(log))

    def _is_excluded(self, log: Path) -> bool:
        return bool(self._scope.globs) and (self._scope.excludes(log) or self._scope.excludes(os.path.realpath(log)))


def _slug(folder: Path) -> str:
    return Project(folder, folder, True).slug


def _named_by(scope: Scope) -> Iterator[Path]:
    """Folders that the globs name outright, which may be projects that the ledger never saw."""
    for pattern in scope.globs:
        path = os.path.expanduser(pattern.strip()).removesuffix("**").rstrip("/")
        if os.path.isabs(path) and "\0" not in path:
            yield from map(Path, [path.removesuffix("/*"), *glob.glob(f"{path}/"), *glob.glob(f"{path}/*/")])
