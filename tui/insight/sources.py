"""Each source of activity, read for a stretch of time with `[ledger] exclude` applied."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tui.base.problem import tilde
from tui.base.project import Project
from tui.base.words import count, tr
from tui.index.ledger import RECENT
from tui.index.sessions import history_edits, session_projects, sessions_between
from tui.insight.logs import Log, Logs
from tui.records.cowork.request import Request, ended_between
from tui.records.cowork.shown import may_see, shown_requests
from tui.records.ledger.hotspots import Hotspot, hotspots
from tui.records.ledger.read import FileEdit, edits_between
from tui.records.location import locator
from tui.records.logs import log_folders
from tui.records.plan.finding import modified
from tui.records.scope import Scope
from tui.records.sessions.session import Session, Spent

# Every time zone is a whole number of quarter hours from UTC, so a quarter lies in one local hour.
_QUARTER = 900


class Edited(NamedTuple):
    trees: Sequence[Project] = ()
    hotspots: Mapping[Path, list[Hotspot]] = {}
    hours: Mapping[Path, Counter[datetime]] = {}
    """Both by main repository."""
    problems: Sequence[str] = ()


def edited(since: datetime, now: datetime, scope: Scope) -> Edited:
    """The edits that hotspots count: those of the chart, plans, logs and requests are not work on a project."""
    edits = edits_between(since, now, scope, history_edits)
    quarters: dict[str, array[int]] = defaultdict(lambda: array("l"))

    def noting_times() -> Iterator[FileEdit]:
        for edit in edits:
            quarters[edit.file].append(int(datetime.fromisoformat(edit.ts).timestamp() // _QUARTER))
            yield edit

    @cache
    def hour_of(quarter: int) -> datetime:
        return datetime.fromtimestamp(quarter * _QUARTER).replace(minute=0)

    spots: dict[Path, list[Hotspot]] = defaultdict(list)
    for spot in hotspots(noting_times()):
        spots[spot.project.main].append(spot)
    counted, locate = {spot.key for each in spots.values() for spot in each}, locator()
    hours: dict[Path, Counter[datetime]] = defaultdict(Counter)
    trees: dict[Project, None] = {}
    for file, times in quarters.items():
        project, path = locate(file)
        trees[project] = None
        if (project.main, unicodedata.normalize("NFC", path)) in counted:
            hours[project.main].update(map(hour_of, times))
    problems = [str(problem) for problem in edits.problems]
    if edits.bad_lines:
        skipped = tr(
            f"{count(edits.bad_lines, 'unreadable line')} left out", f"読めない {edits.bad_lines} 行を省きました"
        )
        problems.append(f"{tilde(edits.files[0].parent)}: {skipped}")
    return Edited(list(trees), spots, hours, problems)


class Sessions(NamedTuple):
    active: Sequence[Session] = ()
    projects: Sequence[Project] = ()
    """Where any have run in this time, or in the week up to its end."""


def sessions(since: datetime, now: datetime, scope: Scope, live: Sequence[Session]) -> Sessions:
    """Oldest first. One that merely stayed open through this time was not active in it."""
    start, end, running = since.timestamp(), now.timestamp(), {session.key: session for session in live}
    active = [
        replace(session, state=running[session.key].state, live=running[session.key].live)
        if session.key in running
        else session
        for session in sessions_between(since, now, scope)
        if session.started >= start or session.last_at < end or session.spent_between(start, end) != Spent()
    ]
    return Sessions(sorted(active, key=lambda session: session.started), session_projects(min(since, now - RECENT)))


class NewLogs(NamedTuple):
    new: Sequence[Log] = ()
    problems: Sequence[str] = ()


def new_logs(root: Path | None, since: datetime, now: datetime, scope: Scope) -> NewLogs:
    """Oldest first, each with a title. A folder that has not changed has no new log, and is not looked at.

    A session's report is left out, since the session itself is told of.
    """
    logs, changed = Logs(root, scope), [folder for folder in log_folders() if modified(folder) >= since.timestamp()]
    found = [log for log in logs.between(changed, since, now) if not log.of_a_session] if changed else []
    return NewLogs([log._replace(title=log.title or log.path.stem) for log in found], list(map(str, logs.problems)))


class Requests(NamedTuple):
    ended: Sequence[Request] = ()
    shown: Sequence[Request] = ()
    problems: Sequence[str] = ()


def requests(trees: Sequence[Project], since: datetime, now: datetime, scope: Scope) -> Requests:
    """A request that was committed has a copy in each worktree, and counts once."""

    def each_once(found: Iterable[Request]) -> list[Request]:
        kept: dict[str, Request] = {}
        for request in found:
            hidden = not may_see(request, scope) or scope.hides_line(request.title, request.tree)
            is_news = request.id not in kept or (kept[request.id].is_open and not request.is_open)
            if is_news and not hidden and scope.may_open(request.path, request.tree):
                kept[request.id] = request
        return list(kept.values())

    shown, problems = shown_requests((project.tree for project in trees), scope)
    ended = each_once(request for project in trees for request in ended_between(project.tree, since, now))
    return Requests(ended, each_once(shown), [str(problem) for problem in problems])
