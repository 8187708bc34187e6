"""What `doctor` finds about the chart, the schedule and our state. A Problem is a fault."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from tui.base import places
from tui.base.files import check_writable, make_private_folder
from tui.base.findings import Finding
from tui.base.problem import naming, tilde
from tui.base.settings import Settings
from tui.base.state import StateFile
from tui.base.words import tr
from tui.companion.chart_cache import ChartCache
from tui.companion.chart_warnings import chart_warnings, vanished_line, vanished_remedy
from tui.companion.checkin.timekeeping import coming
from tui.records.chart.chart import read_chart
from tui.records.chart.folder import drive_problem
from tui.records.chart.vanished import vanished_entries
from tui.schedule.journal import Journal, journal_path
from tui.schedule.timetable import Timetable


def chart(root: Path | None) -> Iterator[Finding]:
    subject = tr("chart", "カルテ")
    if root and (problem := drive_problem(root)):
        raise problem
    found = read_chart(root / places.CHART) if root else None
    if not (root and found and found.path.exists()):
        yield Finding(
            "note",
            subject,
            tr("none yet", "まだありません"),
            tr("run `itako-tui`", "`itako-tui` を起動すると作られます"),
        )
        return
    read_chart(root / places.ARCHIVE)
    for path in (root, found.path):
        _writable(path)
    yield Finding("ok", subject, tilde(found.path))
    yield from (Finding("fault", subject, warning) for warning in chart_warnings(found))
    for number, vanished in enumerate(vanished_entries(root), 1):
        yield Finding("note", subject, vanished_line(vanished), vanished_remedy(number))


def schedule(root: Path | None, settings: Settings, now: datetime) -> Iterator[Finding]:
    journal, cache = Journal(), ChartCache(root or Path.home(), settings)
    if root:
        journal = StateFile(journal_path(root), Journal).read()
        cache.refresh(now)
    timetable = Timetable(settings.schedule, cache.chart.absences.values())
    yield Finding("ok", tr("schedule", "予定"), coming(journal, timetable, now))


def state() -> Iterator[Finding]:
    subject, folder = tr("state", "状態"), make_private_folder(places.state_folder())
    _writable(folder)
    yield Finding("ok", subject, tilde(folder))
    for path in sorted(folder.rglob("*.damaged")):
        remedy = tr("we started that file afresh; delete this copy", "新しく作り直しました。このファイルは削除できます")
        yield Finding("note", subject, tr(f"{tilde(path)} was damaged", f"{tilde(path)} が壊れていました"), remedy)


def _writable(path: Path) -> None:
    with naming(path):
        check_writable(path)
