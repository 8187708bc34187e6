"""Our two themes. Every other Textual theme works too, since the stylesheet uses only theme variables."""

from functools import partial

from textual.theme import Theme

_theme = partial(Theme, success="#6fa37a", warning="#c9963f", error="#cc6b6b")
THEMES = (
    _theme("itako", primary="#9a8bd0", foreground="#dcd8e2", background="#1b1a21", surface="#25232d"),
    _theme("itako-light", primary="#6a57ad", foreground="#34303c", background="#f8f6f2", surface="#ece8e2", dark=False),
)
