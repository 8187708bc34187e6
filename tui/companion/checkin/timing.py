"""Keeping the open check-ins in line with the clock, the journal and the chart."""

from datetime import datetime

from msgspec.structs import replace

from tui.base.clock import local
from tui.checkin.state import CheckIn
from tui.companion.checkin.answered import answered_at, newest_entry
from tui.companion.checkin.steps import Steps
from tui.schedule import journal as slots
from tui.schedule.journal import CLOCK_SLACK, Journal


def settle(steps: Steps, now: datetime) -> None:
    """Take in a clock that went back and a check-in on another machine, and close what has lapsed. Nothing arrives."""
    chart, kept = steps.cache.chart, steps.open.read()
    under_way = kept.check_in is not None and kept.check_in.touched

    def settled(old: Journal) -> Journal:
        journal = slots.answered(slots.rewound(old, now), answered_at(chart), newest_entry(chart), now)
        if not under_way:
            return slots.withdraw(journal, steps.cache.timetable, now)
        return slots.opened(journal, now) if journal.waiting and not journal.is_waiting(now) else journal

    journal = steps.journal.read()
    if settled(journal) != journal:
        journal = steps.journal.update(settled)
    if not (kept.told_until and kept.told_until <= now + CLOCK_SLACK):
        steps.keep(told_until=min(journal.saved_at or local(now.date()), now).replace(microsecond=0))


def arrive(steps: Steps, now: datetime) -> bool:
    """Says whether a slot or a reminder has just come."""
    before, timetable = steps.journal.read(), steps.cache.timetable
    if slots.arrive(before, timetable, now) == before:
        return False
    journal = steps.journal.update(lambda old: slots.arrive(old, timetable, now))
    return journal.waiting is not None and journal.waiting != before.waiting


def line_up(steps: Steps, now: datetime) -> None:
    """Begin the check-in that the journal waits for, or give the one under way its time."""
    kept, journal = steps.open.read(), steps.journal.read()
    check_in, waiting = kept.check_in, journal.waiting
    if aside := kept.aside:
        at = max(aside.at, waiting or aside.at)
        at = now if at.astimezone().date() < now.date() or at > now + CLOCK_SLACK else at
        if at != aside.at:
            steps.keep(aside=_retimed(steps, aside, at))
    if check_in and check_in.touched and waiting and waiting != check_in.at:
        if not (journal.skip and journal.skip.was_waiting and journal.skip.at >= check_in.at):
            steps.keep(check_in=_retimed(steps, check_in, waiting))
            return
        steps.keep(skipped=check_in.draft, check_in=(check_in := None))
    if check_in and check_in.touched:
        return
    if not waiting or steps.cache.chart_problem:
        steps.keep(check_in=None) if check_in else None
    elif not check_in or (check_in.at, check_in.draft.asked) != (waiting, steps.cache.chart.next_action):
        steps.keep(check_in=steps.begin(waiting))


def _retimed(steps: Steps, check_in: CheckIn, at: datetime) -> CheckIn:
    """The read-back is made again; any other question may be a model's, and stays."""
    retimed = replace(check_in, at=at, answered_at=None)
    return steps.asked(retimed) if retimed.question.details else retimed
