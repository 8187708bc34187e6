import click

from tui.base import clock
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.companion.checkin.timekeeping import remind_later


@click.command("later")
@pass_invocation
def command(invocation: Invocation) -> None:
    """Put the check-in off for 30 minutes."""
    say(remind_later(invocation.journal, clock.now()))
