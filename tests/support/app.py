"""The real app, run without a terminal and driven by keys."""

import asyncio
import time
from contextlib import asynccontextmanager
from datetime import timedelta

from textual import events

from tui.app.main import Itako
from tui.base import clock, words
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

    @property
    def typed(self):
        return self.app.screen.box.text

    @property
    def writing_memo(self):
        return self.app.home.writing_memo

    @property
    def is_home(self):
        return self.app.screen is self.app.home

    @property
    def row(self):
        """The row under the cursor."""
        return self.app.screen.row

    @property
    def settings(self):
        return self.app.settings

    @property
    def view(self):
        return self.app.session.view

    @property
    def conversation(self):
        return self.view.conversation

    @property
    def replies(self):
        """How many turns of a model have ended, well or not."""
        return self.app.session.replies

    @property
    def model_is_speaking(self):
        return self.app.session.preview is not None

    @property
    def projects(self):
        return self.app.agents.projects

    def pane(self, name):
        """The rows of `action`, `hotspots` or `requests`."""
        return getattr(self.app.home, name).rows

    def offered(self):
        """The labels of the choices on the screen."""
        return [row.data.label for row in self.app.home.choices.rows]

    async def is_asked(self):
        await self.until(self.offered, "a question")

    async def caught_up(self):
        """The digest and the suggestions are in."""
        await self.pilot.pause()
        await self.until(lambda: not self.app.session.work_is_due, "the digest")

    async def notices_the_time(self):
        """What the alarm does within 30 seconds."""
        now = clock.now()
        self.app._upkeep._ring()
        await self.until(lambda: timedelta() <= self.view.now - now < timedelta(minutes=1), "the new time")

    async def replies_with(self, text):
        """Answer, and wait until the conversation has moved on."""
        before = self.conversation

        def moved_on():
            now = self.conversation
            return not self.model_is_speaking and (now and now.earlier) != (before and before.earlier)

        self.send(*text, "enter")
        await self.until(moved_on, f"an answer to {text!r}")

    async def checks_in(self, action):
        """The short path: done, the next action, save."""
        await self.is_asked()
        for text in ("1", action, "1"):
            await self.replies_with(text)

    async def agrees(self):
        """The first choice of each question, to the end of the conversation."""
        await self.is_asked()
        while self.conversation:
            await self.replies_with("1")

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
