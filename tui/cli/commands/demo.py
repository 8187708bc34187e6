import os
import re
import tempfile
from pathlib import Path

import click

from tui.base import clock, words
from tui.cli.invocation import Invocation
from tui.cli.launch import need_terminal, show

# Any other variable may lead to the user's files. Not TMUX: a window opened there would have their real home.
_KEPT = re.compile(
    r"PATH|TZ|TMPDIR|LANG|LC_\w+|TERM\w*|COLORTERM|NO_COLOR|TEXTUAL_\w+|EDITOR|VISUAL|(WAYLAND_)?DISPLAY|SSH_CONNECTION"
    r"|(ANTHROPIC|OPENAI)_(API_KEY|AUTH_TOKEN|BASE_URL)|SSL_CERT_\w+|(?i:\w+_proxy)"
)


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
        for name in [name for name in os.environ if not _KEPT.fullmatch(name)]:
            del os.environ[name]
        os.environ["HOME"] = str(home)
        for kind in ("CONFIG", "STATE", "CACHE"):
            os.environ[f"XDG_{kind}_HOME"] = str(home / f".{kind.lower()}")
        change_setting("notify.desktop", False)
        root = fill(home, clock.now())
        os.chdir(root)
        show(Invocation(root))
