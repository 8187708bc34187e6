"""How another machine learns, from the chart alone, that a slot has been answered.

Mostly the stamp of the save tells it. Where that cannot, the chart gets one comment above its sections.
"""

import re
from contextlib import suppress
from datetime import datetime

from tui.base.files import newline_of
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry
from tui.schedule.journal import answers_the_same_slots
from tui.schedule.timetable import Timetable, moment_of

_OPENING = "<!-- itako:answered "


def newest_entry(chart: Chart) -> Entry | None:
    """The one that the last save has stamped."""
    return chart.next_action or next(chart.entries("history"), None)


def answered_at(chart: Chart) -> datetime | None:
    if comment := _comment(chart):
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(comment[1]).astimezone()
    return None


def with_answer_noted(chart: Chart, timetable: Timetable, now: datetime) -> Chart:
    """For a chart that has just been changed by a save."""
    stamp = entry.last_stamp if (entry := newest_entry(chart)) else None
    tells = stamp is not None and answers_the_same_slots(timetable, moment_of(stamp.at), now)
    newline, old = newline_of(chart.text), _comment(chart)
    new = "" if tells else f"{_OPENING}{now.isoformat(timespec='minutes')} -->{newline * 2}"
    start, end = old.span() if old else (_top(chart),) * 2
    return Chart(chart.text[:start] + new + chart.text[end:], chart.path) if old or new else chart


def _top(chart: Chart) -> int:
    return min((section.heading for section in chart.sections.values()), default=len(chart.text))


def _comment(chart: Chart) -> re.Match[str] | None:
    top = chart.text[: _top(chart)]
    return re.search(rf"{_OPENING}(\S+) -->(?:\r?\n){{0,2}}", top) if _OPENING in top else None
