"""Wrapped text of any length. Only the blocks in view are wrapped."""

from collections.abc import Iterator, Sequence
from itertools import islice

from textual.content import Content
from textual.widget import Widget

from tui.app.widgets.text import ACCENT, Block, line
from tui.base.words import tr

_WHEEL = 3
_Place = tuple[int, int]
"""A block, and a line within it."""


class Pager(Widget):
    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.blocks: Sequence[Block] = ()
        self._top: _Place | None = (0, 0)
        """None while it follows the end."""
        self._chat = False

    def show(self, blocks: Sequence[Block], top: int | None = 0, *, chat: bool = False) -> None:
        """From block `top`, or with None at the end. A chat sits at the bottom, near the text box."""
        if blocks != self.blocks or chat != self._chat:
            self.blocks, self._chat = blocks, chat
            self._top = None if top is None else (top, 0)
            self.refresh()

    def steer(self, key: str) -> None:
        page = max(1, self.size.height - 2)
        if key in ("home", "end"):
            self._top = (0, 0) if key == "home" else None
            self.refresh()
        elif by := {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page}.get(key):
            self._scroll(by)

    def _scroll(self, by: int) -> None:
        start = self._start()
        places = self._onward(start) if by > 0 else self._back(start)
        top = [start, *(place for place, _ in islice(places, abs(by) + (by > 0)))][-1]
        self._top = None if top >= self._last_start() and (self._chat or top > (0, 0)) else top
        self.refresh()

    def render(self) -> Content:
        start, height = self._start(), self.size.height
        lines = [text for _, text in islice(self._onward(start), height)]
        if self._chat and start > (0, 0) and height > 2:
            lines[0] = line((tr("… more above: PageUp", "… この上は PageUp で読めます"), ACCENT))
        return Content("\n").join([*[Content()] * (height - len(lines) if self._chat else 0), *lines])

    def _start(self) -> _Place:
        return min(self._top, self._last_start()) if self._top else self._last_start()

    def _last_start(self) -> _Place:
        end = len(self.blocks), 0
        return [end, *(place for place, _ in islice(self._back(end), self.size.height))][-1]

    def _onward(self, start: _Place) -> Iterator[tuple[_Place, Content]]:
        for index in range(start[0], len(self.blocks)):
            yield from (found for found in self._lines(index) if found[0] >= start)

    def _back(self, start: _Place) -> Iterator[tuple[_Place, Content]]:
        for index in range(min(start[0], len(self.blocks) - 1), -1, -1):
            yield from (found for found in reversed(self._lines(index)) if found[0] < start)

    def _lines(self, index: int) -> list[tuple[_Place, Content]]:
        return [((index, at), text) for at, text in enumerate(self.blocks[index].wrapped(self.size.width))]

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL)
