"""Something that is read on a thread and shown, again whenever it is woken."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager

_SLOWER = 5


class Refresher:
    """Wakings that come during a run, or within `pause` after it, make one more run. A flood lengthens the pause."""

    def __init__(self, run: Callable[[], Awaitable[object]], pause: float = 0.0) -> None:
        self._run, self._pause = run, pause
        self._woken = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None

    def wake(self) -> None:
        self._woken.set()

    def wake_in(self, seconds: float | None) -> None:
        """In place of the last such wish. None only cancels that."""
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self.wake)

    async def keep_running(self, guarded: Callable[[], AbstractContextManager[None]]) -> None:
        streak = 0
        while await self._woken.wait():
            self._woken.clear()
            with guarded():
                await self._run()
            await asyncio.sleep(self._pause * (_SLOWER if streak > _SLOWER else 1))
            streak = streak + 1 if self._woken.is_set() else 0
