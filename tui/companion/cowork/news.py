"""Which requests have just ended or become overdue. Each is told once, however many apps are open."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from tui.base.words import tr
from tui.companion.notices.once import first_time
from tui.records.cowork.request import Request


class News:
    def __init__(self, opened: datetime) -> None:
        self._since = opened.replace(second=0, microsecond=0)  # Workers often give only the minute.
        self._seen_open: set[tuple[Path, str]] = set()
        self._noticed: set[str] = set()

    def among(self, requests: Iterable[Request], now: datetime) -> list[Request]:
        """What is new since the last call. Touches no file."""
        found = {}
        for request in requests:
            if request.is_open:
                self._seen_open.add((request.tree, request.id))
                new = request.overdue(now) and (request.deadline or now) >= self._since
            else:  # Having seen it open counts for more than the time that a worker claims.
                new = (request.tree, request.id) in self._seen_open or (request.ended or now) >= self._since
            if new:
                found[_event(request)] = request
        before, self._noticed = self._noticed, set(found)
        return [request for event, request in found.items() if event not in before]


def claim(request: Request) -> bool:
    """True for the first to ask, who is the one to tell the user."""
    return first_time(_event(request))


def headline(requests: Sequence[Request]) -> str:
    """It leaves the terminal, so it holds none of the user's words."""
    if len(requests) > 1:
        number, overdue = len(requests), {request.is_open for request in requests}
        if overdue == {False}:
            return tr(f"{number} cowork requests have ended", f"依頼が {number} 件終わりました")
        if overdue == {True}:
            return tr(f"{number} cowork requests are overdue", f"依頼が {number} 件、期限を過ぎました")
        return tr(f"{number} cowork requests have ended or are overdue", f"終了・期限切れの依頼が {number} 件あります")
    if requests[0].is_open:
        return tr("A cowork request is overdue", "依頼が期限を過ぎました")
    return tr("A cowork request has ended", "依頼が終わりました")


def _event(request: Request) -> str:
    """A request can be overdue again after a second wait, and fail again at a second run."""
    what = request.deadline if request.is_open else request.status + request.fields.get("failed_at", "")
    return f"request:{(str(request.tree), request.id)!a}:{what!a}"
