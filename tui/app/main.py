"""The app: it wires the screens to what runs behind them, and does nothing else."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.app import App

from tui.app import doings
from tui.app.actions import Action, Keys
from tui.app.host import Host
from tui.app.live.checkin import Session
from tui.app.runtime.driver import SleepingDriver
from tui.app.runtime.themes import THEMES, known_theme
from tui.app.screens.base import BaseScreen
from tui.app.screens.home import panes
from tui.app.screens.home.composer import Composer
from tui.app.screens.home.screen import Home
from tui.app.widgets.rows import Row
from tui.base import clock, places, words
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.threads import off_loop
from tui.base.words import Language, tr
from tui.records.chart.entries import Entry

if TYPE_CHECKING:
    from tui.app.live.clock import Upkeep
    from tui.app.live.requests import AgentsWatch
    from tui.companion.checkin.view import View

_WIDE, _TALL, _TINY = 90, 20, 9
_LEAVING_TIMEOUT = 3.0


class Itako(App[None]):
    CSS_PATH = "itako.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, root: Path, settings: Settings, action: Entry | None = None) -> None:
        """`action` is shown by the first paint, before anything else has been loaded."""
        super().__init__(driver_class=SleepingDriver)
        self.root, self.settings, self.keys = root, settings, Keys({})
        self.host, self.home = Host(self), Home(action)
        self.session, self.composer = Session(self), Composer(self)
        self.agents: AgentsWatch | None = None
        self.crash: BaseException | None = None
        self.running = asyncio.Event()
        self._upkeep: Upkeep | None = None
        self._offered = False
        self._doings: set[asyncio.Future[Any]] = set()
        for theme in THEMES:
            self.register_theme(theme)
        self._dress()

    def get_default_screen(self) -> Home:
        return self.home

    @property
    def surface(self) -> BaseScreen[Any]:
        return cast(BaseScreen[Any], self.screen)

    def on_mount(self) -> None:
        self._fit(*self.size)
        self.home.top.show(lambda width: panes.top_line(clock.now(), None, "", width))
        self.call_after_refresh(lambda: self.spawn(self._start()))

    async def _start(self) -> None:
        if not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, lambda: self.spawn(self.leave()))
        await self.session.start()
        await self.composer.restore()
        upkeep, agents = await off_loop(
            lambda: [import_module(f"tui.app.live.{name}") for name in ("clock", "requests")]
        )
        self._upkeep = behind = cast("Upkeep", upkeep.Upkeep(self))
        self.agents = agents.AgentsWatch(self)
        await behind.start()
        if not gc.isenabled():
            gc.freeze()  # What has been loaded lives to the end, so no collection need look at it.
            gc.enable()
        self.running.set()

    def on_unmount(self) -> None:
        for task in self._doings:
            task.cancel()
        if self._upkeep:
            self._upkeep.stop()

    async def leave(self) -> None:
        self.session.interrupt()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LEAVING_TIMEOUT):
                await self.session.settle()
                await self.composer.store()
                await self.session.rest()
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, and with them the user's text."""
        self.crash = self.crash or error
        super()._handle_exception(error)
        self._exit_renderables.clear()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def _fit(self, width: int, height: int) -> None:
        self.home.set_class(width < _WIDE or height < _TALL, "small")
        self.set_class(height < _TINY, "tiny")

    async def on_event(self, event: events.Event) -> None:
        """Keys and pastes are handled here, one at a time, so that nothing typed is reordered or lands elsewhere."""
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        surface = self.surface
        await surface.ready.wait()
        self.app_focus = True
        surface.say("")
        try:
            if isinstance(event, events.Paste):
                surface.paste(event.text)
            elif (action := self.keys.action_for(event.key, surface.tab)) and (
                action.name == "quit" or not surface.modal
            ):
                self.spawn(self.perform(action))
                await asyncio.sleep(0)  # As far as its first wait: a screen that it opens gets the next key.
            elif event.key == "ctrl+c" and not (surface.box and surface.box.selected_text):
                self.say(tr(f"{self.host.key('quit')} quits.", f"終了は {self.host.key('quit')} です。"))
            else:
                await surface.press(event)
        except Problem as problem:
            self.say(str(problem), bad=True)

    async def perform(self, action: Action) -> None:
        if action.tabs:
            await cast(Any, self.surface).perform(action)
        elif doing := getattr(doings, f"do_{action.name}", None):
            await doing(self)
        else:
            await getattr(import_module("tui.app.screens.preferences"), f"do_{action.name}")(self)

    def open_row(self, row: Row) -> None:
        from tui.app.opening import open_row

        self.spawn(open_row(self, row))

    def go_home(self) -> None:
        while len(self.screen_stack) > 1:
            self.screen.dismiss()
        self.home.activate(self.home.choices)

    def spawn(self, doing: Awaitable[object]) -> None:
        """A Problem goes to the notice line. Any other error is a crash."""
        task = asyncio.ensure_future(doing)
        self._doings.add(task)
        task.add_done_callback(self._done)

    def _done(self, task: "asyncio.Future[Any]") -> None:
        self._doings.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Problem) and self.is_running:
            self.say(str(error), bad=True)
        elif isinstance(error, Exception) and self.is_running:
            try:
                raise error
            except Exception:
                self._handle_exception(error)

    def say(self, text: str, *, bad: bool = False) -> None:
        self.surface.say(text, bad=bad)

    async def reach_user(self, text: str) -> None:
        """`text` leaves the terminal, so it holds nothing of the user's."""
        if self.settings.notify.bell:
            self.bell()
        notify = await off_loop(lambda: import_module("tui.companion.notices.notify").notify)
        self.home.show_problems({"notify": await notify(self.settings, places.APP, text)})

    def follow(self, topic: str, paths: Iterable[Path], wake: Callable[[], None]) -> None:
        if self._upkeep:
            self._upkeep.follow(topic, paths, wake)

    def view_changed(self, view: "View") -> None:
        if self._upkeep:
            self._upkeep.set_alarm(view)
            if not (view.conversation or self._offered):
                self._offered = True
                self.spawn(self._upkeep.offer_a_model())

    def take_settings(self, settings: Settings, language: Language | None = None) -> None:
        self.settings, self.session.offer = settings, ""
        words.speak(language or settings.language or words.language())
        self._dress()
        self.home.show_titles()
        self.home.show_action(*self.home.next)
        if self.agents:
            self.agents.start_over()
        self.spawn(self.session.take_settings())

    def _dress(self) -> None:
        problems = []
        try:
            self.keys = Keys(self.settings.keys)
        except Problem as problem:
            problems.append(str(problem))
        try:
            self.theme = known_theme(self.settings.theme)
        except Problem as problem:
            self.theme = THEMES[0].name
            problems.append(str(problem))
        self.home.show_problems({"looks": problems})
