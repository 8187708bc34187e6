"""What the main pane says: the conversation, or between check-ins the day so far."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from rich.cells import cell_len
from textual.content import Content

from tui.app.actions import Keys
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, GOOD, MUTED, NOTICE, STRONG, Paragraph, fit, line, paragraphs
from tui.base.words import language, short_day, tr
from tui.companion.checkin.timekeeping import when
from tui.companion.checkin.view import Conversation, Option, View
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, Past
from tui.schedule.timetable import moment_of

_BLANK = Paragraph("")
_MOST_TURNS = 40


def memo_time(memo: Entry, view: View) -> str:
    if not (stamp := memo.stamp):
        return ""
    if stamp.precision.days:
        return short_day(stamp.at.date())
    at = when(stamp.at, view.now)
    return f"{at[:-5]}{stamp.at.hour}時" if stamp.precision.seconds > 60 and language() == "ja" else at


def conversation(view: View, check_in: Conversation, preview: str | None) -> list[Paragraph]:
    """`preview` is as much as a model has said of a question that is still coming."""
    found = paragraphs(check_in.greeting) if check_in.greeting else []
    found += [Paragraph(text, MUTED) for text in check_in.notes]
    for memo in check_in.memos:  # Last, since a small pane cuts from the top, and a save files them as read.
        found += paragraphs(
            memo.body, lead=line((f"{tr('Memo', 'メモ')} {memo_time(memo, view)}".strip() + ": ", NOTICE))
        )
    for turn in check_in.earlier[-_MOST_TURNS:]:
        if turn.question:
            found += [_BLANK, *paragraphs(turn.question, MUTED)]
        found += paragraphs(turn.said, MUTED, line(("> ", ACCENT)))
    found += [Paragraph(text, MUTED) for text in check_in.recalled]
    found += [_BLANK] if found else []
    return found + (list(_question(check_in)) if preview is None else paragraphs(preview + " …"))


def _question(check_in: Conversation) -> Iterator[Paragraph]:
    yield from paragraphs(check_in.question, STRONG)
    width = max((cell_len(label) for label, _ in check_in.details), default=0)
    for label, text in check_in.details:
        yield from paragraphs(text, lead=line((fit(label, width) + "  ", MUTED)))


def choice_rows(choices: Sequence[Option]) -> list[Row]:
    return [
        Row(line((f"{number} ", ACCENT), choice.label, (_because(choice.reason), MUTED)), data=choice)
        for number, choice in enumerate(choices, 1)
    ]


def _because(reason: str) -> str:
    return tr(f" ({reason})", f"（{reason}）") if reason else ""


def the_day(view: View, keys: Keys, offer: str) -> list[Paragraph]:
    if not view.readable:
        return paragraphs(
            tr(
                "The chart cannot be read; see below. I will pick it up once it is mended.",
                "カルテを読めません。下の内容を直していただければ、そのまま再開します。",
            )
        )
    found = [Paragraph(view.coming, STRONG)]
    if view.away_until:
        until = when(view.away_until, view.now)
        found.append(Paragraph(tr(f"Away until {until}.", f"{until} まで不在です。"), MUTED))
    found.append(_BLANK)
    events = [(past.reviewed_at, _reviewed(past)) for past in view.today if past.reviewed_at]
    for slot, mark in ((each.at, each.mark) for each in view.slots):
        if mark == "skipped":
            events.append((slot, line((tr("skipped", "スキップ"), MUTED))))
        elif mark is None and view.next_slot and moment_of(slot) >= view.next_slot:
            events.append((slot, line((tr("check-in", "チェックイン"), MUTED))))
    found += [Paragraph(text, lead=line((f"{at:%H:%M}  ", MUTED))) for at, text in sorted(events, key=itemgetter(0))]
    talk = keys.of("talk") or tr("the palette", "パレット")
    hint = tr(
        f"Type whatever is on your mind, or use {talk} to check in now.",
        f"思いついたことはそのまま入力できます。{talk} で今すぐチェックインします。",
    )
    return [
        *found,
        *([_BLANK] if events else []),
        Paragraph(hint, MUTED),
        *([_BLANK, Paragraph(offer)] if offer else []),
    ]


def _reviewed(past: Past) -> Content:
    outcome = f"  {OUTCOMES[past.outcome]}" if past.outcome else ""
    return line(past.action[:200], (outcome, GOOD if past.outcome == "done" else MUTED))
