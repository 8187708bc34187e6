"""Reading the agents' histories into the index: all of them at first, and then what was appended."""

import time
from datetime import datetime

from tui.agents.refresh import Refreshed, refresh
from tui.app.contract import Context, HistoriesChanged, LivePart, ProblemsChanged, ProgressChanged
from tui.app.runtime.refresh import Refresher
from tui.base import clock
from tui.base.problem import Problem
from tui.base.threads import off_loop

_EVERY = 300.0
"""Seconds. It only finds sessions that the board never saw running."""
_SLICE = 1.0
_UNTOLD, _FRAME = 0.3, 0.1
"""Seconds before a read shows its progress, and between two showings."""


class LiveHistories(LivePart):
    def __init__(self, context: Context) -> None:
        self._context, self._reading = context, Refresher(self._read)
        self._read_at = self._next_frame = 0.0
        self._total = 0
        context.keep_running(self._reading)

    def settings_changed(self) -> None:
        self._reading.wake()

    def time_passed(self, now: datetime) -> None:
        if time.monotonic() - self._read_at > _EVERY:
            self._reading.wake()

    async def _read(self) -> None:
        context, read = self._context, Refreshed(False, False, [])
        is_first, self._read_at = not self._read_at, time.monotonic()
        self._total, self._next_frame = 0, self._read_at + _UNTOLD
        try:
            while not read.done:
                read = await off_loop(
                    lambda: refresh(context.settings, clock.now(), seconds=_SLICE, progress=self._progress)
                )
                if read.changed:
                    context.post(HistoriesChanged("the end of the first read" if is_first and read.done else "a read"))
            problems = read.problems[:1]
        except Problem as problem:
            problems = [problem]
        finally:
            context.post(ProgressChanged(0, 0))
        context.post(ProblemsChanged("histories", list(map(str, problems))))

    def _progress(self, done: int, total: int) -> None:
        """On the reading thread. Each slice counts only what was left when it began."""
        self._total = max(self._total, total)
        if (now := time.monotonic()) >= self._next_frame:
            self._next_frame = now + _FRAME
            self._context.post(ProgressChanged(self._total - total + done, self._total))
