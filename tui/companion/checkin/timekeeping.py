"""Skipping, postponing and being away. Each returns the line to show, for a key and a command alike."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from tui.base.clock import parse_when
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.base.words import short_day, tr
from tui.records.chart.absences import Absence, absence_between, write_absence
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.store import edit_chart
from tui.schedule import journal as slots
from tui.schedule.journal import Journal, Skip
from tui.schedule.timetable import Timetable


def when(moment: datetime, now: datetime) -> str:
    """`16:00`, with the day unless it is today."""
    moment = moment.astimezone() if moment.tzinfo else moment
    return f"{moment:%H:%M}" if moment.date() == now.date() else f"{short_day(moment.date())} {moment:%H:%M}"


def coming(journal: Journal, timetable: Timetable, now: datetime) -> str:
    if slot := slots.next_slot(journal, timetable, now):
        return tr(f"Next check-in: {when(slot, now)}.", f"次回は {when(slot, now)} です。")
    return tr("No check-in is scheduled.", "チェックインの予定はありません。")


def skip(file: StateFile[Journal], timetable: Timetable, now: datetime) -> str:
    again = slots.standing_skip(file.read(), now)
    journal = file.update(lambda old: slots.skipped(old, timetable, now))
    said = ""
    if journal.skip:
        name = _name(journal.skip, now)
        said = tr(f"Skipped {name}. ", f"{name}をスキップしました。")
        if again:
            said = tr(f"Already skipped {name}. ", f"{name}はスキップ済みです。")
    return said + coming(journal, timetable, now)


def undo_skip(file: StateFile[Journal], now: datetime) -> str:
    if not (last := slots.undoable_skip(file.read(), now)):
        raise Problem(tr("there is no skip to undo", "取り消せるスキップはありません"))
    file.update(lambda old: slots.unskipped(old, now))
    return tr(f"Brought back {_name(last, now)}.", f"{_name(last, now)}のスキップを取り消しました。")


def _name(skip: Skip, now: datetime) -> str:
    if skip.slot is None:
        return tr("this check-in", "今回のチェックイン")
    return tr(f"the {when(skip.slot, now)} check-in", f"{when(skip.slot, now)} のチェックイン")


def remind_later(file: StateFile[Journal], length: timedelta, now: datetime) -> str:
    file.update(lambda old: slots.postponed(old, length, now))
    at = when(now + length, now)
    return tr(f"I will come back at {at}.", f"{at} にもう一度お知らせします。")


def split_dates(typed: str) -> list[str]:
    return re.split(r"\s*(?:[~〜～]|から|\sto\s|\s-\s)\s*", typed.strip().removesuffix("まで"), maxsplit=1)


def go_away(root: Path, dates: Sequence[str], now: datetime) -> str:
    """`dates` is the last day, or the first and the last."""
    first = parse_when(dates[0], now.date(), ahead=True) if len(dates) > 1 else now
    absence = absence_between(
        first, parse_when(dates[-1], first.date() if isinstance(first, datetime) else first, ahead=True)
    )
    if absence.end <= max(absence.start, now.replace(tzinfo=None)):
        raise Problem(
            tr(
                "that absence ends before it starts, or is over already; check the dates",
                "終わりが始まりより前か、すでに過ぎています。日付を確認してください",
            )
        )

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
