"""Saving a check-in as one change, taking that change back, and moving old history out."""

from datetime import datetime, timedelta
from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.base.problem import file_problem
from tui.base.words import tr
from tui.checkin.change import filed_memos, writings
from tui.checkin.state import CheckIn
from tui.companion.checkin.answered import with_answer_noted
from tui.records.chart import edits
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry
from tui.records.chart.layout import Part
from tui.records.chart.store import find_memos, history_before, open_chart
from tui.schedule.timetable import Timetable

KEPT_AT_A_SAVE = timedelta(days=30)
KEPT_ALWAYS = timedelta(days=7)
_QUICK_TO_READ = 40_000


class Saved(Struct, frozen=True):
    at: datetime
    action: Entry | None
    """The next action as the save left it."""
    inverse: tuple[ChartEdit, ...]
    memos: tuple[Entry, ...]
    read_back: tuple[tuple[str, str], ...]
    talks: tuple[Entry, ...] = ()


class ActionChanged(Exception):
    """The next action on disk is not the one that was read back. Nothing has been written."""

    def __init__(self, theirs: Entry | None) -> None:
        self.theirs = theirs


def is_overgrown(chart: Chart) -> bool:
    """Such a chart is trimmed just after a save, so that the user never waits for it."""
    return _is_long(chart, "history") or _is_long(chart, "findings")


def _is_long(chart: Chart, part: Part) -> bool:
    section = chart.sections.get(part)
    return section is not None and section.end - section.start > _QUICK_TO_READ


def save(root: Path, check_in: CheckIn, timetable: Timetable, now: datetime) -> tuple[Saved, Chart]:
    draft, inverse, memos, talks = check_in.draft, list[ChartEdit](), list[Entry](), list[Entry]()

    def change(chart: Chart) -> Chart:
        every = [writing.edit for writing in writings(check_in, chart) if writing.edit]
        wanted = [edit for edit in every if edit.part != "talks"]
        if draft.action is not None and chart.next_action != draft.theirs:
            if _is_written(chart, wanted):
                return chart
            raise ActionChanged(chart.next_action)
        shown = find_memos(chart, filed_memos(check_in))
        old = [] if is_overgrown(chart) else history_before(chart, now - KEPT_AT_A_SAVE)
        talks[:] = [edit.new for edit in every if edit.part == "talks" and edit.new]
        chart, lines = files.move_to_archive(chart, {"memos": list(shown.values()), "history": old}, talks)
        chart, inverse[:] = edits.apply(chart, wanted)
        inverse.extend(ChartEdit("memos", None, memo.entry, index, lines[memo]) for index, memo in shown.items())
        memos[:] = [memo.entry for memo in shown.values()]
        return chart if draft.action is None else with_answer_noted(chart, timetable, now)

    with open_chart(root) as files:
        chart = files.change(change)
    return Saved(now, chart.next_action, tuple(inverse), tuple(memos), check_in.question.details, tuple(talks)), chart


def _is_written(chart: Chart, wanted: list[ChartEdit]) -> bool:
    """After a crash between writing the chart and forgetting the answers, the same check-in is saved again.

    By then it may have a later time, so stamps are not compared.
    """

    def is_there(edit: ChartEdit) -> bool:
        if edit.part in ("next", "history"):
            top = next(chart.entries(edit.part), None)
            return (top and top.body) == (edit.new and edit.new.body)
        return edit.new is None or any(entry.body == edit.new.body for entry in chart.entries(edit.part))

    return any(edit.part in ("next", "history") for edit in wanted) and all(map(is_there, wanted))


def undo(root: Path, saved: Saved) -> None:
    """The chart first, so that a crash leaves a memo in both files and not in neither."""

    def change(chart: Chart) -> Chart:
        if any(edit.part == "next" for edit in saved.inverse) and chart.next_action != saved.action:
            raise file_problem(
                root / places.CHART,
                tr(
                    "the next action has changed since that save, so it stays; `itako-tui backups` has older versions",
                    "その後に次のアクションが変わったため、取り消せません。以前の版は `itako-tui backups` にあります",
                ),
            )
        return edits.apply(chart, saved.inverse)[0]

    def take_back(archive: Chart) -> Chart:
        archive = edits.remove_all(archive, find_memos(archive, saved.memos).values())[0]
        return edits.apply(archive, [ChartEdit("talks", talk, None) for talk in saved.talks])[0]

    with open_chart(root) as files:
        chart = files.change(change)
        if saved.memos or saved.talks:
            files.change_archive(chart, take_back)


def archive_history(root: Path, before: datetime) -> int:
    """Says how many entries it moved."""
    moved = 0

    def change(chart: Chart) -> Chart:
        nonlocal moved
        old = history_before(chart, before)
        # Findings stay in sight for as long as they slow nothing down.
        findings = history_before(chart, before, "findings") if _is_long(chart, "findings") else []
        moved = len(old) + len(findings)
        return files.move_to_archive(chart, {"history": old, "findings": findings})[0]

    with open_chart(root) as files:
        files.change(change)
    return moved
