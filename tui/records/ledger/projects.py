"""The projects that the app covers."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from tui.base import places
from tui.base.problem import Problem
from tui.base.project import Project, project_at, remembered_projects
from tui.base.state import StateFile
from tui.records.ledger.lines import Bookmark, Edit, LedgerFile
from tui.records.ledger.location import locator
from tui.records.ledger.read import Exclusion, files_between
from tui.records.ledger.report import by_file

RECENT = timedelta(days=7)


class _Seen(msgspec.Struct, frozen=True):
    """The folders that one ledger file names, each with the time of its last edit."""

    bookmark: Bookmark = Bookmark()
    globs: tuple[str, ...] = ()
    folders: dict[str, float] = {}


def covered_projects(root: Path | None, now: datetime, exclusion: Exclusion) -> list[Project]:
    """The root; the git repositories of the last seven days, latest first; those where a request or plan was made."""
    locate = locator()
    edited = (locate(f"{folder}/-")[0] for folder in _recent_folders(now, exclusion))
    others = [*(project for project in edited if project.in_git), *remembered_projects()]
    projects = {project.tree: project for project in ([project_at(root)] if root else [])}
    for project in others:
        if project.tree not in projects and not exclusion(str(project.tree)) and not exclusion(str(project.main)):
            projects[project.tree] = project
    return list(projects.values())


def _recent_folders(now: datetime, exclusion: Exclusion) -> list[str]:
    cache = StateFile(places.cache_folder() / "ledger-folders.json", dict[str, _Seen])
    old, new = cache.read(), {}
    for path in files_between(now - RECENT, now):
        with suppress(Problem):  # The ledger pane reports a file that cannot be read.
            new[path.name] = _caught_up(path, old.get(path.name, _Seen()), exclusion)
    if new != old:
        with suppress(Problem):
            cache.write(new)
    since = (now - RECENT).timestamp()
    recent = sorted(((at, folder) for seen in new.values() for folder, at in seen.folders.items() if at >= since))
    return list(dict.fromkeys(folder for _, folder in reversed(recent)))


def _caught_up(path: Path, seen: _Seen, exclusion: Exclusion) -> _Seen:
    with LedgerFile(path) as file:
        if seen.globs != exclusion.globs or not file.continues(seen.bookmark):
            seen = _Seen()
        offset, folders = seen.bookmark.offset, dict(seen.folders)

        def appended() -> Iterator[Edit]:
            nonlocal offset
            for block in file.blocks(offset):
                offset = block.extent.end
                yield from block.edits

        for row in by_file(appended()):
            if not exclusion(row.file):
                folder = os.path.dirname(row.file)
                folders[folder] = max(folders.get(folder, 0), datetime.fromisoformat(row.last).timestamp())
        return _Seen(file.bookmark(offset), exclusion.globs, folders)
