"""Past actions and handled memos, under the candidates and conversation notes, which can be edited."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual.content import Content

from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.entries import EDITABLE, edit_entry, entry_page, remove_entry, write_entry
from tui.app.screens.tabs.tab import Page, Tab, TabActions
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import GOOD, MUTED, STRONG, fit, line
from tui.base import places
from tui.base.matching import matches
from tui.base.problem import Problem
from tui.base.words import tr
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, read_past
from tui.records.chart.layout import TITLES, Part


class History(Tab):
    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs)
        self._last_query: str | None = None

    def actions(self) -> TabActions:
        return {
            "add_entry": self._add_entry,
            "edit_entry": partial(edit_entry, self.dialogs),
            "remove_entry": partial(remove_entry, self.dialogs),
        }

    def paths(self, now: datetime) -> Iterable[Path]:
        return self.context.root / places.CHART, self.context.root / places.ARCHIVE

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        problems: list[str] = []

        def rows_of(name: str, titles: Mapping[Part, str]) -> list[Row]:
            try:
                chart = read_chart(self.context.root / name)
            except Problem as problem:
                problems.append(str(problem))
                return []
            return [row for part, title in titles.items() for row in _section(chart, part, query, title)]

        rows = rows_of(places.CHART, {part: str(TITLES[part]) for part in (*EDITABLE, "history")})
        # Only for a new list: without the archive, the one on the screen would lose its cursor.
        if rows and query != self._last_query:
            yield Page(rows)
        self._last_query = query
        older = rows_of(
            places.ARCHIVE, {"history": tr("Archive", "アーカイブ"), "memos": tr("Handled memos", "片付けたメモ")}
        )
        empty = tr("Nothing yet. Each check-in adds a line.", "まだありません。チェックインのたびに増えていきます。")
        yield Page([*rows, *older], nothing_matches() if query else empty, None, problems)

    def document(self, row: Row) -> Document:
        return entry_page(*row.data)

    async def open(self, row: Row) -> None:
        await (edit_entry(self.dialogs, row) if row.data[0] in EDITABLE else super().open(row))

    async def _add_entry(self, row: Row | None) -> None:
        names = [str(TITLES[part]) for part in EDITABLE]
        if (picked := await self.dialogs.ask(tr("Add to which?", "どちらに追加しますか？"), names)) is not None:
            await write_entry(self.dialogs, EDITABLE[picked], None)


def _section(chart: Chart, part: Part, query: str, title: str) -> list[Row]:
    found = [entry for entry in chart.entries(part) if not query or matches(query, f"{entry.head} {entry.body}")]
    rows = [
        Row(partial(_draw, part, entry), partial(_words, part, entry), data=(part, entry), key=(part, entry))
        for entry in found
    ]
    return [Row(line((title, STRONG)), selectable=False), *rows] if rows else []


def _words(part: Part, entry: Entry) -> str:
    return read_past(entry).action if part == "history" else entry.body


def _draw(part: Part, entry: Entry, width: int) -> Content:
    if part in EDITABLE:
        return line(entry.body)
    past = read_past(entry)
    at = past.reviewed_at
    stamp = "" if at is None else f"{at:%Y-%m-%d %H:%M}" if width > 80 else f"{at:%m-%d %H:%M}"
    when = fit(stamp, 17 if width > 80 else 12), MUTED
    if part == "memos":
        return line(when, entry.body)
    outcome = fit(
        str(OUTCOMES[past.outcome]) if past.outcome else "", max(cell_len(str(each)) for each in OUTCOMES.values())
    )
    return line(
        when,
        (outcome + " ", GOOD if past.outcome == "done" else MUTED),
        past.action,
        ("  " + past.account, MUTED),
    )


TAB = History
