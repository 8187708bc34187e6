"""`itako-tui jump`."""

import click

from tui.agents import live
from tui.agents.refresh import refresh_some
from tui.agents.sessions import live_sessions
from tui.base import clock
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import warn
from tui.companion.sessions.panes import jump_to_next


@click.command()
@pass_invocation
def command(invocation: Invocation) -> None:
    """Move tmux to the session that has waited longest; again for the next."""
    now, running = clock.now(), [status for status in live.statuses() if status.alive is not False]
    refresh_some(invocation.settings, now, running, seconds=0.2)
    # Not on standard output, which `run-shell` would lay over the pane.
    if not jump_to_next(live_sessions(invocation.scope, now, running)):
        warn(tr("no session needs you", "応答を待っているセッションはありません"))
