"""A model's side of the check-in: started when the user engages, streamed, and let go when they have left."""

import asyncio
import time
from collections.abc import Callable

from tui.companion.checkin.service import CheckInService
from tui.companion.checkin.view import StepResult

_RESTS_AFTER = 120.0
_FRAME = 0.04


class LiveVoice:
    def __init__(self, service: CheckInService, preview_grew: Callable[[], None]) -> None:
        self._service, self._preview_grew = service, preview_grew
        self.preview: str | None = None
        self._hearing: asyncio.Future[StepResult] | None = None
        self._next_frame: asyncio.TimerHandle | None = None
        self._used_at: float | None = None

    @property
    def is_idle(self) -> bool:
        return self._used_at is not None and not self._hearing and time.monotonic() - self._used_at > _RESTS_AFTER

    async def prepare(self) -> None:
        self._used_at = time.monotonic()
        await self._service.prepare()

    async def hear(self) -> StepResult | None:
        """None when it was interrupted."""
        self._used_at = time.monotonic()
        self._hearing = hearing = asyncio.ensure_future(self._service.hear(self._streamed))
        try:
            await asyncio.wait([hearing])
            return None if hearing.cancelled() else hearing.result()
        finally:
            hearing.cancel()
            self._hearing = None

    def interrupt(self) -> bool:
        return self._hearing is not None and self._hearing.cancel()

    async def rest(self) -> None:
        self._used_at = None
        await self._service.rest()

    def _streamed(self, text: str) -> None:
        self.preview = text
        self._next_frame = self._next_frame or asyncio.get_running_loop().call_later(_FRAME, self._frame)

    def _frame(self) -> None:
        self._next_frame = None
        self._preview_grew()
