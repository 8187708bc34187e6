"""Writing memos."""

from datetime import datetime
from pathlib import Path

from tui.base.problem import Problem
from tui.base.words import tr
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry, tidy
from tui.records.chart.stamps import NOTED
from tui.records.chart.store import edit_chart
from tui.schedule.journal import Journal

MOST_MEMOS = 100
"""In one greeting. The rest stay unread."""


def add_memo(root: Path, text: str, now: datetime) -> None:
    if not (body := tidy(text)):
        raise Problem(tr("the memo is empty; nothing was written", "メモが空のため、何も書きませんでした"))
    edit_chart(root, lambda chart: [ChartEdit("memos", None, chart.stamped(body, now, NOTED))])


def sort_memos(chart: Chart, journal: Journal) -> tuple[tuple[Entry, ...], tuple[Entry, ...]]:
    """The unread ones, and those that had been dealt with before we took the chart over."""
    return (chart.memos, ()) if journal.saved_at else chart.memos_around_action
