from datetime import timedelta

import click

from tui.base import clock
from tui.base.periods import parse_length
from tui.base.problem import Problem
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.companion.checkin.timekeeping import remind_later
from tui.schedule.journal import LATER


@click.command("later")
@click.argument("length", nargs=-1, metavar="[LENGTH]")
@pass_invocation
def command(invocation: Invocation, length: tuple[str, ...]) -> None:
    """Put the check-in off for LENGTH, such as 10m or 2h; 30 minutes by default."""
    wait = parse_length(" ".join(length)) if length else LATER
    if not timedelta() < wait <= timedelta(days=1):
        raise Problem(
            tr(
                "give a length from a minute to a day; for longer, use `itako-tui away`",
                "1分から1日までの長さを指定してください。それより長いときは `itako-tui away` を使います",
            )
        )
    say(remind_later(invocation.journal, wait, clock.now()))
