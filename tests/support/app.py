"""The real app, run without a terminal and driven by keys."""

import asyncio
import time
from contextlib import asynccontextmanager
from datetime import timedelta

from rich.cells import cell_len
from textual import events

from tui.app.live.requests import LiveRequests
from tui.app.main import Itako
from tui.base import clock, words
from tui.base.settings import load_settings
from tui.companion.checkin.drafts import OwnDrafts
from tui.companion.root import language_for


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    def listing(self):
        """The lines of a browse tab, without its frame and its preview."""
        x, y, width, height = self.app.screen.query_one("#list").content_region
        strips = self.app.screen._compositor.render_strips()[y : y + height]
        return [strip.crop(x, x + width).text.rstrip() for strip in strips]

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
        await self._is_heard()

    async def type(self, text):
        await self.press(*text)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self._is_heard()

    async def _is_heard(self):
        await self.pilot.pause(0)
        await self.app.inputs.join()
        await self.pilot.pause()

    async def click(self, text, times=1):
        """On the first place where the screen shows this text."""
        await self.pilot.click(offset=await self._place_of(text), times=times)
        await self._is_heard()

    async def scroll(self, text, by):
        """Turn the wheel over this text, down by that many steps or up."""
        x, y = await self._place_of(text)
        for _ in range(abs(by)):
            kind = events.MouseScrollDown if by > 0 else events.MouseScrollUp
            self.app.post_message(kind(None, x, y, 0, 0, 0, False, False, False, x, y))
        await self._is_heard()

    async def _place_of(self, text):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.screen().split("\n")) if text in line)
        return cell_len(line[: line.index(text)]), y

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
    def tab(self):
        return self.app.screen.tab

    @property
    def row(self):
        """The row under the cursor."""
        return self.app.screen.row

    @property
    def settings(self):
        return self.app.context.settings

    @property
    def view(self):
        return self.app.home.view

    @property
    def conversation(self):
        return self.view.conversation

    @property
    def replies(self):
        """How many turns of a model have ended, well or not."""
        return self.app.home.seen.replies

    @property
    def model_is_speaking(self):
        return self.app.home.preview is not None

    @property
    def projects(self):
        return next(part.projects for part in self.app.parts if isinstance(part, LiveRequests))

    def pane(self, name):
        """The rows of `action`, `hotspots`, `requests` or `agents`."""
        return getattr(self.app.home, name).rows

    def offered(self):
        """The labels of the choices on the screen."""
        return [row.data.label for row in self.app.home.choices.rows]

    async def is_asked(self):
        await self.until(self.offered, "a question")

    async def caught_up(self):
        """The digest and the suggestions are in."""
        await self.pilot.pause()
        await self.until(lambda: not self.app.check_in.work_is_due, "the digest")
        await self.pilot.pause()

    async def notices_the_time(self):
        """What the alarm does within 30 seconds."""
        now = clock.now()
        self.app.time_passed()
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
        """After a key that began a talk: the first choice of each question, to its end."""
        await self.until(lambda: self.conversation and self.conversation.earlier)
        while self.conversation:
            await self.replies_with("1")

    async def browse(self, tab):
        await self.press("ctrl+o")
        while self.tab != tab:
            await self.press("tab")

    async def palette(self, name):
        await self.press("ctrl+p")
        await self.answer(name)


def left_drafts(root):
    """What the next app would start with."""
    own = OwnDrafts(root)
    own.take_up()
    own.close(drafts := own.claim())
    return drafts


@asynccontextmanager
async def open_app(root, size=(120, 36)):
    """`async with open_app(root) as user:`, with the scratch home's settings. It ends by quitting with ctrl+q.

    An error that the app outlived fails the test, unless the test takes it out of `app.caught`.
    """
    settings = load_settings()
    words.speak(language_for(settings, root))
    app = Itako(root, settings)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.until(lambda: app.context.running.is_set() and user.view, "start-up")
        yield user
        await app.leave()
    app.drafts.close()
    for error in app.caught.values():
        raise error
