from contextlib import suppress

import click

from tui.base import places
from tui.base.files import read_text
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, table, warn
from tui.companion.chart_warnings import vanished_line, vanished_remedy
from tui.records.chart.backups import Backup, list_backups
from tui.records.chart.chart import read_chart
from tui.records.chart.store import restore
from tui.records.chart.vanished import Vanished, let_go, put_back, vanished_entries


@click.group("backups", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List the kept versions of the chart, newest first, and name entries that an outside save dropped."""
    if context.invoked_subcommand is None:
        vanished = vanished_entries(context.obj.root)
        rows = [_row(number, backup) for number, backup in enumerate(list_backups(context.obj.root), 1)]
        table(("N", tr("kept", "保存日時"), tr("bytes", "バイト"), tr("next action", "次のアクション")), rows)
        if not rows:
            say(tr("No backups yet.", "バックアップはまだありません。"))
        for number, each in enumerate(vanished, 1):
            warn(vanished_line(each) + tr("; ", "。") + vanished_remedy(number))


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


def _vanished(invocation: Invocation, number: int | None) -> list[Vanished]:
    _ = invocation.chart  # One that cannot be read is named, and not taken to have lost nothing.
    vanished = vanished_entries(invocation.root)
    if chosen := vanished[number - 1 : number] if number else vanished:
        return chosen
    raise Problem(
        tr(
            "no such entry has vanished; `itako-tui backups` names those that have",
            "該当する項目はありません。消えた項目は `itako-tui backups` で確認できます",
        )
    )


@command.command("put-back")
@click.argument("number", metavar="[N]", type=click.IntRange(1), required=False)
@pass_invocation
def put_back_command(invocation: Invocation, number: int | None) -> None:
    """Put vanished entry N back into the chart, or all of them."""
    for each in _vanished(invocation, number):
        put_back(invocation.root, each)
        say(tr("Put back: ", "戻しました: ") + one_line(each.entry.body))


@command.command("let-go")
@click.argument("number", metavar="[N]", type=click.IntRange(1), required=False)
@pass_invocation
def let_go_command(invocation: Invocation, number: int | None) -> None:
    """Stop offering vanished entry N, or all of them."""
    for each in _vanished(invocation, number):
        let_go(invocation.root, each)
        say(tr("Let go: ", "戻さないことにしました: ") + one_line(each.entry.body))
