"""The browse screen: a row of tabs, the rows of one with a preview beside them, and a box that narrows them."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import islice

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from tui.app.actions import ACTIONS, BY_NAME, TABS, available, bindings
from tui.app.screens.base import BaseScreen, escape
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.tabs.tab import Page, Tab
from tui.app.widgets.bar import Bar, Heading, Hint, tab_names
from tui.app.widgets.box import Box
from tui.app.widgets.documents import Document
from tui.app.widgets.pager import Pager
from tui.app.widgets.rows import Row, Rows
from tui.app.widgets.text import NOTICE, Block, line
from tui.base import clock
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.records.chart.entries import tidy

_SETTLE = 0.25
"""Between two loads that files have set off, so that a busy agent cannot keep us loading."""
_SLOW = 0.3
_WIDE_ENOUGH_TO_PREVIEW = 140


class Browse(BaseScreen[None]):
    BINDINGS = bindings((action for action in ACTIONS if TABS.keys() & action.tabs), through="in_tab")
    box: Box

    def __init__(
        self, dialogs: Dialogs, switched: Callable[[str], None], tab: str, query: str = "", opens: Hashable = None
    ) -> None:
        """`opens` is the key of a row to open at once."""
        super().__init__(dialogs.context)
        self._dialogs, self._switched = dialogs, switched
        self.tab, self._first_query, self._opens = tab, query, opens
        self.box, self._rows, self._preview = Box(tidy), Rows(id="listing", classes="active"), Pager(id="preview")
        self._bar, self._heading, self._problems = Bar(id="top"), Heading(id="heading"), Static(id="problems")
        self._frame = Vertical(self._heading, self._rows, self.box, id="list")
        self._made: dict[str, Tab] = {}
        self._page = Page(())
        self._shown: tuple[str, str] | None = None
        self._wanted, self._typed, self._moved = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._answered = asyncio.Event()
        """The rows on the screen are for this tab and this query."""

    def compose(self) -> ComposeResult:
        yield from (self._bar, Horizontal(self._frame, self._preview, id="body"), self._problems)
        yield from self.foot()

    def on_mount(self) -> None:
        self.switch(self.tab)
        self.box.put(self._first_query)
        self.on_resize()
        self.run_worker(self._until_closed(self._keep_loading))
        self.run_worker(self._until_closed(self._keep_previewing))

    def on_unmount(self) -> None:
        self._answered.set()
        if self.context.running.is_set() and not any(isinstance(each, Browse) for each in self.app.screen_stack):
            self.context.start(off_loop(partial(self.context.follow, "browse", (), lambda: None)))

    def on_resize(self) -> None:
        self._preview.display = self.app.size.width >= _WIDE_ENOUGH_TO_PREVIEW
        self._moved.set()

    def on_rows_moved(self) -> None:
        self._moved.set()

    def on_bar_tab_clicked(self, clicked: Bar.TabClicked) -> None:
        self.switch(clicked.tab)

    @property
    def row(self) -> Row | None:
        return self._rows.row

    def hints(self) -> list[Hint]:
        own = [action.name for action in available(self.tab) if action.tabs]
        return [Hint("Tab", tr("next tab", "切替"), "tab"), *self.hints_for(*own, "row_action", "row_memo"), escape()]

    def switch(self, tab: str) -> None:
        self.tab, self._shown = tab, None
        self._switched(tab)
        self.box.put("")
        search, narrow = tr("Type to search", "検索語を入力"), tr("Type to narrow", "入力して絞り込み")
        self.box.suggest_use(search if tab == "search" else narrow)
        self._show(Page(()), from_top=True)
        self._preview.show(())
        self._preview.border_title = ""
        self.set_timer(_SLOW, self._say_if_still_reading)
        self._bar.show(partial(tab_names, {name: str(title) for name, title in TABS.items()}, tab))
        self.show_keys()
        self.reload(at_once=True)

    def reload(self, *, at_once: bool = False) -> None:
        self._wanted.set()
        if at_once:
            self._typed.set()
        if self._shown != (self.tab, self.box.text):
            self._answered.clear()

    def changed_elsewhere(self, tab: str) -> None:
        if self.tab == tab:
            self.reload()

    async def press(self, event: events.Key) -> None:
        if event.key == "escape":
            self.close()
        elif event.key in ("tab", "shift+tab") or (event.key in ("left", "right") and not self.box.text):
            names = list(TABS)
            self.switch(names[(names.index(self.tab) + (1 if event.key in ("tab", "right") else -1)) % len(names)])
        elif event.key == "enter":
            self._open()
        elif not self._rows.steer(event.key):
            await self.box.press(event)
            self.typed()

    def typed(self) -> None:
        self.reload(at_once=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "in_tab" or self.tab in BY_NAME[str(parameters[0])].tabs

    def action_in_tab(self, name: str) -> None:
        self.start(self._once_loaded(self.tab, lambda tab: tab.actions()[name](self.row)))

    def _open(self) -> None:
        async def open_row(tab: Tab) -> None:
            if row := self.row:
                await tab.open(row)

        self.start(self._once_loaded(self.tab, open_row))

    async def _once_loaded(self, name: str, act: Callable[[Tab], Awaitable[None]]) -> None:
        """A key that was typed ahead of the rows waits for them, and is void if the user has gone elsewhere by then."""
        await self._answered.wait()
        if self.tab == name and self.is_active:
            try:
                await act(self._made[name])
            finally:
                self.reload(at_once=True)

    async def _until_closed(self, loop: Callable[[], Awaitable[None]]) -> None:
        await self.context.running.wait()
        with self.context.guarded(self):
            await loop()

    async def _keep_loading(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            self._typed.clear()
            asked = name, _ = self.tab, self.box.text
            if name not in self._made:
                module = await off_loop(partial(import_module, f"tui.app.screens.tabs.{name}"))
                self._made[name] = module.TAB(self._dialogs)
            pages = self._pages(tab := self._made[name], asked)
            while (page := await off_loop(partial(next, pages, None))) and not self._typed.is_set():
                is_first, self._shown = asked != self._shown, asked
                self._show(page, from_top=is_first)
                if page.rows:
                    self._answered.set()
                if self._rows.move_to(tab.cursor_to):
                    tab.cursor_to = None
                wanted, self._opens = self._opens, None
                if self._rows.move_to(wanted):
                    self._open()
                if is_first:
                    await self._painted()
                self._moved.set()
            if not self._typed.is_set():
                self._answered.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_SETTLE):
                    await self._typed.wait()

    def _pages(self, tab: Tab, asked: tuple[str, str]) -> Iterator[Page]:
        try:
            now, shown = clock.now(), self._shown
            if tab.is_slow_to_follow and not shown:
                yield from islice(tab.load(asked[1].strip(), now, self._typed.is_set), 1)
            if not (shown and shown[0] == asked[0] and shown[1] != asked[1]):  # Not at each letter.
                self.context.follow("browse", tab.paths(now), self.reload)
            yield from tab.load(asked[1].strip(), now, self._typed.is_set)
        except Problem as problem:
            yield Page((), problems=[str(problem)])

    def _show(self, page: Page, *, from_top: bool) -> None:
        self._rows.show(page.rows, page.empty, from_top=from_top)
        if page.problems != self._page.problems:
            self._problems.update(Content("\n").join(line((f"! {each}", NOTICE)) for each in page.problems[:3]))
            self._problems.display = bool(page.problems)
        if page.total != self._page.total:
            self._frame.border_title = line(page.total)
        self._heading.show(page.heading)
        self._page = page

    async def _painted(self) -> None:
        """A thread at work would take turns with the paint, and double the wait for it."""
        painted = asyncio.Event()
        self.call_after_refresh(painted.set)
        with suppress(TimeoutError):
            async with asyncio.timeout(_SLOW):
                await painted.wait()

    def _say_if_still_reading(self) -> None:
        if self._shown is None:
            self._show(Page((), total=tr("Reading…", "読み込み中…")), from_top=True)

    async def _keep_previewing(self) -> None:
        previewed: Document | None = None
        while await self._moved.wait():
            self._moved.clear()
            if not self._preview.display:
                continue
            name, row, document, blocks, top = self.tab, self.row, Document("", ""), list[Block](), 0
            if row:
                document, (blocks, top) = await off_loop(partial(_preview_of, self._made[name], row))
            if self.tab == name and (document != previewed or not self._preview.blocks):
                previewed, self._preview.border_title = document, line(document.title)
                self._preview.show(blocks, top)


def _preview_of(tab: Tab, row: Row) -> tuple[Document, tuple[list[Block], int]]:
    try:
        document = tab.preview(row).excerpt()
    except Problem as problem:
        document = Document("", str(problem))
    return document, document.blocks()
