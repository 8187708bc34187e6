"""Wrapped text of any length. Only the paragraphs in view are wrapped."""

from collections.abc import Iterator, Sequence
from itertools import islice

from textual.content import Content
from textual.widget import Widget

from tui.app.widgets.text import ACCENT, Paragraph, line
from tui.base.words import tr

_Place = tuple[int, int]
"""A paragraph, and a line within it."""


class Pager(Widget):
    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.paragraphs: Sequence[Paragraph] = ()
        self._top: _Place | None = (0, 0)
        """None while it follows the end."""
        self._chat = False

    def show(self, paragraphs: Sequence[Paragraph], top: int | None = 0, *, chat: bool = False) -> None:
        """From paragraph `top`, or with None at the end. A chat sits at the bottom, near the text box."""
        if paragraphs != self.paragraphs or chat != self._chat:
            self.paragraphs, self._chat = paragraphs, chat
            self._top = None if top is None else (top, 0)
            self.refresh()

    def steer(self, key: str) -> bool:
        page = max(1, self.size.height - 2)
        if key in ("home", "end"):
            self._top = (0, 0) if key == "home" else None
        elif by := {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page}.get(key):
            start = self._start()
            places = self._onward(start) if by > 0 else self._back(start)
            self._top = [start, *(place for place, _ in islice(places, abs(by) + (by > 0)))][-1]
            if self._top >= self._last_start():
                self._top = None
        else:
            return False
        self.refresh()
        return True

    def render(self) -> Content:
        start, height = self._start(), self.size.height
        lines = [text for _, text in islice(self._onward(start), height)]
        if self._chat and start > (0, 0) and height > 2:
            lines[0] = line((tr("… more above: PageUp", "… この上は PageUp で読めます"), ACCENT))
        return Content("\n").join([*[Content()] * (height - len(lines) if self._chat else 0), *lines])

    def _start(self) -> _Place:
        return min(self._top, self._last_start()) if self._top else self._last_start()

    def _last_start(self) -> _Place:
        end = len(self.paragraphs), 0
        return [end, *(place for place, _ in islice(self._back(end), self.size.height))][-1]

    def _onward(self, start: _Place) -> Iterator[tuple[_Place, Content]]:
        for index in range(start[0], len(self.paragraphs)):
            yield from (found for found in self._lines(index) if found[0] >= start)

    def _back(self, start: _Place) -> Iterator[tuple[_Place, Content]]:
        for index in range(min(start[0], len(self.paragraphs) - 1), -1, -1):
            yield from (found for found in reversed(self._lines(index)) if found[0] < start)

    def _lines(self, index: int) -> list[tuple[_Place, Content]]:
        return [((index, at), text) for at, text in enumerate(self.paragraphs[index].wrapped(self.size.width))]

    def on_mouse_scroll_down(self) -> None:
        self.steer("down")

    def on_mouse_scroll_up(self) -> None:
        self.steer("up")
