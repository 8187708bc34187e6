"""`itako-tui uninstall`."""

from contextlib import suppress
from pathlib import Path

import click

from tui.agents.adapters import ADAPTERS, found_adapters
from tui.agents.setups import removal
from tui.base.files import read_text
from tui.base.problem import Problem, tilde
from tui.base.project import current_project, remembered_projects
from tui.base.words import tr
from tui.cli.commands.install import agent_option, carry_out
from tui.cli.output import say


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@agent_option
def command(yes: bool, agent: str | None) -> None:
    """Take our hooks and skills out of the coding agents' user settings."""
    done = tr("Removed. The ledger and the logs are still there.", "登録を外しました。台帳とログは残っています。")
    carry_out(removal([ADAPTERS[agent]] if agent else found_adapters()), done, yes=yes)
    if files := _with_our_lines():
        say(
            tr(
                "These files still tell agents to run `itako-tui plan`. They are yours, so remove those lines by hand:",
                "次のファイルには `itako-tui plan` を使うよう指示する行が残っています。不要なら手で削除してください:",
            )
        )
        say("\n".join(f"  {tilde(file)}" for file in files))


def _with_our_lines() -> list[Path]:
    trees, found = dict.fromkeys(project.tree for project in (current_project(), *remembered_projects())), []
    for path in (tree / name for tree in trees for name in ("CLAUDE.md", "AGENTS.md")):
        with suppress(Problem):
            found += [path] if "itako-tui plan" in read_text(path) else []
    return found
