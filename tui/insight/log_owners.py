"""Whose a log is, and who may see it."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from tui.base.problem import file_problem
from tui.base.project import Project, project_at
from tui.base.words import tr
from tui.insight.ownership import main_of
from tui.records.logs import Listed, find_log, head_of, listed, logs_folder
from tui.records.scope import Scope, is_chart_file


class LogOwners:
    """A log folder is named after a project, but two projects can have one name, and many can have one slug.

    `named` is the project that the log itself names, or empty.
    """

    def __init__(self, root: Path | None, scope: Scope) -> None:
        self._root, self._scope = root, scope
        self.of = cache(self._of)
        self._sees = cache(scope.sees)

    def _of(self, folder: Path, named: str) -> Project | None:
        """None when it could be the log of several projects, which only the user sees."""
        if named:
            # A worktree of a bare repository used to be named in place of its project.
            main = project_at(Path(named)).main if os.path.isfile(f"{named}/.git") else Path(named)
            return Project(main, main, folder.name != "_misc")
        claims = self._claims[folder.name]
        return next((claim for claim in claims if len(claims) == 1 and claim.name == folder.name), None)

    def is_excluded(self, folder: Path, name: str, named: str) -> bool:
        if not self._scope.globs:
            return False
        if self._scope.excludes(named) if named else folder.name in self._excluded_slugs:
            return True
        path = os.path.join(folder, name)
        return self._scope.excludes(path) or (os.path.islink(path) and self._scope.excludes(os.path.realpath(path)))

    def may_see(self, folder: Path, name: str, named: str, private: bool) -> bool:
        if self.is_excluded(folder, name, named) or not self._sees(self.of(folder, named)):
            return False
        return self._scope.audience == "user" or not (private or is_chart_file(os.path.realpath(folder / name)))

    @cached_property
    def known(self) -> list[Project]:
        from tui.index.ledger import known_projects

        return [*known_projects(self._root), *filter(None, [self._scope.project])]

    @cached_property
    def _claims(self) -> dict[str, set[Project]]:
        claims = defaultdict(set)
        for project in self.known:
            claims[project.slug].add(main_of(project))
        return claims

    @cached_property
    def _excluded_slugs(self) -> set[str]:
        scope = self._scope
        slugs = {_slug(folder) for folder in _named_by(scope)}
        for project in self.known:
            if scope.excludes(project.tree) or scope.excludes(project.main):
                slugs.add(project.slug)
                if not os.path.isdir(project.tree):  # Deleted, so any folder above may have been the repository.
                    above = (project.tree, *project.tree.parents)
                    slugs |= {_slug(folder) for folder in above if scope.excludes(folder)}
        return slugs


class ProjectLogs:
    """The logs of the project that an agent is in. One that names no project is taken for that of its folder."""

    def __init__(self, scope: Scope) -> None:
        assert scope.project
        self.folder = logs_folder(scope.project)
        self._scope, self._project, self._owners = scope, scope.project, LogOwners(None, scope)

    def newest(self, prefix: str = "") -> Iterator[tuple[Listed, str]]:
        """Each with its title."""
        for log in sorted(listed(self.folder, prefix), reverse=True):
            title, named, private, _ = head_of(log.path)
            if self._is_own(log.path, str(named or ""), private):
                yield log, "" if self._scope.hides_line(title, self._project.tree) else self._scope.masked(title)

    def find(self, name: str) -> Path:
        """By file name, by a path under `~/cclogs`, or else the newest that `name` is a prefix of."""
        path = find_log(self.folder, name, (log.path for log, _ in self.newest(name)))
        _, named, private, _ = head_of(path)
        if os.path.realpath(path.parent) == os.path.realpath(self.folder) or path.is_relative_to(self.folder):
            is_open = self._is_own(path, str(named or ""), private)
        else:  # Outside git there is no project to keep to, so a path may lead to any log.
            is_open = not (
                self._project.in_git or private or self._owners.is_excluded(path.parent, path.name, str(named or ""))
            )
        if not is_open:
            cause = tr(
                "is another project's log, or is private or excluded; the app's Logs tab has every project's",
                "別のプロジェクトのログか、非公開・除外対象のログです。全プロジェクトのログはアプリのログタブで読めます",
            )
            raise file_problem(path, cause)
        return path

    def _is_own(self, path: Path, named: str, private: bool) -> bool:
        if named:
            return self._owners.may_see(path.parent, path.name, named, private)
        hidden = self._owners.is_excluded(path.parent, path.name, "") or is_chart_file(os.path.realpath(path))
        return not (hidden or private) and self._scope.sees(self._project)


def _slug(folder: Path) -> str:
    return Project(folder, folder, True).slug


def _named_by(scope: Scope) -> Iterator[Path]:
    """Folders that the globs name outright, which may be projects that the ledger never saw."""
    for pattern in scope.globs:
        path = os.path.expanduser(pattern.strip()).removesuffix("**").rstrip("/")
        if os.path.isabs(path) and "\0" not in path:
            any_case = "".join(
                f"[{each}{each.swapcase()}]" if each.isascii() and each.isalpha() else each for each in path
            )
            found = (glob.glob(f"{form}{below}") for form in (path, any_case) for below in ("/", "/*/"))
            yield from map(Path, [path.removesuffix("/*"), *(folder for folders in found for folder in folders)])
