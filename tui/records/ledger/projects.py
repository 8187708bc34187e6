"""The projects that the app covers."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from tui.base import places
from tui.base.problem import Problem
from tui.base.project import Project, project_at, remembered_projects
from tui.base.settings import Settings
from tui.base.state import StateFile
from tui.records.ledger.lines import Bookmark, FileEdit, LedgerFile
from tui.records.ledger.location import Locate, locator
from tui.records.ledger.read import files_between
from tui.records.ledger.report import by_file
from tui.records.scope import Scope

RECENT = timedelta(days=7)
_WORTH_CACHING = 32 * 1024
"""Bytes. Reading fewer again takes less time than writing the cache."""


class _Seen(msgspec.Struct, frozen=True):
    """The working trees that one ledger file names, each with the time of its last edit.

    A folder outside git is kept as it is, since it may yet become a repository.
    """

    bookmark: Bookmark = Bookmark()
    globs: tuple[str, ...] = ()
    folders: dict[str, float] = {}


def covered_projects(root: Path | None, now: datetime, scope: Scope) -> list[Project]:
    """The root; the git repositories of the last seven days, latest first; those where a request or plan was made."""
    locate = locator()
    edited = (locate(f"{folder}/-")[0] for folder in _recent_folders(now, scope, locate))
    others = [*(project for project in edited if project.in_git), *remembered_projects()]
    projects = {project.tree: project for project in ([project_at(root)] if root else [])}
    for project in others:
        if project.tree not in projects and scope.sees(project):
            projects[project.tree] = project
    return list(projects.values())


def edited_projects(path: Path, locate: Locate) -> set[Project]:
    """All that one ledger file names, whatever is excluded. Only what was appended since the last call is read."""
    with suppress(Problem), LedgerFile(path) as file:
        return {locate(f"{folder}/-")[0] for folder in _folders_in(file, Scope(Settings()), locate)}
    return set()


def _recent_folders(now: datetime, scope: Scope, locate: Locate) -> list[str]:
    since, recent = now - RECENT, list[tuple[float, str]]()
    for path in files_between(since, now):
        with suppress(Problem), LedgerFile(path) as file:  # The ledger pane reports a file that cannot be read.
            recent += ((at, folder) for folder, at in _folders_in(file, scope, locate).items())
    earliest = since.timestamp()
    return list(dict.fromkeys(folder for at, folder in sorted(recent, reverse=True) if at >= earliest))


def _folders_in(file: LedgerFile, scope: Scope, locate: Locate) -> dict[str, float]:
    """Each file has its own cache, so that a look at another week or another ledger costs this one nothing."""
    name = f"{places.folder_key(file.path)}{'-filtered' if scope.globs else ''}.json"
    cache = StateFile(places.cache_folder() / "ledger-folders" / name, _Seen)
    seen = cache.read()
    if seen.globs != scope.globs or not file.continues(seen.bookmark):
        seen = _Seen()
    offset, folders = seen.bookmark.offset, dict(seen.folders)

    def appended() -> Iterator[FileEdit]:
        nonlocal offset
        for block in file.blocks(offset):
            offset = block.extent.end
            yield from block.edits

    for row in by_file(appended()):
        if not scope.excludes(row.file):
            folder = str(locate(row.file)[0].tree)
            folders[folder] = max(folders.get(folder, 0), datetime.fromisoformat(row.last).timestamp())
    if offset - seen.bookmark.offset >= _WORTH_CACHING:
        with suppress(Problem, UnicodeError):
            cache.write(_Seen(file.bookmark(offset), scope.globs, folders))
    return folders
