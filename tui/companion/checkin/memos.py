"""Writing memos, and which of them a check-in raises."""

from datetime import date, datetime
from itertools import islice
from pathlib import Path

from tui.base.clock import DAY
from tui.base.problem import Problem
from tui.base.words import tr
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry, tidy
from tui.records.chart.stamps import NOTED, Stamp, write_stamp
from tui.records.chart.store import edit_chart

MOST_MEMOS = 100
"""In one greeting. The rest stay unread."""


def add_memo(root: Path, text: str, now: datetime, projects: tuple[str, ...] = (), day: date | None = None) -> None:
    """With a `day`, the memo starts with it, as the user could have typed it."""
    if not (body := tidy(text)):
        raise Problem(tr("the memo is empty; nothing was written", "メモが空のため、何も書きませんでした"))

    def wanted(chart: Chart) -> list[ChartEdit]:
        lead = f"{write_stamp(Stamp(datetime(day.year, day.month, day.day), DAY), chart.language)}: " if day else ""
        return [ChartEdit("memos", None, chart.stamped(lead + body, now, NOTED, projects))]

    edit_chart(root, wanted)


def due_memos(chart: Chart, today: date) -> tuple[Entry, ...]:
    """All but those that start with a later day."""
    from tui.base.periods import day_named

    def is_due(memo: Entry) -> bool:
        return (day_named(memo.body, stamp.at.date() if (stamp := memo.stamp) else today) or today) <= today

    return tuple(islice(filter(is_due, chart.memos), MOST_MEMOS))
