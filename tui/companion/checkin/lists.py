"""Editing single entries of the chart, outside a check-in."""

from pathlib import Path

from tui.base import places
from tui.base.problem import file_problem
from tui.base.words import tr
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry, tidy
from tui.records.chart.layout import Part
from tui.records.chart.store import edit_chart


def put_entry(root: Path, part: Part, old: Entry | None, text: str) -> None:
    """Add, change, or with no text remove. A change keeps the stamp and the marks, and is added if `old` has gone."""
    body = tidy(text)

    def wanted(chart: Chart) -> list[ChartEdit]:
        if not (body or (old and chart.holds(part, old))):
            raise file_problem(
                root / places.CHART, tr("that entry has changed meanwhile", "その項目は途中で変更されました")
            )
        return [ChartEdit(part, old, (old or Entry("", ""))._replace(body=body) if body else None)]

    edit_chart(root, wanted)
