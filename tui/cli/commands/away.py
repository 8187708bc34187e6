import click

from tui.base import clock
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.companion.away import absences_ahead, come_back, go_away
from tui.companion.root import make_root


@click.command("away")
@click.argument("dates", nargs=-1, metavar="[[FROM] UNTIL]")
@click.option("--clear", is_flag=True, help="Remove every absence that is not over.")
@pass_invocation
def command(invocation: Invocation, dates: tuple[str, ...], clear: bool) -> None:
    """Hold no check-ins until UNTIL: 2026-08-16, Jan 8, fri, "tomorrow 15:00". A bare date counts whole.

    A range or a length will do too: 8/13-16, 3-5pm, next week, 3 days. With no dates, list the absences ahead.
    """
    now = clock.now()
    if dates and clear:
        raise click.UsageError(tr("give dates or --clear, not both", "日付と --clear はどちらか一方を指定してください"))
    if clear:
        say(come_back(invocation.chart.path.parent, now))
    elif dates:
        make_root(invocation.root)
        say(go_away(invocation.root, dates, now))
    else:
        say(
            "\n".join(absences_ahead(invocation.chart, now)) or tr("No absence is planned.", "不在の予定はありません。")
        )
