import click

from tui.base import clock
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.companion.checkin.timekeeping import skip, undo_skip


@click.command("skip")
@click.option("--undo", is_flag=True, help="Bring the skipped check-in back.")
@pass_invocation
def command(invocation: Invocation, undo: bool) -> None:
    """Skip the waiting check-in, or else the next one."""
    now = clock.now()
    say(undo_skip(invocation.journal, now) if undo else skip(invocation.journal, invocation.timetable, now))
