"""Enter on a row of a side pane."""

from typing import TYPE_CHECKING

from tui.app.widgets.rows import Row
from tui.base.words import tr
from tui.records.chart.entries import Entry
from tui.records.cowork.request import Request

if TYPE_CHECKING:
    from tui.app.main import Itako


async def open_row(app: "Itako", row: Row) -> None:
    """A request or a hotspot opens in its browse tab, where its keys are."""
    from tui.app.screens.browse import Browse

    if isinstance(row.data, Entry):
        await app.host.read(row.data.head.rstrip(":：") or tr("Chart", "カルテ"), row.data.body, row=row)
    elif isinstance(row.data, Request):
        app.push_screen(Browse("cowork", row.data.title, opens=row.key))
    else:
        app.push_screen(Browse("ledger", row.data.path))
