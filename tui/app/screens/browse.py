"""The browse screen: a row of tabs, the rows of one, and a box that narrows them."""

import asyncio
from collections.abc import Awaitable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from tui.app.actions import BY_NAME, Action, available
from tui.app.screens.base import BaseScreen
from tui.app.screens.tabs.tab import Page, Tab
from tui.app.widgets.bar import Bar
from tui.app.widgets.box import Box
from tui.app.widgets.rows import Row, Rows
from tui.app.widgets.text import ACCENT, MUTED, NOTICE, line
from tui.base import clock
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import Phrase, tr

TABS = {
    "history": Phrase("History", "履歴"),
    "ledger": Phrase("Ledger", "編集"),
    "logs": Phrase("Logs", "ログ"),
    "plans": Phrase("Plans", "計画"),
    "cowork": Phrase("Cowork", "依頼"),
    "review": Phrase("Review", "振り返り"),
    "search": Phrase("Search", "検索"),
}
_SETTLE = 0.25
"""Between two loads that files have set off, so that a busy agent cannot keep us loading."""


class Browse(BaseScreen[None]):
    box: Box

    def __init__(self, tab: str, query: str = "", *, opens: Hashable = None) -> None:
        """`opens` is the key of a row to open at once."""
        super().__init__()
        self.tab, self._first_query, self._opens = tab, query, opens
        self.box, self._rows = Box(), Rows(id="listing", classes="active")
        self._bar, self._heading, self._problems = Bar(id="top"), Static(id="heading"), Static(id="problems")
        self._made: dict[str, Tab] = {}
        self._page = Page(())
        self._shown: tuple[str, str] | None = None
        self._wanted = asyncio.Event()
        self._typed = asyncio.Event()
        self._answered = asyncio.Event()
        """The rows on the screen are for this tab and this query."""

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._heading, self._rows, self._problems, self.box)
        yield from self.foot()

    def on_mount(self) -> None:
        self.switch(self.tab)
        self.box.put(self._first_query)
        self.run_worker(self._keep_loading())

    def on_unmount(self) -> None:
        self.app.follow("browse", (), self.reload)

    def on_resize(self) -> None:
        self._show_heading()

    @property
    def row(self) -> Row | None:
        return self._rows.row

    def hints(self) -> list[tuple[str, str]]:
        actions = [
            *(action for action in available(self.tab) if action.tabs),
            BY_NAME["row_action"],
            BY_NAME["row_memo"],
        ]
        keys = [(self.app.keys.brief(action.name), str(action.short)) for action in actions]
        return [("Tab", tr("next tab", "切替")), *keys, ("Esc", tr("close", "閉じる"))]

    def switch(self, tab: str) -> None:
        self.tab, self._shown = tab, None
        self.box.put("")
        self.box.placeholder = (
            tr("Type to search", "検索語を入力") if tab == "search" else tr("Type to narrow", "入力して絞り込み")
        )
        self._show(Page(()), from_top=True)
        names = [
            line((f"[{name}]", f"bold {ACCENT}") if key == tab else (f" {name} ", MUTED)) for key, name in TABS.items()
        ]
        self._bar.show(lambda width: Content(" " if width > 64 else "").join(names))
        self.show_keys()
        self.reload(at_once=True)

    def reload(self, *, at_once: bool = False) -> None:
        self._wanted.set()
        if at_once:
            self._typed.set()
        if self._shown != (self.tab, self.box.text):
            self._answered.clear()

    async def press(self, event: events.Key) -> None:
        if event.key == "escape":
            self.dismiss()
        elif event.key in ("tab", "shift+tab") or (event.key in ("left", "right") and not self.box.text):
            names = list(TABS)
            self.switch(names[(names.index(self.tab) + (1 if event.key in ("tab", "right") else -1)) % len(names)])
        elif event.key == "enter":
            self.app.spawn(self._open())
        elif not self._rows.steer(event.key):
            await self.box.press(event)
            self.reload(at_once=True)

    def paste(self, text: str) -> None:
        super().paste(text)
        self.reload(at_once=True)

    async def perform(self, action: Action) -> None:
        await self._answered.wait()
        await self._then_reload(getattr(await self._current(), f"do_{action.name}")(self.row))

    async def _open(self) -> None:
        await self._answered.wait()
        if row := self.row:
            await self._then_reload((await self._current()).open(row))

    async def _then_reload(self, doing: Awaitable[Any]) -> None:
        try:
            await doing
        finally:
            self.reload(at_once=True)

    async def _current(self) -> Tab:
        if (name := self.tab) not in self._made:
            module = await off_loop(lambda: import_module(f"tui.app.screens.tabs.{name}"))
            self._made.setdefault(name, module.TAB(self.app.host))
        return self._made[name]

    async def _keep_loading(self) -> None:
        await self.app.running.wait()
        while await self._wanted.wait():
            self._wanted.clear()
            self._typed.clear()
            asked = self.tab, self.box.text
            pages = self._pages(tab := await self._current(), asked)
            while (page := await off_loop(partial(next, pages, None))) and not self._typed.is_set():
                self._show(page, from_top=asked != self._shown)
                self._shown = asked
                if page.rows:
                    self._answered.set()
                if self._move_to(tab.cursor_to):
                    tab.cursor_to = None
                wanted, self._opens = self._opens, None
                if self._move_to(wanted):
                    self.app.spawn(self._open())
            if not self._typed.is_set():
                self._answered.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_SETTLE):
                    await self._typed.wait()

    def _move_to(self, key: Hashable) -> bool:
        for index, row in enumerate(self._rows.rows if key else ()):
            if row.key == key:
                self._rows.move(index - self._rows.cursor)
                return True
        return False

    def _pages(self, tab: Tab, asked: tuple[str, str]) -> Iterator[Page]:
        try:
            now = clock.now()
            if not (self._shown and self._shown[0] == asked[0] and self._shown[1] != asked[1]):  # Not at each letter.
                self.app.follow("browse", tab.paths(now), self.reload)
            yield from tab.load(asked[1].strip(), now, self._typed.is_set)
        except Problem as problem:
            yield Page((), problems=[str(problem)])

    def _show(self, page: Page, *, from_top: bool) -> None:
        self._page = page
        self._rows.show(page.rows, page.empty, from_top=from_top)
        self._problems.update(Content("\n").join(line((problem, NOTICE)) for problem in page.problems[:3]))
        self._problems.display = bool(page.problems)
        self._show_heading()

    def _show_heading(self) -> None:
        heading = self._page.heading
        self._heading.display = heading is not None
        if heading:
            self._heading.update(heading(self.size.width - 2))
