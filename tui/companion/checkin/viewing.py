"""Making the view."""

import zlib
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from tui.base.plain import one_line
from tui.base.words import tr
from tui.checkin.state import CheckIn
from tui.companion.checkin.steps import Steps
from tui.companion.checkin.timekeeping import coming
from tui.companion.checkin.view import Conversation, Exchange, Option, Slot, View
from tui.records.chart.vanished import Vanished
from tui.schedule.journal import next_slot
from tui.voices.builtin import hint
from tui.voices.lines import greeting


class Asides(NamedTuple):
    """What this process knows of the check-in on the screen, and does not store."""

    notes: tuple[str, ...] = ()
    recalled: tuple[str, ...] = ()
    usage: str = ""


def view_of(steps: Steps, asides: Asides, vanished: tuple[Vanished, ...], now: datetime) -> View:
    cache, journal, current = steps.cache, steps.journal.read(), steps.current()
    chart, timetable = cache.chart, cache.timetable
    recent, away = islice(chart.history(), 30), timetable.away(now)
    conversation = _conversation(steps, current, asides) if current else None
    return View(
        now=now,
        language=cache.settings.language or chart.own_language,
        readable=not cache.chart_problem,
        action=chart.next_action,
        waiting=tuple(entry for entry in chart.entries("waiting") if entry.body),
        memos=chart.memos,
        slots=tuple(Slot(slot, journal.marks.get(slot)) for slot in timetable.slots_on(now.date())),
        is_asking=journal.waiting is not None,
        next_slot=next_slot(journal, timetable, now),
        coming=coming(journal, timetable, now),
        away_until=away and away.end,
        today=tuple(past for past in recent if past.reviewed_at and past.reviewed_at.date() == now.date())[::-1],
        conversation=conversation,
        problems=tuple(filter(None, (*cache.problems, str(steps.journal.problem or steps.open.problem or "")))),
        vanished=vanished,
    )


def question_id(check_in: CheckIn, shown: int) -> str:
    """Late offers, below the first `shown` choices, do not make it another question."""
    question = check_in.question
    asked = len(check_in.turns), question.text, question.details, [choice.label for choice in question.choices[:shown]]
    return f"{shown}-{zlib.crc32(ascii(asked).encode()):08x}"


def _conversation(steps: Steps, check_in: CheckIn, asides: Asides) -> Conversation:
    question, greets = check_in.question, not steps.open.read().aside
    waiting = [tr("Waiting: ", "待ち: ") + one_line(entry.body) for entry in steps.cache.chart.entries("waiting")]
    earlier = [Exchange("", text) for text in check_in.carried]
    return Conversation(
        at=check_in.at,
        greeting=greeting(steps.cache.persona, check_in.at.astimezone()) if greets else "",
        notes=(*(check_in.digest.lines if check_in.digest else ()), *(waiting if greets else ()), *asides.notes),
        memos=check_in.memos,
        earlier=(*earlier, *(Exchange(turn.question.text, turn.said) for turn in check_in.turns)),
        recalled=asides.recalled,
        question=question.text,
        details=question.details,
        options=tuple(Option(choice.label, choice.reason) for choice in question.choices),
        hint=hint(check_in),
        usage=asides.usage,
        id=question_id(check_in, len(question.choices)),
    )
