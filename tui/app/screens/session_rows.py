"""How a session is worded in a list: on the board, in the day so far, and in the Sessions tab."""

import os
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from rich.cells import cell_len
from textual.content import Content

from tui.agents.adapters import ADAPTERS
from tui.app.widgets.bar import spread
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, BAD, FAINT, MUTED, NOTICE, STRONG, fit, line
from tui.base.plain import one_line
from tui.base.words import span, tr
from tui.insight.finished_sessions import result_of
from tui.records.sessions.session import STATES, Session

STATE_STYLES = {"waiting": f"bold {NOTICE}", "failed": f"bold {BAD}", "killed": BAD, "working": ACCENT}
_WIDEST_PROJECT, _WIDEST_BRANCH = 14, 24


def session_row(session: Session, text: "Content | partial[Content]", below: Sequence[Content] = ()) -> Row:
    return Row(text, one_line(session.task, 1000), session.project, session, session.key, below=below)


def task_of(session: Session, style: str = "") -> Content:
    agent = "" if session.agent == next(iter(ADAPTERS)) else f" ({session.agent})"
    return line((one_line(session.task), style), (agent, MUTED))


def latest_words(session: Session) -> str:
    """Its question, its error or its last message."""
    asked = (session.live and session.live.question) or session.error
    return one_line(asked or result_of(session, 400) or session.message, 400)


def age_of(session: Session, now: datetime) -> str:
    return span(now - datetime.fromtimestamp(session.live.since if session.live else session.last_at, now.tzinfo))


def project_width(sessions: Sequence[Session]) -> int:
    return min(_WIDEST_PROJECT, max((cell_len(session.project.name) for session in sessions), default=0))


def board_rows(sessions: Sequence[Session], now: datetime) -> list[Row]:
    states = max((cell_len(str(STATES[session.state])) for session in sessions), default=0)
    ages = max((cell_len(age_of(session, now)) for session in sessions), default=0)
    names = project_width(sessions)

    def draw(session: Session, width: int) -> Content:
        age = age_of(session, now)
        start = line(
            (fit(str(STATES[session.state]), states), STATE_STYLES.get(session.state, MUTED)),
            (f" {' ' * (ages - cell_len(age))}{age}  {fit(session.project.name, names)}  ", MUTED),
            task_of(session, STRONG if session.needs_user else ""),
        )
        branch = line((session.branch, FAINT)).truncate(min(_WIDEST_BRANCH, max(4, width // 5)), ellipsis=True)
        return spread(start.truncate(max(1, width - branch.cell_length - 2), ellipsis=True), branch, width)

    return [session_row(session, partial(draw, session), _below(session)) for session in sessions]


def _below(session: Session) -> list[Content]:
    lines = [line("  ", (words, "" if session.needs_user else MUTED))] if (words := latest_words(session)) else []
    if clashes := session.live.clashes if session.live else ():
        name, more = os.path.basename(clashes[0].file), f" +{len(clashes) - 1}" * (len(clashes) > 1)
        also = tr(f"also editing {name}{more}: ", f"{name}{more} を同時に編集中: ")
        lines.append(line("  ", (also, NOTICE), (clashes[0].task, MUTED)))
    return lines


def board_line(sessions: Sequence[Session], now: datetime, width: int) -> Content:
    """The first session, and how many more there are."""
    first, more = sessions[0], line((f"+{len(sessions) - 1}" if sessions[1:] else "", MUTED))
    text = line(
        (str(STATES[first.state]), STATE_STYLES.get(first.state, MUTED)),
        (f" {age_of(first, now)}  {first.project.name}  ", MUTED),
        task_of(first),
        (f"  {latest_words(first)}" if first.needs_user else "", MUTED),
    )
    return spread(text.truncate(max(1, width - more.cell_length - 1), ellipsis=True), more, width)


def needing(sessions: Sequence[Session]) -> str:
    if not (number := sum(session.needs_user for session in sessions)):
        return ""
    return tr(f"{number} {'needs' if number == 1 else 'need'} you", f"要対応 {number} 件")
