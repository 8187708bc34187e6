"""What a browse tab is. It is no widget: it gives rows, and the screen shows them above the one text box."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from tui.app.host import Host
from tui.app.widgets.rows import Row


class Page(NamedTuple):
    rows: Sequence[Row]
    empty: str = ""
    """Shown when there are no rows: how to fill the tab."""
    heading: Callable[[int], Content] | None = None
    """Stays above the rows. It is given the width, and may have up to four lines (join `line`s with a newline)."""
    problems: Sequence[str] = ()


class Tab:
    """`tui/app/screens/tabs/NAME.py` has a subclass, which it also names `TAB`. One is made each time the screen opens.

    Each action in `tui/app/actions.py` that lists the tab is a method `async def do_ACTION(self, row: Row | None)`.
    Those methods and `open` run on the UI thread, so they do file work through `host.work`. A Problem that they
    raise is shown on the notice line, and the tab is loaded again after each.
    """

    def __init__(self, host: Host) -> None:
        self.host = host
        self.cursor_to: Hashable = None
        """Set it to the key of a row, and the next load moves the cursor there."""

    def paths(self, now: datetime) -> Iterable[Path]:
        """On a thread, before a load: the files and folders whose changes load the tab again."""
        return ()

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterable[Page]:
        """On a thread, one load at a time. `query` is the text in the box (`dialogs.matches` filters by it).

        Each page replaces the last, so a slow tab can yield its first rows early. Once `superseded()` is true,
        the query has changed and nothing more will be shown.
        """
        raise NotImplementedError

    async def open(self, row: Row) -> None:
        """Enter on a row."""
        raise NotImplementedError
