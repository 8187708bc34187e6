"""What the main pane says: the conversation, or between check-ins the day so far."""

from collections.abc import Sequence
from operator import itemgetter

from textual.content import Content

from tui.app.actions import Keys
from tui.app.widgets.text import ACCENT, GOOD, MUTED, NOTICE, STRONG, Paragraph, labelled, line, paragraphs
from tui.base.words import language, short_day, tr
from tui.companion.chart_warnings import vanished_line
from tui.companion.checkin.timekeeping import when
from tui.companion.checkin.view import Conversation, View
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, Past
from tui.schedule.timetable import moment_of

_BLANK = Paragraph("")
_MOST_TURNS = 40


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


def the_day(view: View, keys: Keys, offers: Sequence[str]) -> list[Paragraph]:
    if not view.readable:
        return paragraphs(
            tr(
                "The chart cannot be read; see below. I will pick it up once it is mended.",
                "カルテを読めません。下の内容を直していただければ、そのまま再開します。",
            )
        )
    found = list[Paragraph]()
    if view.away_until:
        until = when(view.away_until, view.now)
        found += [Paragraph(tr(f"Away until {until}.", f"{until} まで不在です。")), _BLANK]
    found.append(Paragraph(tr("Today", "今日"), STRONG))
    events = [(past.reviewed_at, _reviewed(past)) for past in view.today if past.reviewed_at]
    for slot, mark in ((each.at, each.mark) for each in view.slots):
        if mark == "skipped":
            events.append((slot, line((tr("skipped", "スキップ"), MUTED))))
        elif mark is None and view.next_slot and moment_of(slot) >= view.next_slot:
            events.append((slot, line((tr("check-in", "チェックイン"), MUTED))))
    found += [Paragraph(text, lead=line((f"{at:%H:%M}  ", MUTED))) for at, text in sorted(events, key=itemgetter(0))]
    talk = keys.hint("talk")
    hint = tr(
        f"Type whatever is on your mind, or use {talk} to check in now.",
        f"思いついたことはそのまま入力できます。{talk} で今すぐチェックインします。",
    )
    return [
        *found,
        *([_BLANK] if events else []),
        Paragraph(hint, MUTED),
        *(each for offer in offers for each in (_BLANK, *paragraphs(offer))),
    ]


def _reviewed(past: Past) -> Content:
    outcome = f"  {OUTCOMES[past.outcome]}" if past.outcome else ""
    return line(past.action[:200], (outcome, GOOD if past.outcome == "done" else MUTED))
