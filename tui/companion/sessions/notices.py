"""When to tell the user that a session needs them. Each wait and each failure is told once, by one app."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from tui.base.settings import Settings
from tui.base.words import count, tr
from tui.companion.notices.once import first_time
from tui.companion.sessions.panes import list_panes, pane_of
from tui.records.sessions.session import Session

_WAITED = 10
_WAITED_IN_VIEW = 120
_STILL_IN_VIEW = 10
"""Seconds between looks at whether the user has left the pane."""


class Due(NamedTuple):
    sessions: list[Session]
    again_in: float | None
    """Seconds after which to ask again, if nothing changes before."""

    @property
    def headline(self) -> str:
        """For a desktop notice or a command, so it holds no text of the user's or of an agent's."""
        waiting = sum(session.state == "waiting" for session in self.sessions)
        failed = len(self.sessions) - waiting
        needs = f"{count(waiting, 'agent session')} {'needs' if waiting == 1 else 'need'} you"
        parts = (
            tr(needs, f"エージェント {waiting} 件が応答を待っています") if waiting else "",
            tr(f"{count(failed, 'agent session')} failed", f"エージェント {failed} 件が失敗しました") if failed else "",
        )
        return tr("; ", "。").join(filter(None, parts))


class Notices:
    def __init__(self) -> None:
        self._settled: set[str] = set()

    def due(self, sessions: Sequence[Session], settings: Settings, now: datetime) -> Due:
        """Give it the live sessions at each look. It may run tmux, so call it off the screen's thread."""
        needing = {_key(session): session for session in sessions if session.needs_user and settings.notify.agents}
        self._settled &= needing.keys()
        panes, due, waits = cache(list_panes), [], []
        for key, session in needing.items():
            if key in self._settled or not session.live:
                continue
            waited = now.timestamp() - session.live.since
            if session.state == "waiting" and 0 <= waited < _WAITED:
                waits.append(_WAITED - waited)
            elif waited < _WAITED_IN_VIEW and (pane := pane_of(session, panes())) and pane.is_in_view:
                waits.append(min(_STILL_IN_VIEW, _WAITED_IN_VIEW - waited))
            else:
                self._settled.add(key)
                due += [session] if first_time(key) else []
        return Due(due, min(waits, default=None))


def _key(session: Session) -> str:
    return f"agent:{session.agent}:{session.id}:{session.state}:{session.live and session.live.since}"
