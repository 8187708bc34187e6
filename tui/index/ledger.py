"""The projects that the ledger names. Only what was appended since the last look is read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from tui.base import places
from tui.base.files import signature
from tui.base.json_text import from_json, to_exact_json
from tui.base.problem import Problem
from tui.base.project import Project, project_at, remembered_projects
from tui.base.settings import Settings
from tui.records.ledger.lines import Bookmark, FileEdit, LedgerFile
from tui.records.ledger.read import files_between
from tui.records.ledger.report import by_file
from tui.records.location import Locate, locator
from tui.records.scope import Scope

if TYPE_CHECKING:
    from tui.index.database import Database

RECENT = timedelta(days=7)
_WORTH_KEEPING = 32 * 1024
"""Bytes. For `status`, reading fewer again takes less time than writing to the index."""
_STILL_GROWING = 2
_SCHEMA = "CREATE TABLE ledger_files (path BLOB, filtered INT, version TEXT, seen BLOB, PRIMARY KEY (path, filtered))"


class _Seen(msgspec.Struct, frozen=True, array_like=True):
    """What one ledger file names."""

    bookmark: Bookmark = Bookmark()
    globs: tuple[str, ...] = ()
    trees: dict[str, tuple[float, str]] = {}
    """Each working tree or plain folder, with its last edit, and its main repository as it was then."""


def covered_projects(root: Path | None, now: datetime, scope: Scope) -> list[Project]:
    """The root; the git repositories of the last seven days, latest first; those where a request or plan was made."""
    locate, since = locator(), now - RECENT
    days = _read(files_between(since, now), scope, locate, _WORTH_KEEPING)
    recent = sorted(((at, tree) for day in days for tree, (at, _) in day.trees.items()), reverse=True)
    trees = dict.fromkeys(tree for at, tree in recent if at >= since.timestamp())
    edited = (locate(f"{tree}/-")[0] for tree in trees)  # A plain folder may have become a repository since.
    others = [*(project for project in edited if project.in_git), *remembered_projects()]
    projects = {project.tree: project for project in ([project_at(root)] if root else [])}
    for project in others:
        if project.tree not in projects and scope.sees(project):
            projects[project.tree] = project
    return list(projects.values())


def known_projects(root: Path | None) -> list[Project]:
    """The root, those with a request or plan, and all that agents ever worked in, excluded and deleted too."""
    from tui.index.memo import remembered
    from tui.index.sessions import session_projects

    def trees_in(names: list[str]) -> list[tuple[str, str]]:
        days = _read([folder / name for name in names], Scope(Settings()), locate, 0)
        return list(dict.fromkeys((tree, main) for day in days for tree, (_, main) in day.trees.items()))

    locate, folder, names = locator(), places.ledger_folder(), list[str]()
    with suppress(OSError):
        names = sorted((name for name in os.listdir(folder) if name.endswith(".jsonl")), reverse=True)
    # Years of files no longer change, and are answered for together.
    latest, older = names[:_STILL_GROWING], names[_STILL_GROWING:]
    version = str(hash(tuple(signature(f"{folder}/{name}") or 0 for name in older))) if older else ""
    trees = [*trees_in(latest), *remembered(folder, "trees", version, list[tuple[str, str]], lambda: trees_in(older))]
    edited = []
    for tree, main in dict.fromkeys(trees):
        project = locate(f"{tree}/-")[0]
        edited.append(Project(Path(main), Path(tree), True) if main and not os.path.isdir(tree) else project)
    return list(
        dict.fromkeys([*([project_at(root)] if root else []), *remembered_projects(), *edited, *session_projects()])
    )


def _read(files: Sequence[Path], scope: Scope, locate: Locate, worth_keeping: int) -> list[_Seen]:
    versions = {path: signature(path) for path in files}
    if all(not version or version[1] < worth_keeping for version in versions.values()):
        return [_with_appended(path, _Seen(), scope, locate)[0] for path in files]
    from tui.index.database import Tables, with_index

    def job(database: "Database") -> Iterator[_Seen]:
        filtered, select = bool(scope.globs), "SELECT version, seen FROM ledger_files WHERE path = ? AND filtered = ?"
        is_changed = len(files) > _STILL_GROWING
        for path in files:
            key, version = (os.fsencode(path), filtered), f"{versions[path]} {scope.globs!a}"
            row = database.execute(select, key).fetchone()
            seen = from_json(row[1], _Seen) if row else _Seen()
            if not row or row[0] != version:
                seen, appended = _with_appended(path, seen, scope, locate)
                if appended >= worth_keeping:
                    is_changed = True
                    keep = "INSERT OR REPLACE INTO ledger_files VALUES (?, ?, ?, ?)"
                    database.execute(keep, [*key, version, to_exact_json(seen)])
            yield seen
        if is_changed and not worth_keeping:
            others = {path for (path,) in database.execute("SELECT path FROM ledger_files")}
            gone = (path for path in others.difference(map(os.fsencode, files)) if not os.path.exists(path))
            database.executemany("DELETE FROM ledger_files WHERE path = ?", zip(gone))

    return with_index(Tables("ledger", _SCHEMA), lambda database: list(job(database)), timeout=1)


def _with_appended(path: Path, seen: _Seen, scope: Scope, locate: Locate) -> tuple[_Seen, int]:
    """And how many bytes were read. The ledger pane reports a file that cannot be."""
    with suppress(Problem), LedgerFile(path) as file:
        if seen.globs != scope.globs or not file.continues(seen.bookmark):
            seen = _Seen()
        offset, trees = seen.bookmark.offset, dict(seen.trees)

        def appended() -> Iterator[FileEdit]:
            nonlocal offset
            for block in file.blocks(offset):
                offset = block.extent.end
                yield from block.edits

        for row in by_file(appended()):
            if not scope.excludes(row.file):
                project, last = locate(row.file)[0], datetime.fromisoformat(row.last).timestamp()
                found = last, str(project.main) if project.in_git else ""
                trees[str(project.tree)] = max(found, trees.get(str(project.tree), found))
        return _Seen(file.bookmark(offset), scope.globs, trees), offset - seen.bookmark.offset
    return _Seen(), -1
