"""`itako-tui install`."""

import sys

import click

from tui.agents.install.change import Change, installation, read_settings
from tui.agents.install.wiring import hand_made
from tui.base import clock
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.output import say


def _agrees(question: str) -> bool:
    click.echo(f"{question} [y/N] ", nl=False)
    answer = sys.stdin.readline()
    if not answer:
        click.echo()
        raise Problem(
            tr("no answer, so nothing was changed; use --yes", "応答がないため変更していません。--yes で実行できます")
        )
    return answer.strip().lower() in ("y", "yes", "ｙ", "はい")


def carry_out(change: Change, done: str, *, yes: bool, dry_run: bool = False) -> None:
    for line in change.describe():
        say(line)
    if change.is_empty:
        say(tr("Nothing to change.", "変更はありません。"))
    elif dry_run or not (yes or _agrees(tr("Make this change?", "この変更を行いますか?"))):
        say(tr("Nothing was changed.", "何も変更していません。"))
    else:
        if backup := change.apply(clock.now()):
            say(tr(f"Your settings as they were: {tilde(backup)}", f"変更前の設定: {tilde(backup)}"))
        say(done)


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask. This also replaces a hand-made ledger hook.")
@click.option("--dry-run", is_flag=True, help="Only show the change.")
def command(yes: bool, dry_run: bool) -> None:
    """Add our hooks and skills to Claude Code's user settings."""
    replace = True
    if theirs := ", ".join(one_line(line, 100) for line in hand_made(read_settings()[1])):
        say(
            tr(
                f"A hook of yours already writes the ledger: {theirs}\n"
                "Ours can replace it, and uninstall puts it back. If you keep it, ours records only Bash.",
                f"台帳に書くフックがすでにあります: {theirs}\n"
                "置き換えても uninstall で元に戻せます。残す場合、こちらは Bash での変更だけを記録します。",
            )
        )
        replace = yes or dry_run or _agrees(tr("Replace it?", "置き換えますか?"))
    done = tr(
        "Installed. It takes effect in new Claude Code sessions; `itako-tui doctor` tests it.",
        "登録しました。新しい Claude Code のセッションから有効です。`itako-tui doctor` で確認できます。",
    )
    carry_out(installation(replace=replace), done, yes=yes, dry_run=dry_run)
