"""Being away. Each change returns the line to show, for a key and a command alike."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from tui.base.words import tr
from tui.records.chart.absences import Absence, typed_absence, write_absence
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.store import edit_chart


def go_away(root: Path, words: Sequence[str], now: datetime) -> str:
    absence = typed_absence(words, now)

    def wanted(chart: Chart) -> list[ChartEdit]:
        known = absence in chart.absences.values()
        return [] if known else [ChartEdit("away", None, write_absence(absence, chart.language))]

    return tr("Away: ", "不在: ") + write_absence(absence, edit_chart(root, wanted).language).body


def absences_ahead(chart: Chart, now: datetime) -> dict[str, Absence]:
    naive = now.replace(tzinfo=None)
    return {entry.body: absence for entry, absence in chart.absences.items() if absence and absence.end > naive}


def come_back(root: Path, now: datetime) -> str:
    """Remove every absence that is not over, and name each, since a line may hold the user's own words."""
    cleared: list[str] = []

    def wanted(chart: Chart) -> list[ChartEdit]:
        cleared[:] = absences_ahead(chart, now)
        return [ChartEdit("away", entry, None) for entry in chart.entries("away") if entry.body in cleared]

    edit_chart(root, wanted)
    lines = [tr("Cleared: ", "取り消しました: ") + line for line in cleared]
    return "\n".join(lines) or tr("No absence is planned.", "不在の予定はありません。")
