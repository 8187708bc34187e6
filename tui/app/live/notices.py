"""Reaching a user who is looking elsewhere."""

from importlib import import_module

from tui.app.contract import BellWanted, Context, ProblemsChanged
from tui.base import places
from tui.base.threads import off_loop


async def reach_user(context: Context, text: str) -> None:
    """`text` leaves the terminal, so it holds nothing of the user's or of an agent's."""
    if context.settings.notify.bell:
        context.post(BellWanted())
    await off_loop(lambda: import_module("tui.companion.notices.notify"))
    from tui.companion.notices.notify import notify

    context.post(ProblemsChanged("notify", await notify(context.settings, places.APP, text)))
