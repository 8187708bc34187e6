"""What the main pane says: the conversation, or between check-ins the day so far."""

from collections.abc import Sequence
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tui.app.actions import Keys
from tui.app.screens.session_rows import latest_words, task_of
from tui.app.widgets.text import (
    ACCENT,
    GOOD,
    MUTED,
    NOTICE,
    STRONG,
    Block,
    OneLine,
    Paragraph,
    fit,
    labelled,
    line,
    paragraphs,
)
from tui.base.words import language, short_day, tr
from tui.companion.chart_warnings import vanished_line
from tui.companion.checkin.timekeeping import when
from tui.companion.checkin.view import Conversation, View
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, Past
from tui.records.sessions.session import Session
from tui.schedule.timetable import moment_of

_BLANK = Paragraph("")
_MOST_TURNS, _MOST_SESSIONS = 40, 100
_WIDEST_KIND = 12


def stamp_of(memo: Entry, view: View) -> str:
    if not (stamp := memo.stamp):
        return ""
    if stamp.precision.days:
        return short_day(stamp.at.date())
    at = when(stamp.at, view.now)
    return f"{at[:-5]}{stamp.at.hour}時" if stamp.precision.seconds > 60 and language() == "ja" else at


def standing(view: View) -> tuple[str, str]:
    """For the top line: its words and their style."""
    if view.is_asking:
        return tr("Checking in", "チェックイン中"), NOTICE
    if view.conversation or not view.readable:
        return "", ""
    if not view.next_slot:
        return tr("No check-in is scheduled", "チェックインの予定なし"), MUTED
    at = when(view.next_slot, view.now)
    return tr(f"Next check-in: {at}", f"次回は {at}"), MUTED


def vanished(view: View, keys: Keys) -> list[str]:
    if not view.vanished:
        return []
    more, key = len(view.vanished) - 1, keys.hint("put_back")
    others = tr(f", and {more} more", f"（ほか {more} 件）") if more else ""
    return [vanished_line(view.vanished[0]) + others + tr(f"; {key} puts it back", f"。{key} で戻せます")]


def conversation(view: View, check_in: Conversation, preview: str | None) -> list[Paragraph]:
    """`preview` is as much as a model has said of a question that is still coming."""
    found = paragraphs(check_in.greeting) if check_in.greeting else []
    found += [Paragraph(text, MUTED) for text in check_in.notes]
    for memo in check_in.memos:  # Last, since a small pane cuts from the top, and a save files them as read.
        found += paragraphs(
            memo.body, lead=line((f"{tr('Memo', 'メモ')} {stamp_of(memo, view)}".strip() + ": ", NOTICE))
        )
    for turn in check_in.earlier[-_MOST_TURNS:]:
        if turn.question:
            found += [_BLANK, *paragraphs(turn.question, MUTED)]
        found += paragraphs(turn.said, MUTED, line(("> ", ACCENT)))
    found += [Paragraph(text, MUTED) for text in check_in.recalled]
    found += [_BLANK] if found else []
    if preview is not None:
        return found + paragraphs(preview + " …")
    return found + paragraphs(check_in.question, STRONG) + labelled(check_in.details)


def the_day(view: View, finished: Sequence[Session], offers: Sequence[str], *, titled: bool) -> list[Block]:
    """The newest first. `titled` is for a pane that is named after something else."""
    if not view.readable:
        mend = tr(
            "The chart cannot be read; see below. I will pick it up once it is mended.",
            "カルテを読めません。下の内容を直していただければ、そのまま再開します。",
        )
        return [*paragraphs(mend)]
    found: list[Block] = []
    if until := view.away_until and when(view.away_until, view.now):
        found += [Paragraph(tr(f"Away until {until}.", f"{until} まで不在です。")), _BLANK]
    found += [Paragraph(offer, MUTED, line((tr("Tip  ", "ヒント "), ACCENT))) for offer in offers]
    found += [_BLANK] * bool(offers) + [Paragraph(tr("Today", "今日"), f"bold {ACCENT}")] * titled
    events = [_reviewed(past.reviewed_at, past) for past in view.today if past.reviewed_at]
    events += [_Event(slot.at, tr("skipped", "スキップ")) for slot in view.slots if slot.mark == "skipped"]
    events += map(_finished, finished[:_MOST_SESSIONS])
    kinds = min(_WIDEST_KIND, max((cell_len(event.kind) for event in events), default=0))
    for at, kind, style, text in sorted(events, key=itemgetter(0))[::-1]:
        found.append(OneLine(line((f"{at:%H:%M}  ", MUTED), (fit(kind, kinds) + "  ", style), text)))
    found += [Paragraph(tr("Nothing yet.", "まだ何もありません。"), MUTED)] * (not events)
    ahead = [
        slot.at for slot in view.slots if not slot.mark and view.next_slot and moment_of(slot.at) >= view.next_slot
    ]
    if times := tr(", ", "、").join(f"{at:%H:%M}" for at in ahead):
        found += [_BLANK, Paragraph(tr(f"Check-ins to come: {times}", f"このあとのチェックイン: {times}"), MUTED)]
    return found


class _Event(NamedTuple):
    at: datetime
    kind: str
    style: str = MUTED
    text: Content = Content()


def _reviewed(at: datetime, past: Past) -> _Event:
    text = line((past.action[:200], STRONG), (f"  {past.account}", MUTED))
    return _Event(
        at, str(OUTCOMES[past.outcome]) if past.outcome else "", GOOD if past.outcome == "done" else MUTED, text
    )


def _finished(session: Session) -> _Event:
    text = line(task_of(session), (f"  {latest_words(session)}", MUTED))
    return _Event(datetime.fromtimestamp(session.last_at), session.project.name, MUTED, text)
