"""Which time a digest covers, so that each edit, commit and session is told exactly once."""

from datetime import datetime, timedelta

from tui.base.clock import local
from tui.checkin.state import CheckIn
from tui.companion.checkin.open_check_ins import OpenCheckIns

_FURTHEST = timedelta(days=14)
_SECOND = timedelta(seconds=1)


def digest_window(kept: OpenCheckIns, now: datetime) -> tuple[datetime, datetime]:
    """The ledger and git keep whole seconds, so only a whole second can end one digest and start the next.

    Until the user answers, the second that is still running is shown too.
    """
    since, whole = max(now - _FURTHEST, kept.told_until or local(now.date())).astimezone(), now.replace(microsecond=0)
    if (check_in := kept.check_in) and check_in.answered_at:
        return since, max(whole, check_in.digest.until) if check_in.digest else whole
    return since, whole if whole == now else whole + _SECOND


def is_final(check_in: CheckIn | None) -> bool:
    """Once its digest reaches the first answer. What came later could be out of sight, and is left for the next."""
    if not (check_in and check_in.answered_at and check_in.digest):
        return False
    return check_in.digest.until > check_in.answered_at - _SECOND
