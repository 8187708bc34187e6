"""Our two themes. Every other Textual theme works too, since the stylesheet uses only theme variables."""

from functools import partial

from textual.theme import BUILTIN_THEMES, Theme

from tui.base import places
from tui.base.problem import file_problem
from tui.base.words import tr

_theme = partial(Theme, success="#6fa37a", warning="#c9963f", error="#cc6b6b")
THEMES = (
    _theme("itako", primary="#9a8bd0", foreground="#dcd8e2", background="#1b1a21", surface="#25232d"),
    _theme("itako-light", primary="#6a57ad", foreground="#34303c", background="#f8f6f2", surface="#ece8e2", dark=False),
)


def known_theme(name: str) -> str:
    if name in BUILTIN_THEMES or any(theme.name == name for theme in THEMES):
        return name
    cause = tr("no such theme; the palette lists them", "そのテーマはありません。パレットから選べます")
    raise file_problem(places.settings_file(), f"`theme`: {cause}")
