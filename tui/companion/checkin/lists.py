"""Editing candidates and conversation notes."""

from pathlib import Path

from tui.base import places
from tui.base.problem import file_problem
from tui.base.words import tr
from tui.companion.model.provenance import borrowed_words, note_borrowed
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry, tidy
from tui.records.chart.layout import Part
from tui.records.chart.store import edit_chart


def put_entry(root: Path, part: Part, old: Entry | None, text: str) -> None:
    """Add, change, or with no text remove. A change to an entry that has gone meanwhile is added."""
    body = tidy(text)
    if old:  # A project's words stay that project's when they are touched up.
        note_borrowed(root, body, borrowed_words(root).read().get(old.body, ""))

    def wanted(chart: Chart) -> list[ChartEdit]:
        if not (body or (old and chart.holds(part, old))):
            raise file_problem(
                root / places.CHART, tr("that entry has changed meanwhile", "その項目は途中で変更されました")
            )
        return [ChartEdit(part, old, Entry("", body) if body else None)]

    edit_chart(root, wanted)
