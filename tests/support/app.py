"""The real app, run without a terminal and driven by keys."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events

from tui.app.app import Itako
from tui.base import words
from tui.base.settings import load_settings
from tui.companion.root import language_for


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition, what="the condition", seconds=30):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"{what} never came true on:\n{self.screen()}"
            await asyncio.sleep(0.01)
        return result

    async def sees(self, text):
        await self.until(lambda: text in self.screen(), repr(text))

    async def stops_seeing(self, text):
        await self.until(lambda: text not in self.screen(), f"no {text!r}")

    def send(self, *keys):
        """Without waiting for the app to fall idle."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def press(self, *keys):
        self.send(*keys)
        await self.pilot.pause()

    async def type(self, text):
        await self.press(*text)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    async def answer(self, text):
        await self.press(*text, "enter")

    async def browse(self, tab):
        await self.press("ctrl+o")
        while self.app.screen.tab != tab:
            await self.press("tab")

    async def palette(self, name):
        await self.press("ctrl+p")
        await self.answer(name)


@asynccontextmanager
async def open_app(root, size=(120, 36)):
    """`async with open_app(root) as user:`, with the scratch home's settings. It ends by quitting with ctrl+q."""
    settings = load_settings()
    words.speak(language_for(settings, root))
    app = Itako(root, settings)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.until(app.running.is_set, "start-up")
        yield user
        await app.leave()
