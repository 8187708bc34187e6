"""`itako-tui` with no command."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from tui.base import places
from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.invocation import Invocation
from tui.companion.root import make_root, remember_root


def need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Problem(
            tr(
                "the app needs a terminal; `itako-tui --help` lists the commands",
                "アプリには端末が必要です。コマンドの一覧は `itako-tui --help` で見られます",
            )
        )


def open_app(invocation: Invocation) -> None:
    need_terminal()
    invocation.settings_or_defaults()  # The app names what is wrong, and picks the file up once it is mended.
    root = invocation.known_root = invocation.known_root or _asked_root()
    with suppress(Problem):
        make_root(root)
    remember_root(root)
    show(invocation)


def show(invocation: Invocation) -> None:
    action = None
    with suppress(Problem):
        action = invocation.chart.next_action

    from tui.app.run import run

    run(invocation.root, invocation.settings, action)


def _asked_root() -> Path:
    import readline  # noqa: F401  For editing the line.

    usual = Path.home() / "itako"
    print(
        tr(
            f"Where shall I keep your {places.CHART}? It is private, so best outside any repository.",
            f"記録用の {places.CHART} をどこに置きますか？ 個人的な内容なので、リポジトリの外をおすすめします。",
        )
    )
    typed = input(tr(f"Folder (Enter for {tilde(usual)}): ", f"フォルダ（Enter で {tilde(usual)}）: ")).strip()
    return Path(os.path.abspath(os.path.expanduser(typed))) if typed else usual
