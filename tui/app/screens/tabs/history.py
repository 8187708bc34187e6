"""The chart and its archive as one list. What is still in use comes first, and can be edited."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from rich.cells import cell_len
from textual.content import Content

from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.entries import edit_entry, entry_page, is_editable, remove_entry, write_entry
from tui.app.screens.panes import Placed
from tui.app.screens.tabs.tab import Page, Tab, TabActions, titled
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import GOOD, MUTED, fit, line
from tui.base import places
from tui.base.matching import matches
from tui.base.problem import Problem
from tui.base.words import tr
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.history import OUTCOMES, read_past
from tui.records.chart.layout import TITLES, Part

MOST_OF_A_SECTION = 1000
_ADDABLE: tuple[Part, ...] = ("candidates", "notes")
_IN_THE_CHART: tuple[Part, ...] = ("memos", "waiting", *_ADDABLE, "findings", "history")


class History(Tab):
    _last_query: str | None = None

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
            is_archive = name == places.ARCHIVE
            return [row for part, title in titles.items() for row in _section(chart, part, query, title, is_archive)]

        rows = rows_of(places.CHART, {part: str(TITLES[part]) for part in _IN_THE_CHART})
        # Only for a new list: without the archive, the one on the screen would lose its cursor.
        if rows and query != self._last_query:
            yield Page(rows)
        self._last_query = query
        older = rows_of(
            places.ARCHIVE,
            {
                "talks": str(TITLES["talks"]),
                "history": tr("Archive", "アーカイブ"),
                "findings": tr("Older findings", "以前の発見と判断"),
                "memos": tr("Handled memos", "読み終えたメモ"),
            },
        )
        empty = tr("Nothing yet. Each check-in adds a line.", "まだありません。チェックインのたびに増えていきます。")
        yield Page([*rows, *older], nothing_matches() if query else empty, None, problems)

    def document(self, row: Row) -> Document:
        return entry_page(row.data)

    async def open(self, row: Row) -> None:
        await (edit_entry(self.dialogs, row) if is_editable(row.data) else super().open(row))

    async def _add_entry(self, row: Row | None) -> None:
        names = [str(TITLES[part]) for part in _ADDABLE]
        if (picked := await self.dialogs.ask(tr("Add to which?", "どちらに追加しますか？"), names)) is not None:
            await write_entry(self.dialogs, _ADDABLE[picked], None)


def _section(chart: Chart, part: Part, query: str, title: str, is_archive: bool) -> list[Row]:
    """The title counts as a word of each entry, so typing it shows that section alone."""
    found = (each for each in chart.entries(part) if not query or matches(query, f"{title} {each.head} {each.body}"))
    entries = [Placed(part, entry, is_archive) for entry in islice(found, MOST_OF_A_SECTION + 1)]
    rows = [Row(partial(_draw, each), partial(_words, each), data=each, key=each) for each in entries]
    if len(rows) > MOST_OF_A_SECTION:
        more = tr("… type a word or a date for older ones", "… これより前は、語や日付を入力すると出ます")
        rows[-1] = Row(line((more, MUTED)), selectable=False)
    return titled(title, rows)


def _words(placed: Placed) -> str:
    return read_past(placed.entry).action if placed.part == "history" else placed.entry.body


def _draw(placed: Placed, width: int) -> Content:
    if placed.part in _ADDABLE:
        return line(placed.entry.body)
    past = read_past(placed.entry)
    at = past.reviewed_at
    stamp = "" if at is None else f"{at:%Y-%m-%d %H:%M}" if width > 80 else f"{at:%m-%d %H:%M}"
    when = fit(stamp, 18 if width > 80 else 12), MUTED
    if placed.part != "history":
        return line(when, placed.entry.body)
    outcome = fit(
        str(OUTCOMES[past.outcome]) if past.outcome else "", max(cell_len(str(each)) for each in OUTCOMES.values())
    )
    return line(
        when, (outcome + " ", GOOD if past.outcome == "done" else MUTED), past.action, ("  " + past.account, MUTED)
    )


TAB = History
