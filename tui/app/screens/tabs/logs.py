"""The agent logs of every project, newest first."""

import os
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from textual.content import Content

from tui.app.screens.tabs.tab import Page, Tab, TabActions, without_front_matter
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import MUTED, fit, line
from tui.base import places
from tui.base.files import read_text
from tui.base.matching import matches
from tui.base.plain import one_line
from tui.base.words import count, tr
from tui.insight.logs import Log, Logs
from tui.insight.ownership import nobodys
from tui.records.logs import log_folders, unstamped
from tui.records.plan.finding import modified

MOST_LOGS = 2000
_FIRST_SCREEN = 60


class LogsTab(Tab):
    is_slow_to_follow = True
    _shown_whole: str | None = None

    def actions(self) -> TabActions:
        return {"editor": self._editor}

    def paths(self, now: datetime) -> Iterable[Path]:
        # Only so many folders can be watched, and the rest are polled: those in use go first.
        return places.logs_home(), *sorted(log_folders(), key=modified, reverse=True)

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        logs, rows = Logs(self.context.root, self.context.scope), list[Row]()
        for log in logs.newest():
            if superseded():
                return
            if not query or matches(query, f"{_place(log)} {log.name} {log.title}"):
                if len(rows) == MOST_LOGS:
                    total = tr(f"The newest {MOST_LOGS:,}; type to narrow", f"新しい {MOST_LOGS:,} 件。入力で絞れます")
                    break
                path = log.path
                rows.append(Row(partial(_draw, log), partial(_words, log), log.project or nobodys(path), path, path))
                # A shorter list would take the cursor off the row that the user has moved to.
                if len(rows) == _FIRST_SCREEN and query != self._shown_whole:
                    yield Page(rows[:], total=tr("Reading…", "読み込み中…"))
        else:
            total = tr(count(len(rows), "log"), f"ログ {len(rows):,} 件")
        self._shown_whole = query
        yield Page(rows, _empty(query), None, list(map(str, logs.problems)), total)

    def document(self, row: Row) -> Document:
        return Document(row.data.name, without_front_matter(read_text(row.data)), "markdown")

    async def _editor(self, row: Row | None) -> None:
        if row:
            self.dialogs.edit(row.data)


def _place(log: Log) -> str:
    return log.project.name if log.project else log.folder.name


def _words(log: Log) -> str:
    named = one_line(log.title or log.name)
    return tr(f'Read the log "{named}"', f"ログ「{named}」を読む")


def _draw(log: Log, width: int) -> Content:
    name, place, title = os.path.splitext(unstamped(log.name))[0], _place(log), one_line(log.title)
    if width > 80:
        return line((f"{log.at:%Y-%m-%d %H:%M}  {fit(place, 14)} {fit(name, min(32, width // 5))} ", MUTED), title)
    return line(
        (f"{log.at:%m-%d %H:%M} {fit(place, 8)} ", MUTED), title and f"{title}  ", (name, MUTED if title else "")
    )


def _empty(query: str) -> str:
    if query:
        return tr(
            "No name, title or project matches. The search tab looks inside logs.",
            "名前・題・プロジェクトに該当するものがありません。本文は検索タブで探せます。",
        )
    return tr(
        "No logs in ~/cclogs yet. After `itako-tui install`, each subagent's report is filed there.",
        "~/cclogs にログはまだありません。`itako-tui install` を実行すると、サブエージェントの報告が保存されます。",
    )


TAB = LogsTab
