"""A list with a cursor. Only the rows in view are drawn, so its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from textual import events
from textual.content import Content
from textual.geometry import Offset, Size
from textual.message import Message
from textual.widget import Widget

from tui.app.widgets.text import ACCENT, MUTED, Paragraph, line, paragraphs
from tui.base.project import Project

_MOST_LINES = 3
_MOST_COMPARED = 30


class Row(NamedTuple):
    text: Content | Callable[[int], Content]
    """Made with `lines.line`. A function is given the width, and is called only while the row is in view."""
    words: str | Callable[[], str] = ""
    """What it says as a next action or a memo."""
    project: Project | None = None
    """Where those words are from, so that no model sees them without leave."""
    data: Any = None
    key: Hashable = None
    """Keeps the cursor on this row when the list is loaded again."""
    selectable: bool = True
    below: Sequence[Content] = ()
    """Further lines, each cut to the width."""

    def said(self) -> str:
        return self.words if isinstance(self.words, str) else self.words()


class Rows(Widget):
    """It never has the focus, which stays in the text box: its screen moves the cursor."""

    ALLOW_SELECT = False

    @dataclass(eq=False, repr=False)
    class Clicked(Message):
        rows: "Rows"

    @dataclass(eq=False, repr=False)
    class Opened(Message):
        """By a double click on the row under the cursor."""

        rows: "Rows"

    class Moved(Message):
        pass

    def __init__(self, *, wrap: int = 0, whole: bool = False, id: str | None = None, classes: str = "") -> None:
        """`wrap` is how far a row's further lines hang. Without it, a row is cut to one line.

        `whole` shows every line of each row, with those below it, however many there are.
        """
        super().__init__(id=id, classes=classes)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self._wrap, self._whole, self._is_uneven = wrap, whole, bool(wrap) or whole
        self._crowded = False
        """Then only the row under the cursor wraps, so that all stay in view."""
        self._top = 0
        self._empty = ""
        self._in_view: list[int] = []

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows and self.rows[self.cursor].selectable else None

    def show(self, rows: Sequence[Row], empty: str = "", *, from_top: bool = False) -> None:
        key = self.row.key if self.row and not from_top else None
        if not (from_top and self.cursor) and empty == self._empty and self._looks_the_same(rows):
            self.rows = rows
            return
        grown = self._heights(rows) != self._heights(self.rows) or bool(self._wrap) or empty != self._empty
        self.rows, self._empty = rows, empty
        if from_top:
            self.cursor = self._top = 0
        elif key is not None:
            self.cursor = next((index for index, row in enumerate(rows) if row.key == key), self.cursor)
        self.move(0)
        self.refresh(layout=grown)

    def _looks_the_same(self, rows: Sequence[Row]) -> bool:
        """Drawing a few rows to compare them costs less than painting them."""

        def lines(row: Row) -> list[Content]:
            return [self._text_of(row, self.size.width), *row.below]

        if not (self.size and len(rows) <= _MOST_COMPARED and self._heights(rows) == self._heights(self.rows)):
            return False
        pairs = zip(rows, self.rows, strict=True)
        return all(new.key == old.key and all(map(Content.is_same, lines(new), lines(old))) for new, old in pairs)

    def _heights(self, rows: Sequence[Row]) -> object:
        return [len(row.below) for row in rows] if self._whole else len(rows)

    def _text_of(self, row: Row, width: int) -> Content:
        return row.text if isinstance(row.text, Content) else row.text(self._room(width))

    def _room(self, width: int) -> int:
        return max(4, width - 2 * self._marks)

    def move(self, by: int) -> None:
        wanted = max(0, min(len(self.rows) - 1, self.cursor + by))
        onward, back = range(wanted, len(self.rows)), range(min(wanted, len(self.rows) - 1), -1, -1)
        searches = (back, onward) if by < 0 else (onward, back)
        self.cursor = next((index for order in searches for index in order if self.rows[index].selectable), 0)
        self._top = min(self._top, max(0, wanted))
        self.refresh(layout=self._crowded)
        if by:
            self.post_message(self.Moved())

    def move_to(self, key: Hashable) -> bool:
        index = next((index for index, row in enumerate(self.rows if key else ()) if row.key == key), None)
        if index is not None:
            self.move(index - self.cursor)
        return index is not None

    def steer(self, key: str) -> bool:
        page = max(1, self.size.height - 1)
        if by := {"up": -1, "down": 1, "pageup": -page, "pagedown": page}.get(key):
            self.move(by)
        return bool(by)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if not self.rows:
            return len(self._hint(width))
        heights = [len(self._wrapped(index, width)) for index in range(min(len(self.rows), viewport.height))]
        self._crowded = not self._whole and sum(heights) > viewport.height // 3
        return len(heights) + len(self._wrapped(self.cursor, width)) - 1 if self._crowded else sum(heights)

    def render(self) -> Content:
        width, height = self.size
        if not (self.rows and height):
            self._in_view = []
            return Content("\n").join(self._hint(width))
        active = self.has_class("active")
        self._top = self._first_in_view(width, height) if active else min(self._top, len(self.rows) - 1)
        drawn, self._in_view = list[Content](), []
        for index in range(self._top, min(len(self.rows), self._top + height)):
            drawn += (lines := self._marked(index, width))
            self._in_view += [index] * len(lines)
        if active and (len(drawn) > height or self._in_view[-1:] != [len(self.rows) - 1]):
            more = line((f" +{max(1, len(self.rows) - 1 - self._in_view[height - 1])}", MUTED))
            drawn[height - 1] = drawn[height - 1].truncate(max(1, width - len(more)), ellipsis=True, pad=True) + more
        return Content("\n").join(drawn[:height])

    def _marked(self, index: int, width: int) -> list[Content]:
        chosen, lines = self.has_class("active") and index == self.cursor and self.rows[index].selectable, []
        for at, text in enumerate(self._lines(index, width)):
            mark = line(("> " if chosen and not at else "  ", ACCENT)) if self._marks else Content()
            text = (mark + text).truncate(width, ellipsis=True, pad=chosen)
            lines.append(text.stylize_before("on $primary 22%") if chosen else text)
        return lines

    def _index_at(self, offset: Offset) -> int | None:
        return self._in_view[offset.y] if offset.y < len(self._in_view) else None

    @property
    def _marks(self) -> bool:
        return self.has_class("active") or not self.has_class("side")

    def _first_in_view(self, width: int, height: int) -> int:
        """As little scrolling as shows the cursor, and no empty space below the last row."""
        first, used = self.cursor, len(self._lines(self.cursor, width))
        while first > 0 and (used := used + len(self._lines(first - 1, width))) <= height:
            first -= 1
        return max(first, min(self._top, self.cursor, len(self.rows) - (1 if self._is_uneven else height)))

    def _lines(self, index: int, width: int) -> list[Content]:
        return self._wrapped(index, width, only_one=self._crowded and index != self.cursor)

    def _wrapped(self, index: int, width: int, *, only_one: bool = False) -> list[Content]:
        room, text = self._room(width), self._text_of(self.rows[index], width)
        if only_one or not self._wrap or text.cell_length <= room:
            return [text, *self.rows[index].below]
        hang = self._wrap if self._wrap > 1 else 0
        if self._whole:
            return Paragraph(text[hang:], lead=text[:hang]).wrapped(room)
        lines = Paragraph(text[hang : room * (_MOST_LINES + 1)], lead=text[:hang]).wrapped(room)
        return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], lines[_MOST_LINES - 1] + "……"]

    def _hint(self, width: int) -> list[Content]:
        return [each for part in paragraphs(self._empty, MUTED) for each in part.wrapped(width)] if self._empty else []

    def on_click(self, event: events.Click) -> None:
        """One click highlights, and never answers."""
        offset, before = event.get_content_offset(self), self.cursor
        index = None if offset is None else self._index_at(offset)
        if index is not None and index < len(self.rows):
            self.move(index - self.cursor)
        self.post_message(self.Clicked(self))
        if event.chain == 2 and index == before and self.row:
            self.post_message(self.Opened(self))

    def on_mouse_scroll_down(self) -> None:
        self._wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._wheel(-1)

    def _wheel(self, by: int) -> None:
        if self.has_class("active"):
            self.move(by)
        elif by < 0 or self._in_view[: self.size.height][-1:] != [len(self.rows) - 1]:
            self._top = max(0, self._top + by)
            self.refresh()
