"""Past actions and handled memos, under the candidates and conversation notes, which can be edited."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path

from textual.content import Content

from tui.app.host import Host
from tui.app.screens.dialogs import nothing_matches
from tui.app.screens.tabs.tab import Page, Tab
from tui.app.widgets.rows import Row
from tui.app.widgets.text import GOOD, MUTED, STRONG, fit, line
from tui.base import places
from tui.base.matching import matches
from tui.base.problem import Problem
from tui.base.words import tr
from tui.companion.checkin.lists import put_entry
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, read_past
from tui.records.chart.layout import TITLES, Part

_EDITABLE: tuple[Part, ...] = ("candidates", "notes")


class History(Tab):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._last_query: str | None = None

    def paths(self, now: datetime) -> Iterable[Path]:
        return self.host.root / places.CHART, self.host.root / places.ARCHIVE

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        problems: list[str] = []

        def rows_of(name: str, titles: Mapping[Part, str]) -> list[Row]:
            try:
                chart = read_chart(self.host.root / name)
            except Problem as problem:
                problems.append(str(problem))
                return []
            return [row for part, title in titles.items() for row in _section(chart, part, query, title)]

        rows = rows_of(places.CHART, {part: str(TITLES[part]) for part in (*_EDITABLE, "history")})
        # Only for a new list: without the archive, the one on the screen would lose its cursor.
        if rows and query != self._last_query:
            yield Page(rows)
        self._last_query = query
        older = rows_of(
            places.ARCHIVE, {"history": tr("Archive", "アーカイブ"), "memos": tr("Handled memos", "片付けたメモ")}
        )
        empty = tr("Nothing yet. Each check-in adds a line.", "まだありません。チェックインのたびに増えていきます。")
        yield Page([*rows, *older], nothing_matches() if query else empty, None, problems)

    async def open(self, row: Row) -> None:
        part, entry = row.data
        if part in _EDITABLE:
            await self.do_edit_entry(row)
        else:
            await self.host.read(entry.head.rstrip(":：") or str(TITLES[part]), entry.body, row=row)

    async def do_add_entry(self, row: Row | None) -> None:
        names = [str(TITLES[part]) for part in _EDITABLE]
        if (picked := await self.host.ask(tr("Add to which?", "どちらに追加しますか？"), names)) is not None:
            await self.host.write(names[picked], partial(put_entry, self.host.root, _EDITABLE[picked], None))

    async def do_edit_entry(self, row: Row | None) -> None:
        part, entry = _editable(row)
        await self.host.write(str(TITLES[part]), partial(put_entry, self.host.root, part, entry), entry.body)

    async def do_remove_entry(self, row: Row | None) -> None:
        part, entry = _editable(row)
        choices = tr("Remove it", "削除する"), tr("Keep it", "残す")
        if await self.host.ask(entry.body[:500], choices, cursor=1) == 0:
            await self.host.work(lambda: put_entry(self.host.root, part, entry, ""))


def _editable(row: Row | None) -> tuple[Part, Entry]:
    if row is None or row.data[0] not in _EDITABLE:
        raise Problem(tr("Move to a candidate or a note first.", "候補か注意の行を選んでください。"))
    return row.data[0], row.data[1]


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
    if part in _EDITABLE:
        return line(entry.body)
    past = read_past(entry)
    at = past.reviewed_at
    stamp = "" if at is None else f"{at:%Y-%m-%d %H:%M}" if width > 80 else f"{at:%m-%d %H:%M}"
    when = fit(stamp, 17 if width > 80 else 12), MUTED
    if part == "memos":
        return line(when, entry.body)
    outcome = fit(str(OUTCOMES[past.outcome]) if past.outcome else "", int(tr("11", "6")))
    return line(
        when,
        (outcome + " ", GOOD if past.outcome == "done" else MUTED),
        past.action,
        ("  " + past.account, MUTED),
    )


TAB = History
