"""Following the running sessions, and telling the user when one needs them."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime

from tui.agents.board import Board, Look
from tui.agents.live import watched_paths
from tui.agents.sessions import sessions_between
from tui.app.contract import (
    Announced,
    BoardChanged,
    Context,
    HistoriesChanged,
    HistoryReader,
    LivePart,
    ProblemsChanged,
)
from tui.app.live.notices import reach_user
from tui.app.runtime.refresh import Refresher
from tui.base import clock
from tui.base.exits import ExitWatcher
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.companion.sessions.notices import Due, Notices
from tui.records.sessions.session import Session

_QUIET_LOOK = 300.0
"""Seconds between looks while no file changes, for a session whose hooks have fallen silent."""


class LiveBoard(LivePart):
    def __init__(self, context: Context) -> None:
        self._context, self._loop = context, asyncio.get_running_loop()
        self._board, self._notices = Board(context.scope), Notices()
        self._looking, self._telling = Refresher(self._look, 0.01), Refresher(self._tell)
        self._exits = ExitWatcher(self._a_process_ended)
        self._live: list[Session] = []
        self._finished: list[Session] = []
        self._finished_of: object = None
        """The day and the running sessions that `_finished` was read for."""
        self._looked = 0.0
        context.keep_running(self._looking, self._telling)

    def settings_changed(self) -> None:
        self._board = Board(self._context.scope)
        self.histories_changed("a read")

    def histories_changed(self, by: HistoryReader) -> None:
        if by != "the board":
            self._finished_of = None
            self._looking.wake()

    def time_passed(self, now: datetime) -> None:
        if self._finished_of != _standing(now, self._live) or time.monotonic() - self._looked > _QUIET_LOOK:
            self._looking.wake()
        elif self._live:
            self._context.post(BoardChanged(self._live, self._finished, now))

    def stop(self) -> None:
        self._exits.close()

    def _a_process_ended(self) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._looking.wake)

    async def _look(self) -> None:
        context, board, now = self._context, self._board, clock.now()

        def read() -> Look:
            context.follow("agents", watched_paths(), self._looking.wake)
            return board.look(now)

        self._looked = time.monotonic()
        try:
            look = await off_loop(read)
            self._live = look.sessions
            context.post(BoardChanged(self._live, self._finished, now))
            self._exits.follow(look.pids)
            self._looking.wake_in(look.again_in)
            self._telling.wake()
            await self._read_the_finished(now)
        except Problem as problem:
            context.post(ProblemsChanged("agents", [str(problem)]))
            return
        context.post(ProblemsChanged("agents", list(map(str, look.problems[:1]))))
        if look.changed:
            context.post(HistoriesChanged("the board"))

    async def _read_the_finished(self, now: datetime) -> None:
        if self._finished_of != (standing := _standing(now, self._live)):
            self._finished_of, scope = standing, self._context.scope
            today = await off_loop(lambda: sessions_between(clock.local(now.date()), None, scope, now))
            self._finished = [session for session in today if not session.live]
            self._context.post(BoardChanged(self._live, self._finished, now))

    async def _tell(self) -> None:
        live, settings = self._live, self._context.settings
        due = Due([], None)
        if any(session.needs_user for session in live):
            due = await off_loop(lambda: self._notices.due(live, settings, clock.now()))
        self._telling.wake_in(due.again_in)
        if due.sessions:
            self._context.post(Announced(due.headline))
            await reach_user(self._context, due.headline)


def _standing(now: datetime, live: list[Session]) -> object:
    return now.date(), {session.key for session in live}
