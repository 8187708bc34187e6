"""What is amiss around a chart that can still be read."""

from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.words import count, tr
from tui.records.chart.chart import Chart
from tui.records.chart.folder import conflict_copies, drive_problem
from tui.records.chart.layout import TITLES
from tui.records.chart.unreadable import unread_lines
from tui.records.chart.vanished import Vanished

_MOST_LINES = 20


def chart_warnings(chart: Chart) -> list[str]:
    copy = tr(
        "a sync conflict copy; merge it into the chart, then delete it",
        "同期の競合コピーです。内容を移してから削除してください",
    )
    unread = unread_lines(chart)
    left = len(unread) - _MOST_LINES
    more = tr(f"{count(left, 'more line')} cannot be read", f"ほかに読めない行が {left} 行あります")
    drive = None if chart.text else drive_problem(chart.path.parent)
    return [
        *([str(drive)] if drive else []),
        *(f"{tilde(path)}: {copy}" for path in conflict_copies(chart.path.parent)),
        *(
            f"{tilde(chart.path)}:{line.number}: {line.cause}: {one_line(line.text, 60)}"
            for line in unread[:_MOST_LINES]
        ),
        *([f"{tilde(chart.path)}: {more}"] if left > 0 else []),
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
