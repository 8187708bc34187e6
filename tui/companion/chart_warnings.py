"""What is amiss around a chart that can still be read."""

from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.words import tr
from tui.records.chart.chart import Chart
from tui.records.chart.store import conflict_copies


def chart_warnings(chart: Chart) -> list[str]:
    copy = tr(
        "a sync conflict copy; merge it into the chart, then delete it",
        "同期の競合コピーです。内容を移してから削除してください",
    )
    dates = tr(
        "write this absence like 2026-08-13 〜 2026-08-16",
        "この不在予定は 2026-08-13 〜 2026-08-16 の形で書いてください",
    )
    unread = [entry for entry, absence in chart.absences.items() if absence is None]
    return [
        *(f"{tilde(path)}: {copy}" for path in conflict_copies(chart.path.parent)),
        *(f"{tilde(chart.path)}: {dates}: {one_line(entry.body, 60)}" for entry in unread),
    ]
