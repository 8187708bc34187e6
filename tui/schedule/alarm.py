"""Ringing at each slot, and often enough between them to notice that the machine has slept or its clock was set.

APScheduler, a required package, is used only as the timer for the slots.
"""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

WALL_CLOCK_CHECK = 30.0
_PAST_THE_MARK = 0.005


class _Slots(BaseTrigger):  # type: ignore[misc]
    def __init__(self, next_after: Callable[[datetime], datetime | None]) -> None:
        self._next_after = next_after

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        # From now and not from the previous time: what a sleep has missed is the journal's business.
        due = self._next_after(now)
        return due if due and due > now else None


class Alarm:
    """On the running event loop, calls `check` twice a minute, and `ring` at each slot and when the minute has changed.

    Ringing for nothing is harmless: the journal decides what is due.
    """

    def __init__(self, ring: Callable[[], None], check: Callable[[], None]) -> None:
        self._ring, self._check, self._minute = ring, check, 0.0
        self._scheduler = AsyncIOScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},  # Runs the job in place, with no thread.
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def start(self) -> None:
        self._scheduler.start()
        self._check_soon()

    def follow(self, next_after: Callable[[datetime], datetime | None]) -> None:
        self._scheduler.add_job(self._ring, _Slots(next_after), id="slots", replace_existing=True)

    def stop(self) -> None:
        self._timer.cancel()
        self._scheduler.shutdown(wait=False)

    def _check_soon(self) -> None:
        """On the minute and the half minute. A job would wait for a wall-clock time, hours away once that goes back."""
        wait = WALL_CLOCK_CHECK - time.time() % WALL_CLOCK_CHECK
        self._timer = asyncio.get_running_loop().call_later(wait + _PAST_THE_MARK, self._check_the_clock)

    def _check_the_clock(self) -> None:
        self._check_soon()
        self._check()
        if (minute := time.time() // 60) != self._minute:
            self._minute = minute
            self._ring()
