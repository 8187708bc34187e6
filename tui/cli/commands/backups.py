from contextlib import suppress

import click

from tui.base import places
from tui.base.files import read_text
from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, table
from tui.records.chart.backups import Backup, list_backups
from tui.records.chart.chart import read_chart
from tui.records.chart.store import restore


@click.group("backups", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List the last 50 versions of the chart, newest first."""
    if context.invoked_subcommand is None:
        rows = [_row(number, backup) for number, backup in enumerate(list_backups(context.obj.root), 1)]
        table(("N", tr("kept", "保存日時"), tr("bytes", "バイト"), tr("next action", "次のアクション")), rows)
        if not rows:
            say(tr("No backups yet.", "バックアップはまだありません。"))


def _row(number: int, backup: Backup) -> tuple[str, ...]:
    action = None
    with suppress(Problem):
        action = read_chart(backup.path).next_action
    return (
        str(number),
        f"{backup.at:%Y-%m-%d %H:%M:%S}",
        str(backup.path.stat().st_size),
        action.body[:60] if action else "",
    )


def _numbered(invocation: Invocation, number: int) -> Backup:
    backups = list_backups(invocation.root)
    if number > len(backups):
        raise Problem(
            tr(
                f"there is no backup {number}; `itako-tui backups` lists them",
                f"バックアップ {number} はありません。`itako-tui backups` で確認できます",
            )
        )
    return backups[number - 1]


@command.command()
@click.argument("number", metavar="N", type=click.IntRange(1))
@pass_invocation
def show(invocation: Invocation, number: int) -> None:
    """Print version N."""
    say(read_text(_numbered(invocation, number).path).removesuffix("\n"))


@command.command("restore")
@click.argument("number", metavar="N", type=click.IntRange(1))
@pass_invocation
def restore_command(invocation: Invocation, number: int) -> None:
    """Put version N back. The chart as it is now becomes a backup first."""
    backup, chart = _numbered(invocation, number), tilde(invocation.root / places.CHART)
    restore(invocation.root, backup)
    at = f"{backup.at:%Y-%m-%d %H:%M:%S}"
    say(tr(f"Restored {chart} as of {at}", f"{chart} を {at} の状態に戻しました"))
