"""`itako-tui brief`"""

import click

from tui.base import clock
from tui.base.project import current_project
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.insight.briefing import briefing
from tui.records.sessions.evidence import LedgerDays


@click.command()
@pass_invocation
def command(invocation: Invocation) -> None:
    """Print what a fresh agent session in this project should know."""
    project = current_project()
    if text := briefing(project, LedgerDays(invocation.scope, clock.now())):
        say(text)
