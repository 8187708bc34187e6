"""What is amiss around a chart that can still be read."""

from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.words import tr
from tui.records.chart.chart import Chart
from tui.records.chart.folder import conflict_copies, drive_problem
from tui.records.chart.layout import TITLES
from tui.records.chart.vanished import Vanished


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
    drive = None if chart.text else drive_problem(chart.path.parent)
    return [
        *([str(drive)] if drive else []),
        *(f"{tilde(path)}: {copy}" for path in conflict_copies(chart.path.parent)),
        *(f"{tilde(chart.path)}: {dates}: {one_line(entry.body, 60)}" for entry in unread),
    ]


def vanished_line(vanished: Vanished) -> str:
    part, words = TITLES[vanished.part], one_line(vanished.entry.body, 60)
    return tr(
        f'another program saved the chart without "{words}" ({part})',
        f"ほかのプログラムの保存で、{part}から「{words}」が消えました",
    )


def vanished_remedy(number: int) -> str:
    back, go = (f"`itako-tui backups {verb} {number}`" for verb in ("put-back", "let-go"))
    return tr(f"run {back} or {go}", f"戻すには {back}、不要なら {go} を実行してください")
