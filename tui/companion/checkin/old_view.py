"""Everything that the screen shows of the chart and the schedule, as one value."""

from datetime import datetime
from typing import NamedTuple

from tui.checkin.state import CheckIn
from tui.records.chart.absences import Absence
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import Past
from tui.schedule.journal import Journal, Mark
from tui.schedule.timetable import Timetable


class View(NamedTuple):
    now: datetime
    chart: Chart
    readable: bool
    unread: tuple[Entry, ...]
    journal: Journal
    timetable: Timetable
    slots: tuple[tuple[datetime, Mark | None], ...]
    """Today's."""
    next_slot: datetime | None
    away: Absence | None
    today: tuple[Past, ...]
    """Today's history, oldest first."""
    check_in: CheckIn | None
    greeting: str
    problems: tuple[str, ...]
    arrived: bool = False
    """A slot or a reminder has just come, and this app is the one to announce it."""
    overgrown: bool = False
    """A save has left old history for `Steps.trim`."""
    notice: str = ""
    returned: str = ""
    """Typed text that goes back to the text box."""
