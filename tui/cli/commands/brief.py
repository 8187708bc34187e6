"""`itako-tui brief`"""

from pathlib import Path

import click

from tui.base import clock
from tui.base.problem import naming
from tui.base.project import project_at
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.insight.briefing import briefing
from tui.records.ledger.read import Exclusion
from tui.records.sessions.evidence import LedgerDays


@click.command()
@pass_invocation
def command(invocation: Invocation) -> None:
    """Print what a fresh agent session in this project should know."""
    with naming("."):
        project = project_at(Path.cwd())
    if text := briefing(project, LedgerDays(Exclusion(invocation.settings.ledger.exclude), clock.now())):
        say(text)
