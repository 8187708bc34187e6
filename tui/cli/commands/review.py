"""`itako-tui review`"""

import click

from tui.base import clock
from tui.base.words import tr
from tui.cli.histories import with_histories
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, warn
from tui.insight.review import day_of, review, week_of
from tui.insight.review_share import shared_markdown
from tui.insight.review_text import markdown
from tui.records.scope import Scope


@click.command()
@click.argument("date", nargs=-1, metavar="[DATE]")
@click.option("--day", is_flag=True, help="That local day. This is the default.")
@click.option("--week", is_flag=True, help="The week around that day, Monday to Sunday.")
@click.option("--share", is_flag=True, help="Done, Next and Blocked, for a team. It holds no memo, note or prompt.")
@click.option("--project", default="", metavar="NAME|DIR", help="Only this project; `.` is the current one.")
@pass_invocation
def command(invocation: Invocation, date: tuple[str, ...], day: bool, week: bool, share: bool, project: str) -> None:
    """Print a report in Markdown on today, or on DATE."""
    if day and week:
        raise click.UsageError(tr("give --day or --week, not both", "--day と --week はどちらか一方を指定してください"))
    now = clock.now()
    period = (week_of if week else day_of)(clock.parse_day(" ".join(date), now.date()) if date else now.date())
    root, scope = invocation.root, Scope(invocation.settings, "team" if share else "user")
    report = with_histories(invocation.settings, lambda: review(root, period, now, scope, project))
    say((shared_markdown(report) if share else markdown(report)).rstrip())
    for problem in report.problems:
        warn(problem)
