"""Sessions' tmux panes. An agent names its pane but not the server, and `%0` exists on every server."""

import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tui.base import places
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.state import KeptState
from tui.base.words import tr
from tui.records.sessions.process import lineage
from tui.records.sessions.session import Session

_LAYOUT = (
    "#{pane_id} #{pane_pid} #{session_attached} #{window_active} #{pane_active} #{window_zoomed_flag} "
    "#{session_name}:#{pane_title}"
)
"""tmux allows no colon in a session's name."""


class Pane(NamedTuple):
    id: str
    pid: int
    tmux_session: str
    is_attached: bool
    is_shown: bool
    """In its tmux session's present window, and not hidden behind a zoomed pane."""
    is_current: bool
    title: str = ""

    @property
    def is_in_view(self) -> bool:
        return self.is_attached and self.is_shown


def _tmux(*arguments: str) -> str | None:
    """On the server that we run in, or else the default one. None if it refuses, or there is none."""
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(["tmux", "-u", *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=2)
        return done.stdout.decode(errors="replace") if done.returncode == 0 else None
    return None


def list_panes() -> list[Pane]:
    """Those in view first: a window that is linked into two tmux sessions is listed twice."""
    panes = []
    for line in (_tmux("list-panes", "-a", "-F", _LAYOUT) or "").splitlines():
        with suppress(ValueError):
            name, pid, *flags, names = line.split(" ", 6)
            tmux_session, _, title = names.partition(":")
            attached, window, active, zoomed = (flag != "0" for flag in flags)
            is_shown = window and (active or not zoomed)
            panes.append(Pane(name, int(pid), tmux_session, attached, is_shown, window and active, title))
    return sorted(panes, key=lambda pane: (not pane.is_in_view, not pane.is_attached))


def pane_of(session: Session, panes: Sequence[Pane]) -> Pane | None:
    """The one that its process runs in. Only a process that is under no tmux that we can see is taken at its word."""
    if not session.live or not panes:
        return None
    if session.live.pane_title:
        titled = [pane for pane in panes if re.fullmatch(session.live.pane_title, pane.title)]
        return titled[0] if len({pane.id for pane in titled}) == 1 else None
    above = list(lineage(session.live.pid))
    pids = {process.pid for process, _ in above}
    if own := next((pane for pane in panes if pane.pid in pids), None):
        return own
    if any(name.startswith("tmux") for _, name in above):
        return None
    return next(
        (pane for pane in panes if (pane.id, pane.tmux_session) == (session.live.pane, session.live.tmux_session)), None
    )


def jump_to(session: Session) -> None:
    pane = pane_of(session, list_panes())
    if not pane:
        raise _out_of_reach(session)
    _select(pane)


def jump_to_next(sessions: Sequence[Session]) -> Session | None:
    """To the first of those that need the user or, when the user is at one of them, to the one after it."""
    needing, panes = [session for session in sessions if session.needs_user], list_panes()
    places_of = [(session, pane) for session in needing if (pane := pane_of(session, panes))]
    if not places_of:
        if needing:
            raise _out_of_reach(needing[0])
        return None
    last = KeptState(places.state_folder() / "last-jump.json", str)
    last_pane, anyone_looks = last.read(), any(pane.is_attached for pane in panes)
    here = [at for at, (_, pane) in enumerate(places_of) if pane.is_current and (pane.is_attached or not anyone_looks)]
    # With several clients or none, more than one pane is current: the last that we went to decides.
    current = next((at for at in here if places_of[at][1].id == last_pane), here[0] if here and anyone_looks else -1)
    session, pane = places_of[(current + 1) % len(places_of)]
    _select(pane)
    last.write(pane.id)
    return session


def show_in_tmux(fixed_words: str) -> None:
    """In its status line. Nobody else's text may go there, since tmux would expand it."""
    _tmux("display-message", f"itako-tui: {fixed_words}")


def _select(pane: Pane) -> None:
    if _tmux("select-window", "-t", pane.id, ";", "select-pane", "-t", pane.id) is None:
        raise Problem(tr(f"tmux: pane {pane.id} has gone", f"tmux: ペイン {pane.id} はもうありません"))
    _tmux("switch-client", "-t", pane.id)  # It fails where no client is attached, and then none is to be moved.


def _out_of_reach(session: Session) -> Problem:
    task, pane = one_line(session.task, 60), session.live.pane if session.live else ""
    if not session.live:
        cause = tr("it is not running", "実行中ではありません")
    elif pane:
        cause = tr(
            f"its pane {pane} has gone, or is on another tmux server",
            f"ペイン {pane} は閉じられたか、別の tmux サーバーにあります",
        )
    else:
        cause = tr("it is in no tmux pane that can be found", "tmux のペインが見つかりません")
    return Problem(f"{task}: {cause}")
