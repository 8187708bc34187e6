"""`itako-tui install`."""

import sys
from contextlib import suppress

import click

from tui.agents.adapter import Adapter
from tui.agents.adapters import ADAPTERS, found_adapters
from tui.agents.program import Unsupported
from tui.agents.setups import Planned, installation
from tui.base import clock
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.output import say

agent_option = click.option("--agent", type=click.Choice(list(ADAPTERS)), help="Only this agent.")


def _agrees(question: str) -> bool:
    click.echo(f"{question} [y/N] ", nl=False)
    answer = sys.stdin.readline()
    if not answer:
        click.echo()
        raise Problem(
            tr("no answer, so nothing was changed; use --yes", "応答がないため変更していません。--yes で実行できます")
        )
    return answer.strip().lower() in ("y", "yes", "ｙ", "はい")


def carry_out(planned: Planned, done: str, *, yes: bool, dry_run: bool = False) -> None:
    """An agent that does not fit is only named, unless it was the only one. Any other refusal fails the command."""
    changes, refused = planned.changes, planned.refused
    lines = [
        tr(f"{label} is left alone: {problem}", f"{label} の設定は変更しません: {problem}")
        for label, problem in refused.items()
    ]
    if not planned.agents:
        raise Problem("\n".join(lines)) if len(lines) > 1 else next(iter(refused.values()))
    for line in (*(line for change in changes for line in change.describe()), *lines):
        say(line)
    is_done = all(change.is_empty for change in changes)
    if is_done:
        say(tr("Nothing to change.", "変更はありません。"))
    elif dry_run or not (yes or _agrees(tr("Make this change?", "この変更を行いますか?"))):
        say(tr("Nothing was changed.", "何も変更していません。"))
    else:
        for backup in (backup for change in changes for backup in change.apply(clock.now())):
            say(tr(f"Your settings as they were: {tilde(backup)}", f"変更前の設定: {tilde(backup)}"))
        say(done)
        is_done = True
    if is_done and (steps := [step for change in changes for step in change.left_to_do]):
        say(tr("Left for you to do:", "残りは次の操作をお願いします:"))
        say("\n".join(f"  {step}" for step in steps))
    if faults := [problem for problem in refused.values() if not isinstance(problem, Unsupported)]:
        raise faults[0]


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask. This also replaces a hand-made ledger hook.")
@click.option("--dry-run", is_flag=True, help="Only show the change.")
@agent_option
def command(yes: bool, dry_run: bool, agent: str | None) -> None:
    """Add our hooks and skills to the user settings of the coding agents on this machine."""
    adapters = [ADAPTERS[agent]] if agent else found_adapters()
    replaces = {adapter: _replaces(adapter, agreed=yes or dry_run) for adapter in adapters}
    planned = installation(adapters, replaces.__getitem__)
    names = tr(", ", "、").join(adapter.label for adapter in planned.agents)
    done = tr(
        f"Installed. It takes effect in new {names} sessions; `itako-tui doctor` tests it.",
        f"登録しました。新しい {names} のセッションから有効です。`itako-tui doctor` で確認できます。",
    )
    carry_out(planned, done, yes=yes, dry_run=dry_run)


def _replaces(adapter: Adapter, *, agreed: bool) -> bool:
    theirs = ""
    with suppress(Problem):  # Its installation is refused for the same cause.
        theirs = ", ".join(one_line(line, 100) for line in adapter.setup().rival_hooks())
    if theirs:
        say(
            tr(
                f"A hook of yours already writes the ledger: {theirs}\n"
                "Ours can replace it, and uninstall puts it back. If you keep it, ours records only Bash.",
                f"台帳に書くフックがすでにあります: {theirs}\n"
                "置き換えても uninstall で元に戻せます。残す場合、こちらは Bash での変更だけを記録します。",
            )
        )
        return agreed or _agrees(tr("Replace it?", "置き換えますか?"))
    return True
