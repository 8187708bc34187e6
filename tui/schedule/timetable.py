"""Which slots exist. A slot is a wall-clock time with no zone, so it is the same slot after a change of zone."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta

from tui.base.clock import local
from tui.base.settings import Schedule
from tui.records.chart.absences import Absence
from tui.schedule.public_holidays import holiday_test

_HORIZON = 800
"""Days to look ahead for a slot."""


def moment_of(slot: datetime) -> datetime:
    return local(slot.date(), slot.time())


class Timetable:
    def __init__(self, schedule: Schedule, absences: Iterable[Absence | None]) -> None:
        self._times = schedule.clock_times()
        self._weekdays = schedule.weekdays()
        self._is_holiday: Callable[[date], bool] = holiday_test(schedule.holidays)
        self._absences = [absence for absence in absences if absence]

    def away(self, moment: datetime) -> Absence | None:
        return next((absence for absence in self._absences if absence.covers(moment)), None)

    def slots_on(self, day: date) -> list[datetime]:
        if day.weekday() not in self._weekdays:
            return []
        slots = [slot for at in self._times if not self.away(slot := datetime.combine(day, at))]
        return [] if slots and self._is_holiday(day) else slots

    def slots_after(self, moment: datetime) -> Iterator[datetime]:
        first = moment.astimezone().date()
        for offset in range(_HORIZON):
            yield from (slot for slot in self.slots_on(first + timedelta(days=offset)) if moment_of(slot) > moment)
