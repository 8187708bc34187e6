"""What a browse tab is. It is no widget: it gives rows, and the screen shows them above the one text box."""

from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tui.app.screens.dialogs import Dialogs
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, RULE, line
from tui.records.front_matter import find_block

TabActions = dict[str, Callable[[Row | None], Awaitable[None]]]


class Page(NamedTuple):
    rows: Sequence[Row]
    empty: str = ""
    """Shown when there are no rows: how to fill the tab."""
    heading: Callable[[int], Content] | None = None
    """Stays above the rows. It is given the width, and may have up to four lines (join `line`s with a newline)."""
    problems: Sequence[str] = ()
    total: str = ""
    """What the rows add up to, or that more are coming."""


class Tab:
    """`tui/app/screens/tabs/NAME.py` has a subclass, which it also names `TAB`. One is made each time the screen opens.

    Its actions and `open` run on the UI thread, so they do file work through `off_loop`. A Problem that they raise is
    shown on the notice line, and the tab is loaded again after each.
    """

    is_slow_to_follow = False
    """Following a folder looks at each file in it. Where they are many, a first page is shown before that."""

    def __init__(self, dialogs: Dialogs) -> None:
        self.dialogs, self.context = dialogs, dialogs.context
        self.cursor_to: Hashable = None
        """Set it to the key of a row, and the next load moves the cursor there."""

    def actions(self) -> TabActions:
        """By name, each action in `tui/app/actions.py` that lists this tab."""
        return {}

    def paths(self, now: datetime) -> Iterable[Path]:
        """On a thread, before a load: the files and folders whose changes load the tab again."""
        return ()

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterable[Page]:
        """On a thread, one load at a time. `query` is the text in the box (`matching.matches` filters by it).

        Each page replaces the last, so a slow tab can yield its first rows early. Once `superseded()` is true,
        the query has changed and nothing more will be shown.
        """
        raise NotImplementedError

    def document(self, row: Row) -> Document:
        """On a thread: what Enter shows."""
        raise NotImplementedError

    def preview(self, row: Row) -> Document:
        """On a thread: what a wide screen shows beside the list."""
        return self.document(row)

    async def open(self, row: Row) -> None:
        await self.dialogs.read(lambda: self.document(row), row)


def titled(title: str, rows: list[Row]) -> list[Row]:
    def draw(width: int) -> Content:
        return line((title, f"bold {ACCENT}"), (" " + "─" * (width - cell_len(title) - 1), RULE))

    return [Row(draw, selectable=False), *rows] if rows else []


def without_front_matter(text: str) -> str:
    return text[block.body :] if (block := find_block(text)) else text
