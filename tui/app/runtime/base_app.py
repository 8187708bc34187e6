"""A Textual app whose keys keep their order, and which outlives an error in anything but its main screen."""

import asyncio
import traceback
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from textual import events
from textual._styles_cache import StylesCache
from textual.app import App
from textual.await_complete import AwaitComplete
from textual.dom import DOMNode
from textual.screen import Screen

from tui.app.runtime.driver import SleepingDriver
from tui.base.problem import Problem


class BaseApp(App[None]):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self) -> None:
        super().__init__(driver_class=SleepingDriver)
        self.crash: Exception | None = None
        """The error that ended the app."""
        self._styled_for = ""
        self.inputs: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()

    def say(self, text: str, *, bad: bool = False) -> None:
        raise NotImplementedError

    async def take_input(self, event: events.Key | events.Paste) -> None:
        raise NotImplementedError

    def recover(self, error: Exception, screen: Screen[Any] | None) -> None:
        """Go on after an error that nobody expected. `screen` is the one that raised it, and has to be closed."""
        raise NotImplementedError

    def start_with_theme(self, name: str) -> None:
        self.theme, self._styled_for = name, name
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every stylesheet again for the theme that it starts with, before the first paint."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def pop_screen(self) -> AwaitComplete:
        # That method's cache would keep every line that the last thousand widgets drew: some 100 MB.
        StylesCache.get_inner_outer.cache_clear()
        return super().pop_screen()

    async def on_event(self, event: events.Event) -> None:
        """Through Textual's own queues, one for each widget, a fast Backspace overtakes the letter before it."""
        if isinstance(event, events.Key | events.Paste):
            self.inputs.put_nowait(event)
        else:
            await super().on_event(event)

    async def keep_taking_input(self) -> None:
        while event := await self.inputs.get():
            self.app_focus = True
            with self.guarded(self.screen):
                await self.take_input(event)
            await asyncio.sleep(0)  # Work that it started runs to its first wait: a screen it opens gets the next key.
            self.inputs.task_done()

    def start(self, work: Coroutine[Any, Any, object], screen: Screen[Any] | None = None) -> None:
        """The work outlives `screen`, on whose behalf it runs."""

        async def run() -> None:
            with self.guarded(screen):
                await work

        if self.is_running and not self._exit:
            self.run_worker(run())
        else:
            work.close()

    @contextmanager
    def guarded(self, screen: Screen[Any] | None = None) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.say(str(problem), bad=True)
        except Exception as error:
            self.recover(error, screen)

    def _handle_exception(self, error: Exception) -> None:
        """Textual calls this for an error in a handler, a layout or a paint. By itself it would end the app."""
        screen = self._pushed_screen_at_fault(error)
        if screen is not None and self.is_running:
            self.recover(error, screen)
        else:
            self.crash = self.crash or error
            super()._handle_exception(error)
            self._exit_renderables.clear()  # They show every local variable, and with them the user's text.

    def _pushed_screen_at_fault(self, error: Exception) -> Screen[Any] | None:
        """The outermost node in the trace is the one whose message loop or timer has just ended."""
        owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
        node = next((owner for owner in owners if isinstance(owner, DOMNode)), self)
        screen = next((each for each in node.ancestors_with_self if isinstance(each, Screen)), None)
        return None if screen in self.screen_stack[:1] else screen
