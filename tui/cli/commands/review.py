"""`itako-tui review`"""

import click

from tui.base import clock
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, warn
from tui.insight.review import day_of, review, week_of
from tui.insight.review_text import markdown


@click.command()
@click.argument("date", default="today")
@click.option("--day", is_flag=True, help="That local day. This is the default.")
@click.option("--week", is_flag=True, help="The week around that day, Monday to Sunday.")
@pass_invocation
def command(invocation: Invocation, date: str, day: bool, week: bool) -> None:
    """Print a report in Markdown on today, or on DATE."""
    if day and week:
        raise click.UsageError(tr("give --day or --week, not both", "--day と --week はどちらか一方を指定してください"))
    now = clock.now()
    period = (week_of if week else day_of)(clock.parse_day(date, now.date()))
    report = review(invocation.root, period, now, invocation.scope)
    say(markdown(report).rstrip())
    for problem in report.problems:
        warn(problem)
