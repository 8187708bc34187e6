"""The agent logs of every project, newest first."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from tui.app.host import Host
from tui.app.screens.tabs.tab import Page, Tab
from tui.app.widgets.rows import Row
from tui.app.widgets.text import MUTED, fit, line
from tui.base import places
from tui.base.files import read_text
from tui.base.matching import matches
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.words import count, tr
from tui.index.logs import log_folders
from tui.insight.ownership import LogOwners, known_projects, nobodys
from tui.records.logs import Listed, listed, title_of, unstamped
from tui.records.plan.finding import modified
from tui.records.scope import Scope

_FIRST_SCREEN = 60
_BETWEEN_PAGES = 0.2


class _Described(NamedTuple):
    row: Row
    searched: str


class Logs(Tab):
    """Each log is opened once, for its title and its project. The newest show while the rest are being opened."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._described: dict[Listed, _Described | None] = {}
        self._globs: tuple[str, ...] = ()
        self._shown_whole: str | None = None

    def paths(self, now: datetime) -> Iterable[Path]:
        # Only so many folders can be watched, and the rest are polled: those in use go first.
        return places.logs_home(), *sorted(log_folders(), key=modified, reverse=True)

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        scope, rows, problems = self.host.scope, list[Row](), list[str]()
        if scope.globs != self._globs:
            self._globs, self._described = scope.globs, {}
        owners = cache(lambda: LogOwners(known_projects(self.host.root), scope))
        due = time.monotonic() + _BETWEEN_PAGES
        for log in _every_log(scope, problems):
            if is_new := log not in self._described:
                self._described[log] = _describe(log, owners(), scope)
            if (found := self._described[log]) and (not query or matches(query, found.searched)):
                rows.append(found.row)
            # A shorter list would take the cursor off the row that the user has moved to.
            if is_new and query != self._shown_whole and (len(rows) == _FIRST_SCREEN or time.monotonic() > due):
                yield Page(rows[:], "", lambda _: line((tr("Reading…", "読み込み中…"), MUTED)), problems)
                due = time.monotonic() + _BETWEEN_PAGES
            if superseded():
                return
        self._shown_whole = query
        total = line((tr(count(len(rows), "log"), f"ログ {len(rows):,} 件"), MUTED))
        yield Page(rows, _empty(query), lambda _: total, problems)

    async def open(self, row: Row) -> None:
        path: Path = row.data
        await self.host.read(path.name, partial(read_text, path), row=row)

    async def do_editor(self, row: Row | None) -> None:
        if row:
            self.host.edit(row.data)


def _every_log(scope: Scope, problems: list[str]) -> list[Listed]:
    found = []
    for folder in log_folders():
        try:
            found += [] if scope.excludes(folder) else listed(folder)
        except Problem as problem:
            problems.append(str(problem))
    return sorted(found, reverse=True)


def _describe(log: Listed, owners: LogOwners, scope: Scope) -> _Described | None:
    path = log.path
    project, hidden = owners.of(path)
    if hidden:
        return None
    title = one_line(title_of(path))
    if scope.hides_line(title, project and project.tree):
        title = ""
    place = project.name if project else path.parent.name
    named = title or one_line(path.name)
    words = tr(f'Read the log "{named}"', f"ログ「{named}」を読む")
    row = Row(partial(_draw, log, place, title), words, project or nobodys(path), path, path)
    return _Described(row, f"{place} {path.name} {title}")


def _draw(log: Listed, place: str, title: str, width: int) -> Content:
    name = os.path.splitext(unstamped(log.name))[0]
    if width > 80:
        return line(
            (f"{log.modified:%Y-%m-%d %H:%M}  {fit(place, 14)} {fit(name, min(32, width // 5))} ", MUTED), title
        )
    return line(
        (f"{log.modified:%m-%d %H:%M} {fit(place, 8)} ", MUTED), title and f"{title}  ", (name, MUTED if title else "")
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


TAB = Logs
