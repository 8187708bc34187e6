"""`itako-tui brief`"""

from pathlib import Path

import click

from tui.agents.briefing import briefing_in
from tui.base import clock
from tui.base.problem import naming
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say


@click.command()
@pass_invocation
def command(invocation: Invocation) -> None:
    """Print what a fresh agent session in this project should know."""
    with naming("."):
        folder = Path.cwd()
    if text := briefing_in(folder, invocation.settings, clock.now(), seconds=2):
        say(text)
