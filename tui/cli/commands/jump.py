"""`itako-tui jump`."""

import os
import sys

import click

from tui.agents import live
from tui.agents.refresh import refresh_some
from tui.agents.sessions import live_sessions
from tui.base import clock
from tui.base.problem import Problem
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import warn
from tui.companion.sessions.panes import jump_to_next, show_in_tmux


@click.command()
@pass_invocation
def command(invocation: Invocation) -> None:
    """Move tmux to the session that has waited longest; again for the next."""
    now, running = clock.now(), [status for status in live.statuses() if status.alive is not False]
    refresh_some(invocation.settings, now, running, seconds=0.2)
    # Under `run-shell`, tmux drops standard error and lays standard output over the pane.
    from_a_key = "TMUX" in os.environ and not sys.stderr.isatty()
    try:
        if not jump_to_next(live_sessions(invocation.scope, now, running)):
            warn(nobody := tr("no session needs you", "応答を待っているセッションはありません"))
            if from_a_key:
                show_in_tmux(nobody)
    except Problem:
        if from_a_key:
            show_in_tmux(
                tr("a session needs you, but not in this tmux", "応答待ちのセッションは、この tmux の外にあります")
            )
        raise
