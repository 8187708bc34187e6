"""The single lines at the top and the foot of a screen."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget

from tui.app.widgets.text import ACCENT, MUTED, line


class Bar(Widget):
    """One line, drawn for the width that it gets."""

    ALLOW_SELECT = False
    _draw: Callable[[int], Content] | None = None
    _drawn: Content | None = None

    def show(self, draw: Callable[[int], Content]) -> None:
        self._draw = draw
        if not (self._drawn is not None and draw(self.size.width).is_same(self._drawn)):
            self.refresh()

    def render(self) -> Content:
        self._drawn = self._draw(self.size.width) if self._draw else Content()
        return self._drawn


def spread(left: Content, right: Content, width: int) -> Content:
    """The right part gives way when there is no room for both."""
    gap = width - left.cell_length - right.cell_length
    return left + " " * gap + right if gap > 0 else left


def key_hints(hints: Sequence[tuple[str, str]], width: int) -> Content:
    """As many as fit. The last, which leads to the rest, always stays."""
    parts = [line((key, ACCENT), " ", (label, MUTED)) for key, label in hints if key]
    while len(parts) > 1 and sum(part.cell_length + 2 for part in parts) - 2 > width:
        del parts[-2]
    return Content("  ").join(parts)
