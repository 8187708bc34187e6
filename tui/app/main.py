"""The app: it starts the live parts in two stages, hands each key to its screen, and quits."""

import asyncio
import gc
import signal
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.screen import Screen

from tui.app.actions import BY_NAME, bindings
from tui.app.contract import Context, HistoriesChanged, LivePart, ProblemsChanged, ViewChanged
from tui.app.runtime.base_app import BaseApp
from tui.app.runtime.themes import THEMES, known_theme
from tui.app.screens.base import BaseScreen
from tui.app.screens.home.screen import Home
from tui.base import clock
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.records.chart.entries import Entry

if TYPE_CHECKING:
    from tui.app.live.checkin import LiveCheckIn
    from tui.app.live.drafts import LiveDrafts

_WIDE, _ROOMY, _TALL, _TINY = 90, 32, 20, 9
LEAVING_TIMEOUT = 3.0


class Itako(BaseApp, inherit_bindings=False):
    CSS_PATH = "itako.tcss"
    BINDINGS = bindings([BY_NAME["quit"]])

    def __init__(self, root: Path, settings: Settings, action: Entry | None = None) -> None:
        """`action` is shown by the first paint, before anything else has been loaded."""
        super().__init__()
        self.context = Context(root, settings, self, lambda message: self.home.post_message(message))
        self.home: Home = Home(self.context, action)
        self.check_in: LiveCheckIn | None = None
        self.drafts: LiveDrafts | None = None
        self.parts: list[LivePart] = []
        self.caught: dict[str, Exception] = {}
        """The errors that the app has outlived, by their traces."""
        for theme in THEMES:
            self.register_theme(theme)
        self.start_with_theme(self._theme_and_problems()[0])
        self._fit(*self.size)

    def get_default_screen(self) -> Home:
        return self.home

    @property
    def top_screen(self) -> BaseScreen[Any]:
        return cast(BaseScreen[Any], self.screen)

    def on_mount(self) -> None:
        self.context.read_keys()
        self.call_after_refresh(lambda: self.run_worker(self._start()))

    async def _start(self) -> None:
        if not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.action_quit)
        self._apply_settings()
        check_in = await self._start_the_check_in()
        await self._start_the_panes(check_in)
        if not gc.isenabled():
            gc.freeze()  # What has been loaded lives to the end, so no collection need look at it.
            gc.enable()
        self.context.running.set()

    async def _start_the_check_in(self) -> "LiveCheckIn":
        await off_loop(lambda: import_module("tui.app.live.checkin"))
        from tui.app.live.checkin import LiveCheckIn
        from tui.app.live.drafts import LiveDrafts

        self.drafts = LiveDrafts(self.context)
        self.check_in = LiveCheckIn(self.context, self.drafts)
        self.parts.append(self.check_in)
        self.home.connect(self.check_in, self.drafts)
        self.start(self.keep_taking_input())
        await self.check_in.start()
        with self.guarded():
            await self.drafts.take_up(tell=True)
        return self.check_in

    async def _start_the_panes(self, check_in: "LiveCheckIn") -> None:
        await off_loop(lambda: import_module("tui.app.live.background"))
        from tui.app.live.background import LiveClock, background_parts

        alarm = LiveClock(self.context, self.time_passed)
        self.parts += [alarm, *background_parts(self.context)]
        await check_in.keep_up(alarm.ring_at)

    def on_unmount(self) -> None:
        for part in self.parts:
            part.stop()

    def time_passed(self) -> None:
        now = clock.now()
        for part in self.parts:
            with self.guarded():
                part.time_passed(now)

    async def take_input(self, event: events.Key | events.Paste) -> None:
        screen = self.top_screen
        await screen.ready.wait()
        screen.say("")
        if isinstance(event, events.Paste):
            screen.paste(event.text)
        else:
            await screen.take_key(event)

    def action_quit(self) -> None:  # type: ignore[override]
        self.start(self.leave())

    async def leave(self) -> None:
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(LEAVING_TIMEOUT):
                    if self.check_in and self.drafts:
                        await self.drafts.store()
                        await self.check_in.finish()
        finally:
            self.exit()

    def say(self, text: str, *, bad: bool = False) -> None:
        if self.screen_stack:
            self.top_screen.say(text, bad=bad)

    def recover(self, error: Exception, screen: Screen[Any] | None) -> None:
        from tui.app.runtime.crash import trace_of, write_report

        if not self.is_running:
            return
        if isinstance(screen, BaseScreen):
            screen.failed = True
            screen.close()
        trace, name = trace_of(error), type(error).__name__
        line = tr(f"That failed with an unexpected {name}", f"想定外のエラー {name} が起きました")

        async def report() -> None:
            self.say(f"{line}{tr('; ', '。')}{await off_loop(lambda: write_report(trace))}", bad=True)

        if self.caught.setdefault(trace, error) is error:
            self.start(report())
        else:
            self.say(line, bad=True)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width < _WIDE or height < _TALL, "small")
        self.set_class(height < _TINY, "tiny")
        self.set_class(width >= _WIDE and height >= _ROOMY, "roomy")

    def on_bell_wanted(self) -> None:
        self.bell()

    def on_view_changed(self, changed: ViewChanged) -> None:
        for part in self.parts:
            part.view_changed(changed.view)

    def on_requests_changed(self) -> None:
        self.top_screen.changed_elsewhere("cowork")

    def on_board_changed(self) -> None:
        self.top_screen.changed_elsewhere("sessions")

    def on_histories_changed(self, changed: HistoriesChanged) -> None:
        for part in self.parts:
            part.histories_changed(changed.by)
        self.top_screen.changed_elsewhere("ledger")

    def on_settings_changed(self) -> None:
        self._apply_settings()
        for part in self.parts:
            part.settings_changed()

    def _apply_settings(self) -> None:
        self.set_keymap(self.context.keys.keymap())
        self.theme, problems = self._theme_and_problems()
        self.context.post(ProblemsChanged("theme", problems))

    def _theme_and_problems(self) -> tuple[str, list[str]]:
        try:
            return known_theme(self.context.settings.theme), []
        except Problem as problem:
            return THEMES[0].name, [str(problem)]
