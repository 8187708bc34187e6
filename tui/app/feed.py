"""Something that is read on a thread and shown, again whenever it is woken."""

import asyncio
from collections.abc import Awaitable, Callable


class Feed:
    """Wakings that come during a run, or within `pause` after it, make one more run."""

    def __init__(self, run: Callable[[], Awaitable[object]], pause: float = 0.0) -> None:
        self._run, self._pause = run, pause
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def keep_running(self) -> None:
        while await self._woken.wait():
            self._woken.clear()
            await self._run()
            await asyncio.sleep(self._pause)
