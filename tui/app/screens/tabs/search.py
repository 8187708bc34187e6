"""Search as you type. Enter opens the file at the hit."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from textual.content import Content

from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.tabs.tab import Page, Tab, TabActions
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, MUTED, fit, line
from tui.base import places
from tui.base.matching import around, spans, terms_of
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.words import count, tr
from tui.insight.search import SOURCES, Hit, line_of, search, text_of
from tui.records.plan.outline import unbulleted

MOST_HITS = 1000
_FIRST_SCREEN = 40
_BETWEEN_PAGES = 0.1
_LEAD = re.compile(r"^(?:\[[ xX]\]|#+\s|→)\s*")


class Search(Tab):
    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs)
        self._last_query = ""

    def actions(self) -> TabActions:
        return {"editor": self._editor}

    def paths(self, now: datetime) -> Iterable[Path]:
        return self.context.root / places.CHART, self.context.root / places.ARCHIVE

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        terms, rows, problems = terms_of(query), list[Row](), list[Problem]()
        # A part of the list that is on the screen already would pull the cursor up to its end.
        is_new, self._last_query = query != self._last_query, query
        if not terms:
            yield Page((), tr(
                "Type to search the chart, its archive, plans, cowork results, logs, commits and sessions.",
                "入力すると、カルテ・アーカイブ・計画・依頼の結果・ログ・コミット・セッションを検索します。",
            ))  # fmt: skip
            return

        def page(state: str, empty: str = "") -> Page:
            return Page(rows[:MOST_HITS], empty, None, [str(each) for each in problems], state)

        searching, due = tr("Searching…", "検索中…"), 0.0
        hits = search(self.context.root, query, now, self.context.scope, report=problems.append, cancelled=superseded)
        for hit in islice(hits, MOST_HITS + 1):
            rows.append(
                Row(partial(_draw, hit, terms), partial(_words, hit), hit.project, hit, (hit.path, hit.number, hit.id))
            )
            if is_new and (time.monotonic() > due or len(rows) == _FIRST_SCREEN):
                yield page(searching)
                due = time.monotonic() + _BETWEEN_PAGES
        if len(rows) > MOST_HITS:
            yield page(tr(f"The first {MOST_HITS:,} lines; add a word", f"最初の {MOST_HITS:,} 件。語を足すと絞れます"))
        else:
            yield page(tr(count(len(rows), "line"), f"{len(rows):,} 件"), nothing_matches())

    def document(self, row: Row) -> Document:
        hit: Hit = row.data
        text = text_of(hit, self.context.scope)
        return Document(tilde(hit.path), text, line=line_of(hit, text))

    async def _editor(self, row: Row | None) -> None:
        if row and row.data.id:
            raise Problem(tr("This is not in a file. Enter reads it.", "ファイルではありません。Enter で読めます。"))
        if row:
            self.dialogs.edit(row.data.path)


def _words(hit: Hit) -> str:
    return _LEAD.sub("", unbulleted(hit.line).strip())


def _draw(hit: Hit, terms: Sequence[str], width: int) -> Content:
    source = fit(str(SOURCES[hit.source]), max(Content(str(name)).cell_length for name in SOURCES.values()))
    place = fit(hit.project.name if hit.project else "", 14) + " " if width > 80 else ""
    lead = line((f"{hit.date} {source} {place}", MUTED))
    room = max(8, width - lead.cell_length - 1) // (1 if hit.line.isascii() else 2)  # Japanese takes two cells.
    marked = line(one_line(around(hit.line, terms, room), width))
    for start, end in spans(marked.plain, terms):
        marked = marked.stylize(f"bold {ACCENT}", start, end)
    return lead + marked


TAB = Search
