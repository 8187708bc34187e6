import os
import tempfile
from pathlib import Path

import click

from tui.base import clock, words
from tui.cli.invocation import Invocation
from tui.cli.launch import need_terminal, show


@click.command("demo")
@click.option("--language", type=click.Choice(["en", "ja"]), help="Instead of your own.")
def command(language: words.Language | None) -> None:
    """Try the app on a made-up week in a temporary folder. Nothing of yours is read or written."""
    from tui.base.settings import change_setting
    from tui.companion.demo import fill

    need_terminal()
    words.speak(language or words.language())
    with tempfile.TemporaryDirectory(prefix="itako-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        for name in ("CLAUDE_LEDGER_DIR", "CLAUDE_CONFIG_DIR", "ITAKO_ROOT"):
            os.environ.pop(name, None)
        os.environ["HOME"] = str(home)
        for kind in ("CONFIG", "STATE", "CACHE"):
            os.environ[f"XDG_{kind}_HOME"] = str(home / f".{kind.lower()}")
        change_setting("notify.desktop", False)
        root = fill(home, clock.now())
        os.chdir(root)
        show(Invocation(root))
