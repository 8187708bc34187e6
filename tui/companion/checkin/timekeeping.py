"""Skipping and postponing. Each returns the line to show, for a key and a command alike."""

from datetime import datetime, timedelta

from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.base.words import short_day, tr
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
