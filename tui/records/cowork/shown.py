"""Which requests the user has yet to deal with: the open ones, and results that have not been dismissed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tui.base import places
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.records.cowork.request import Request, active_folder, archive_folder, read_each, read_requests
from tui.records.scope import Scope


def _unread() -> StateFile[list[str]]:
    """The archived requests that only made way for a new one."""
    return StateFile(places.state_folder() / "cowork" / "unread.json", list[str])


def keep_showing(archived: Path) -> None:
    def has_project(path: str) -> bool:  # The file itself may be just about to arrive, as this one is.
        return Path(path).parent.parent.is_dir()

    with suppress(Problem, UnicodeError, OSError):  # A sandbox may close the state folder; the request matters more.
        _unread().update(lambda paths: [*filter(has_project, paths), os.path.realpath(archived)])


def stop_showing(archived: Path) -> None:
    real = os.path.realpath(archived)
    _unread().update(lambda paths: [path for path in paths if path != real])


def may_see(request: Request, scope: Scope) -> bool:
    """One that holds words of the chart is for the user alone, who hands it to a worker."""
    if scope.audience == "user":
        return not scope.hides(request.path)
    hidden = request.is_private or not scope.sees_notes or scope.hides_line(request.title, request.tree)
    return not hidden and scope.may_open(request.path, request.tree)


def shown_requests(trees: Iterable[Path], scope: Scope) -> tuple[list[Request], list[Problem]]:
    """Open ones first, then ended ones; each newest first. `(tree, id)` stays the same when one is archived."""
    unread = [os.path.split(path) for path in _unread().read()]
    requests: list[Request] = []
    problems: list[Problem] = []
    for tree in dict.fromkeys(trees):
        archive = os.path.realpath(archive_folder(tree))
        moved = [archive_folder(tree) / name for folder, name in unread if folder == archive]
        for found, unreadable in (read_requests(tree), read_each(moved, tree)):
            requests += [request for request in found if may_see(request, scope)]
            problems += [] if scope.hides(active_folder(tree)) else unreadable
    requests.sort(key=lambda request: (request.is_open, request.ended or request.created), reverse=True)
    return requests, problems


def every_request(tree: Path, scope: Scope) -> tuple[list[Request], list[Problem]]:
    """The dismissed ones too, newest first."""
    requests, problems = ([], []) if scope.hides(active_folder(tree)) else read_requests(tree, archived=True)
    return [request for request in requests if may_see(request, scope)], problems


def watched_paths(trees: Iterable[Path]) -> list[Path]:
    """What `shown_requests` depends on, for a Watcher."""
    return [_unread().path, *map(active_folder, trees)]
