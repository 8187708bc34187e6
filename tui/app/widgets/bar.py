"""The single lines at the top and the foot of a screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.style import Style
from textual.widget import Widget

from tui.app.widgets.text import ACCENT, MUTED, line


class Bar(Widget):
    """One line, drawn for the width that it gets."""

    ALLOW_SELECT = False
    _draw: Callable[[int], Content] | None = None
    _drawn: Content | None = None

    @dataclass(eq=False, repr=False)
    class KeyClicked(Message):
        key: str

    @dataclass(eq=False, repr=False)
    class TabClicked(Message):
        tab: str

    def show(self, draw: Callable[[int], Content]) -> None:
        self._draw = draw
        if not (self.display and self._drawn is not None and draw(self.size.width).is_same(self._drawn)):
            self.refresh()

    def render(self) -> Content:
        self._drawn = self._draw(self.size.width) if self._draw else Content()
        return self._drawn

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.post_message(self.KeyClicked(key))
        elif tab := event.style.meta.get("tab"):
            self.post_message(self.TabClicked(tab))


class Heading(Widget):
    """A few lines, drawn for the width that they get. With none it takes no room."""

    _draw: Callable[[int], Content] | None = None

    def show(self, draw: Callable[[int], Content] | None) -> None:
        if draw or self._draw or self.display:
            self._draw, self.display = draw, draw is not None
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._draw(width).plain.count("\n") + 1 if self._draw else 0

    def render(self) -> Content:
        return self._draw(self.size.width) if self._draw else Content()


class Hint(NamedTuple):
    shown: str
    label: str
    key: str
    """What a click presses."""


def spread(left: Content, right: Content, width: int) -> Content:
    """The right part gives way when there is no room for both."""
    gap = width - left.cell_length - right.cell_length
    return left + " " * gap + right if gap > 0 else left


def key_hints(hints: Sequence[Hint], width: int) -> Content:
    """As many as fit. The last, which leads to the rest, always stays."""
    parts = [
        line((hint.shown, f"bold {ACCENT}"), " ", (hint.label, MUTED)).stylize(Style.from_meta({"key": hint.key}))
        for hint in hints
        if hint.shown
    ]
    while len(parts) > 1 and sum(part.cell_length + 2 for part in parts) - 2 > width:
        del parts[-2]
    return Content("  ").join(parts)


def tab_names(tabs: dict[str, str], current: str, width: int) -> Content:
    """Those before the current one give way until it fits."""

    def drawn(tab: str, pad: str) -> Content:
        look = (f" {tabs[tab]} ", f"bold reverse {ACCENT}") if tab == current else (pad + tabs[tab] + pad, MUTED)
        return line(look).stylize(Style.from_meta({"tab": tab}))

    names = list(tabs)
    if (roomy := Content(" ").join(drawn(tab, " ") for tab in names)).cell_length <= width:
        return roomy
    parts, at = [drawn(tab, "") for tab in names], names.index(current)
    while at and sum(part.cell_length + 1 for part in parts[: at + 1]) - 1 > width:
        parts, at = parts[1:], at - 1
    return Content(" ").join(parts)
