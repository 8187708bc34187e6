import click

from tui.base import clock, places
from tui.base.problem import tilde
from tui.base.words import count, tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.companion.checkin.saving import KEPT_ALWAYS, archive_history


@click.command("archive")
@pass_invocation
def command(invocation: Invocation) -> None:
    """Move all history but the last seven days to chart-archive.md."""
    archive = tilde(invocation.root / places.ARCHIVE)
    if invocation.chart.text and (
        moved := archive_history(invocation.root, clock.local(clock.now().date() - KEPT_ALWAYS))
    ):
        say(tr(f"Moved {count(moved, 'entry', 'entries')} to {archive}", f"{moved}件を {archive} に移しました"))
    else:
        say(tr("No history is older than seven days.", "7日より前の履歴はありません。"))
