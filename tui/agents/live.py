"""Which sessions are running. `status` asks every few seconds, so this reads a few small files and no index."""

import os
from collections import Counter
from datetime import datetime
from pathlib import Path

from tui.agents.adapter import Status
from tui.agents.adapters import ADAPTERS
from tui.base.project import project_at
from tui.records.scope import Scope
from tui.records.sessions.process import is_running
from tui.records.sessions.run import Run, all_runs, runs_folder
from tui.records.sessions.session import State
from tui.records.sessions.store import Store

_HEARD_FROM = 12 * 3600
"""Seconds for which a session whose process cannot be seen from here is still listed."""
SILENCE = 600
"""Seconds after which hooks that last said "working" are no longer believed."""


def watched_paths() -> list[Path]:
    return [runs_folder(), *(files.folder() for adapter in ADAPTERS.values() if (files := adapter.status_files()))]


def statuses() -> list[Status]:
    """One for each session, of the dead too. An agent's status file is right where its hooks are blind."""
    files = [status for each in ADAPTERS.values() if (own := each.status_files()) for status in own.statuses()]
    busy = {status.pid for status in files if status.alive and status.id}
    runs = [_corrected(status_of(run)) for run in all_runs() if not run.ended and run.agent in ADAPTERS]
    known = [*files, *(status for status in runs if status.pid not in busy)]
    known.sort(key=lambda status: (bool(status.alive), not status.from_hooks, status.since))
    store = Store()
    return [status for status in {each.key: each for each in known}.values() if not store.is_forgotten(status.key)]


def status_of(run: Run) -> Status:
    alive, pid = is_running(run.process), run.process.pid if run.process else 0
    status = Status(run.agent, run.id, run.cwd, run.state, run.since, run.started, alive, pid, run.pane)
    status = status._replace(question=run.question, asked=run.asked, children=run.children)
    return status._replace(history=run.history, from_hooks=True, heard=run.seen, own_process=run.own_process)


def _corrected(status: Status) -> Status:
    if status.state not in ("working", "waiting") or status.alive is False:
        return status
    from tui.agents.signs import corrected

    return corrected(status, ADAPTERS[status.agent])


def is_live(status: Status, now: datetime) -> bool:
    recent = now.timestamp() - max(status.since, status.heard) < _HEARD_FROM
    if not status.id or not (status.alive or (status.alive is None and recent)):
        return False
    return not status.needs_history or any(True for _ in ADAPTERS[status.agent].history().sources_of(status))


def state_of(status: Status, now: datetime, last_at: float = 0) -> State:
    """`last_at` is the last sign of life in its history."""
    silent = now.timestamp() - max(status.heard, last_at) > SILENCE
    if status.from_hooks:
        return "unknown" if status.state == "working" and silent else status.state
    return status.state if status.alive else "unknown"


def counts(scope: Scope, now: datetime) -> Counter[State]:
    """Of the live sessions, by state. One that has failed counts as idle, since only its history tells."""

    def is_seen(cwd: str) -> bool:
        return not scope.hides_anything or (
            os.path.isabs(cwd) and scope.sees(project_at(Path(cwd))) and not scope.excludes(cwd)
        )

    return Counter(state_of(status, now) for status in statuses() if is_live(status, now) and is_seen(status.cwd))
