"""Reading, editing and removing an entry of the chart, from a row whose data is its part and the entry."""

from collections.abc import Awaitable

from tui.app.screens.dialogs import Dialogs
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.base.plain import shorten
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin.lists import put_entry
from tui.records.chart.entries import Entry
from tui.records.chart.layout import TITLES, Part

EDITABLE: tuple[Part, ...] = ("candidates", "notes")


def entry_page(part: Part, entry: Entry) -> Document:
    return Document(entry.head.rstrip(":：") or str(TITLES[part]), entry.body)


async def write_entry(dialogs: Dialogs, part: Part, entry: Entry | None) -> None:
    def save(text: str) -> Awaitable[None]:
        return off_loop(lambda: put_entry(dialogs.context.root, part, entry, text))

    await dialogs.write(str(TITLES[part]), save, entry.body if entry else "")


async def edit_entry(dialogs: Dialogs, row: Row | None) -> None:
    await write_entry(dialogs, *_editable(row))


async def remove_entry(dialogs: Dialogs, row: Row | None) -> None:
    part, entry = _editable(row)
    choices = tr("Remove it", "削除する"), tr("Keep it", "残す")
    if await dialogs.ask(shorten(entry.body, 500), choices, cursor=1) == 0:
        await off_loop(lambda: put_entry(dialogs.context.root, part, entry, ""))


def _editable(row: Row | None) -> tuple[Part, Entry]:
    if row is None or row.data[0] not in EDITABLE:
        raise Problem(tr("Move to a candidate or a note first.", "候補か注意の行を選んでください。"))
    return row.data[0], row.data[1]
