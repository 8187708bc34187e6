"""The live sessions, for a program that stays open. It sets no timer: each look says when the next is needed."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.agents import live
from tui.agents.adapter import Status
from tui.agents.refresh import refresh_some
from tui.agents.sessions import live_sessions
from tui.base.problem import Problem
from tui.records.scope import Scope
from tui.records.sessions.session import Session
from tui.records.sessions.store import Key

_WHILE_WORKING = 4.0
"""Seconds between looks at the histories, which change too often to be watched."""
_SETTLING = (0.1, 0.25, 0.6, 1.5)
"""Seconds after a change of state at which to look again: the question or the error is written a moment later."""


class Look(NamedTuple):
    sessions: list[Session]
    """Those that need the user first."""
    paths: list[Path]
    """Look again when one of these changes,"""
    pids: list[int]
    """when one of these processes ends (`ExitWatcher`), since a killed one changes no file,"""
    again_in: float | None
    """and after so many seconds."""
    changed: bool
    """The index has news, so edits and finished sessions are worth reading again."""
    problems: list[Problem]


def _changes_unheard(status: Status) -> bool:
    """No hook tells that the user has answered."""
    return status.state == "working" or (status.state == "waiting" and status.from_hooks)


class Board:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._before: dict[Key, Status] = {}
        self._gone: list[Status] = []

    def look(self, now: datetime) -> Look:
        """It reads files, so call it off the screen's thread. Only the histories of running sessions are read."""
        statuses = {status.key: status for status in live.statuses() if status.id}
        running = {key: status for key, status in statuses.items() if status.alive is not False}
        gone = [statuses.get(key, status) for key, status in self._before.items() if key not in running]
        wanted = [*running.values(), *gone, *self._gone]
        self._before, self._gone = running, gone  # Once more at the next look, for its last lines.
        if not wanted:
            return Look([], live.watched_paths(), [], None, False, [])
        refreshed = refresh_some(self._scope.settings, now, wanted, seconds=0.05)
        sessions = live_sessions(self._scope, now, list(running.values()))
        waits = [_WHILE_WORKING for status in running.values() if _changes_unheard(status)]
        for status in running.values():
            age = now.timestamp() - status.since
            waits += [moment - age for moment in _SETTLING if 0 <= age < moment and status.state != "working"]
        waits += [0.5] if gone or not refreshed.done else []
        pids = [status.pid for status in running.values() if status.alive]
        return Look(
            sessions, live.watched_paths(), pids, min(waits, default=None), refreshed.changed, refreshed.problems
        )
