"""`itako-tui uninstall`."""

import click

from tui.agents.install.change import removal
from tui.base.words import tr
from tui.cli.commands.install import carry_out


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def command(yes: bool) -> None:
    """Take our hooks and skills out of Claude Code's user settings."""
    done = tr("Removed. The ledger and the logs are still there.", "登録を外しました。台帳とログは残っています。")
    carry_out(removal(), done, yes=yes)
