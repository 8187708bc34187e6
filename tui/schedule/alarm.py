"""APScheduler, ringing at each slot and often enough between them to notice that the machine has slept."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

WALL_CLOCK_CHECK = timedelta(seconds=30)


class _Slots(BaseTrigger):  # type: ignore[misc]
    def __init__(self, next_after: Callable[[datetime], datetime | None]) -> None:
        self._next_after = next_after

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        # From now and not from the previous time: what a sleep has missed is the journal's business.
        due = self._next_after(now)
        return due if due and due > now else None


class _Often(BaseTrigger):  # type: ignore[misc]
    """On the minute and the half minute. An interval trigger would list every run that a long sleep has missed."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + WALL_CLOCK_CHECK - (now - now.replace(second=0, microsecond=0)) % WALL_CLOCK_CHECK


class Alarm:
    """Calls `ring` on the running event loop. Ringing for nothing is harmless: the journal decides what is due."""

    def __init__(self, ring: Callable[[], None]) -> None:
        self._ring = ring
        self._scheduler = AsyncIOScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},  # Runs the job in place, with no thread.
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def start(self) -> None:
        self._scheduler.start()

    def follow(self, next_after: Callable[[datetime], datetime | None]) -> None:
        """Also starts the wall-clock job afresh, so that a clock which was set back cannot hold it up."""
        for name, trigger in (("slots", _Slots(next_after)), ("wall clock", _Often())):
            self._scheduler.add_job(self._ring, trigger, id=name, replace_existing=True)

    def stop(self) -> None:
        self._scheduler.shutdown(wait=False)
