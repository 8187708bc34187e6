"""Sessions as they are at this moment: their records in the index, with what is known of those that are running.

Nothing here reads a history. Call `refresh` first, or keep a `Board`.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from tui.agents import live
from tui.agents.adapter import Status
from tui.agents.adapters import ADAPTERS
from tui.base.problem import Problem
from tui.base.project import branch_of, project_at
from tui.base.words import tr
from tui.index import sessions as index
from tui.records.scope import Scope
from tui.records.sessions.facts import Question
from tui.records.sessions.session import Clash, Live, Session, State, in_project, utc_day
from tui.records.sessions.text import asking
from tui.records.sessions.visibility import seen_by

_ORDER: tuple[State, ...] = ("waiting", "failed", "working")


def live_sessions(scope: Scope, now: datetime, statuses: Sequence[Status] | None = None) -> list[Session]:
    """Waiting, then failed, each with the longest first; then working, then the rest, each with the newest first."""
    running = [status for status in (live.statuses() if statuses is None else statuses) if live.is_live(status, now)]
    records = index.records_of([status.key for status in running]) if running else {}
    whole = _told_apart([_alive(each, *records.get(each.key, (Session(), None)), now, scope) for each in running])
    sessions = _with_clashes([seen for session in whole if (seen := seen_by(scope, session))], now)
    return sorted(sessions, key=_rank)


def sessions_between(start: datetime, end: datetime | None, scope: Scope, now: datetime) -> list[Session]:
    """Those that were active in that time; with no `end`, every live one too. Who needs the user, then the newest."""
    return with_live(index.sessions_between(start, end, scope), scope, now, all_live=end is None)


def with_live(recorded: Iterable[Session], scope: Scope, now: datetime, *, all_live: bool = False) -> list[Session]:
    statuses = live.statuses()
    running = {session.key: session for session in live_sessions(scope, now, statuses)}
    sessions = {each.key: running.get(each.key) or _not_live(each, statuses, now) for each in recorded}
    everyone = (sessions | running if all_live else sessions).values()
    return sorted(everyone, key=lambda each: _rank(each) if each.needs_user else (len(_ORDER), -each.last_at))


def find_session(typed: str, scope: Scope, now: datetime) -> Session:
    """By its id, or by enough of its start."""
    recorded = index.sessions_named(typed, scope) if typed.isprintable() else []
    found = [each for each in with_live(recorded, scope, now, all_live=True) if typed and each.id.startswith(typed)]
    found = [session for session in found if session.id == typed] or found
    if len(found) == 1:
        return found[0]
    if found:
        ids = ", ".join(session.id for session in found[:3])
        raise Problem(tr(f"{typed}: several sessions begin so ({ids})", f"{typed}: 該当が複数あります ({ids})"))
    raise Problem(
        tr(
            f"{typed}: no such session; `itako-tui sessions` lists them",
            f"{typed}: そのセッションはありません。`itako-tui sessions` で一覧できます",
        )
    )


def _rank(session: Session) -> tuple[int, float]:
    since = session.live.since if session.live else session.last_at
    return _ORDER.index(session.state) if session.state in _ORDER else len(
        _ORDER
    ), since if session.needs_user else -since


def _alive(status: Status, record: Session, question: Question | None, now: datetime, scope: Scope) -> Session:
    session = replace(record, agent=status.agent, id=status.id, cwd=record.cwd or status.cwd)
    if not session.main:
        session = in_project(session, project_at(Path(status.cwd)))
    state, since = live.state_of(status, now, record.last_at), status.since
    is_news = status.from_hooks and status.alive is not False and record.last_at > status.since
    if record.ending == "failed" and record.last_at >= status.started and (state == "idle" or is_news):
        state, since = "failed", record.last_at
    elif is_news and record.history and record.ending != "open":
        state, since = "idle", record.last_at
    asked = asking(question.tool, question.text) if question and not status.from_hooks else status.question
    asked = scope.shown(asked, Path(session.tree)) or tr("Waiting for you", "応答を待っています")
    place = Live(since, asked if state == "waiting" else "", status.pane, status.tmux_session, status.pid)
    if not status.own_process:
        place = replace(place, pid=0, pane_title=ADAPTERS[status.agent].pane_title(record.title, session.tree))
    return replace(
        session,
        title=record.title or status.title,
        branch=(record.branch if record.history else "") or (branch_of(Path(session.tree)) if session.in_git else ""),
        started=record.started or status.started,
        last_at=max(record.last_at, since),
        error=record.error if state == "failed" else "",
        state=state,
        live=place,
    )


def _told_apart(sessions: list[Session]) -> list[Session]:
    """A title that two sessions would give their panes finds neither."""
    titles = Counter(each.live.pane_title for each in sessions if each.live and each.live.pane_title)
    return [
        replace(each, live=replace(each.live, pane_title=""))
        if each.live and titles[each.live.pane_title] > 1
        else each
        for each in sessions
    ]


def _not_live(session: Session, statuses: Sequence[Status], now: datetime) -> Session:
    """That it has ended is certain only where the agent lists all that are running, or a hook has said so."""
    if session.state != "ended" or session.hooked or now.timestamp() - session.last_at > live.SILENCE:
        return session
    files = ADAPTERS[session.agent].status_files() if session.agent in ADAPTERS else None
    is_torn = any(status.agent == session.agent and not status.id and status.alive is not False for status in statuses)
    may_run = session.ending == "open" and not (files and os.path.isdir(files.folder()))
    return replace(session, state="unknown") if is_torn or may_run else session


def _with_clashes(sessions: list[Session], now: datetime) -> list[Session]:
    """By the file's full path, so two worktrees never clash. Edits from before yesterday have been dealt with."""
    since, editors = str(utc_day(now.timestamp() - 86400)), defaultdict(list)
    for session in sessions:
        for file in {file for day, files in session.edits.items() if day >= since for file in files}:
            editors[file].append(session)
    clashes: dict[tuple[str, str], list[Clash]] = defaultdict(list)
    for file, sharing in sorted(editors.items()):
        for session in sharing:
            clashes[session.key] += [Clash(file, other.task) for other in sharing if other is not session]
    return [replace(each, live=each.live and replace(each.live, clashes=tuple(clashes[each.key]))) for each in sessions]
