"""What wakes the other live parts: the alarm and the file watcher."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.app.contract import Context, LivePart
from tui.app.runtime.refresh import Refresher
from tui.base.memory import give_large_buffers_back
from tui.base.threads import off_loop
from tui.base.watch import Watcher
from tui.schedule.alarm import Alarm


class LiveClock(LivePart):
    def __init__(self, context: Context, ring: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._wakers: dict[str, Callable[[], None]] = {}
        self._watcher = Watcher(self._changed)
        rechecking = Refresher(lambda: off_loop(self._watcher.recheck))
        self._alarm = Alarm(ring, rechecking.wake)
        give_large_buffers_back()
        self._alarm.start()
        context.follow = self._follow
        context.keep_running(rechecking)

    def ring_at(self, next_slot: Callable[[datetime], datetime | None]) -> None:
        self._alarm.follow(lambda now: next_slot(now.astimezone()))

    def stop(self) -> None:
        self._alarm.stop()
        self._watcher.close()

    def _follow(self, topic: str, paths: Iterable[Path], wake: Callable[[], None]) -> None:
        self._wakers[topic] = wake
        self._watcher.follow(topic, paths)

    def _changed(self, topic: str) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._wakers[topic])
