"""What the top line and the three side panes say."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tui.app.widgets.bar import spread
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, GOOD, MUTED, NOTICE, STRONG, bar, fit, line, path_within
from tui.base.project import Project
from tui.base.words import count, short_day, span, tr
from tui.insight.action_phrases import look_over, read_result_of
from tui.records.chart.entries import Entry
from tui.records.chart.layout import Part

if TYPE_CHECKING:
    from tui.companion.checkin.view import Option
    from tui.records.cowork.request import Request
    from tui.records.ledger.hotspots import Hotspot

_MOST_ROWS = 100


class Placed(NamedTuple):
    part: Part
    entry: Entry
    is_archived: bool = False


class FromChart(NamedTuple):
    action: Entry | None
    waiting: Sequence[Entry] = ()
    memos: Sequence[Entry] = ()


def top_line(now: datetime, standing: tuple[str, str], end: Content, width: int) -> Content:
    """Where there is no room for all of it, the name goes first, and then the date."""
    name, day = line((tr("itako", "イタコ") + "  ", f"bold {ACCENT}")), line((f"{short_day(now.date())} ", MUTED))
    rest = line(f"{now:%H:%M}   ", standing)
    room = width - end.cell_length - bool(end)
    return spread(
        next((each for each in (name + day + rest, day + rest) if each.cell_length <= room), rest), end, width
    )


def progress(done: int, total: int, width: int) -> Content:
    label = line((tr("Reading agents' histories ", "エージェントの履歴を読み込み中 "), MUTED))
    return (
        label + bar(done, total, min(30, width - label.cell_length - 5)) + line((f" {done / (total or 1):.0%}", MUTED))
    )


def choice_rows(choices: "Sequence[Option]") -> list[Row]:
    return [
        Row(line((f"{number} ", ACCENT), choice.label, (_because(choice.reason), MUTED)), data=choice)
        for number, choice in enumerate(choices, 1)
    ]


def _because(reason: str) -> str:
    return tr(f" ({reason})", f"（{reason}）") if reason else ""


def action_rows(chart: FromChart) -> list[Row]:
    def row(part: Part, entry: Entry, lead: tuple[str, str]) -> Row:
        return Row(partial(_cut, line(lead, entry.body)), entry.body, data=Placed(part, entry), key=(part, entry))

    action, waiting, memos = chart
    rows = [row("waiting", each, _waiting_label()) for each in waiting[:_MOST_ROWS]]
    if memos:
        rows.append(Row(line((memo_count(memos), NOTICE)), selectable=False))
        rows += [row("memos", each, ("- ", MUTED)) for each in memos[:_MOST_ROWS]]
    if action:
        return [Row(line((action.body, STRONG)), action.body, data=Placed("next", action), key="next"), *rows]
    return rows and [Row(line((tr("No next action.", "次のアクションはありません。"), MUTED)), selectable=False), *rows]


def _waiting_label() -> tuple[str, str]:
    return tr("waiting: ", "待ち: "), MUTED


def _more(shown_in_part: Sequence[object]) -> Content:
    return line((f"+{len(shown_in_part) - 1}" if shown_in_part[1:] else "", MUTED))


def _cut(text: Content, width: int) -> Content:
    return text.truncate(width, ellipsis=True)


def memo_count(memos: Sequence[Entry]) -> str:
    return tr(count(len(memos), "unread memo"), f"未読メモ {len(memos)} 件")


def hotspot_rows(spots: "Sequence[Hotspot]") -> list[Row]:
    names = min(12, max((cell_len(spot.project.name) for spot in spots), default=0))

    def draw(spot: "Hotspot", width: int) -> Content:
        most = spots[0].count
        start = bar(spot.count, most, 8 if width > 40 else 4) + line(
            f" {spot.count:>{len(str(most))}} ", (fit(spot.project.name, names) + " ", MUTED)
        )
        return start + line(path_within(spot.path, width - start.cell_length))

    return [
        Row(partial(draw, spot), look_over(spot.path, spot.project.name), spot.project, spot, spot.key)
        for spot in spots
    ]


def request_rows(requests: "Sequence[tuple[Request, Project]]", now: datetime) -> list[Row]:
    states = [_state(request, now) for request, _ in requests]
    width = min(22, max(map(cell_len, states), default=0))
    return [
        Row(
            line(
                (fit(state, width) + "  ", NOTICE if request.overdue(now) else MUTED if request.is_open else GOOD),
                request.title,
                (f"  {project.name}", MUTED),
            ),
            request.title if request.is_open else read_result_of(request.title),
            project,
            request,
            (request.tree, request.id),
        )
        for (request, project), state in zip(requests, states, strict=True)
    ]


def _state(request: "Request", now: datetime) -> str:
    if request.overdue(now):
        return request.time_left(now)
    if not request.is_open:
        return request.label
    return f"{request.label} {request.time_left(now) or span(now - request.created)}"


def summary(chart: FromChart, spots: Sequence[Row], requests: Sequence[Row], width: int) -> Content:
    """The side panes as a line each. One with nothing to say takes no line."""
    action, waiting, memos = chart
    labels = tr("Next", "次"), tr("Hot", "編集"), tr("Cowork", "依頼")
    room = width - max(map(cell_len, labels)) - 1

    def brief(label: str, text: Content, more: Content) -> Content:
        cut = text.rstrip().truncate(max(4, room - more.cell_length - bool(more)), ellipsis=True)
        return line((fit(label, width - room), MUTED)) + spread(cut, more, room)

    next_action = line((action.body, STRONG) if action else (tr("none yet", "まだありません"), MUTED))
    memo_note = tr(count(len(memos), "memo"), f"メモ{len(memos)}件") if memos else ""
    lines = [brief(labels[0], next_action, line((memo_note, NOTICE)))]
    if waiting:
        lines.append(brief("", line(_waiting_label(), waiting[0].body), _more(waiting)))
    for label, rows in zip(labels[1:], (spots, requests), strict=True):
        if rows:
            first = rows[0].text if isinstance(rows[0].text, Content) else rows[0].text(room - 4)
            lines.append(brief(label, first, _more(rows)))
    return Content("\n").join(lines)
