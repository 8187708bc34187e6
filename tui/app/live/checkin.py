"""Between the check-in service and the main screen: each step runs on a thread, and its view is then drawn."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tui.app.runtime.refresh import Refresher
from tui.base import clock, words
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr

if TYPE_CHECKING:
    from tui.app.main import Itako
    from tui.companion.checkin.commands import Command
    from tui.companion.checkin.service import CheckInService
    from tui.companion.checkin.view import Conversation, StepResult, View

_AFTER_THE_PAINT = 0.08
_RESTS_AFTER = 120.0
_FRAME = 0.04


class Session:
    service: "CheckInService"

    def __init__(self, app: "Itako") -> None:
        self.app = app
        self.view: View | None = None
        self.started = asyncio.Event()
        self.looking, self.gathering = Refresher(self._look), Refresher(self._catch_up)
        self.offer = ""
        self.preview: str | None = None
        """As much as a model has said of a question that is still coming."""
        self.replies = 0
        self.work_is_due = False
        self._turn = asyncio.Lock()
        self._answered = self._engaged = 0.0
        self._prepared_for: object = ()
        self._hearing: asyncio.Future[StepResult] | None = None
        self._drawing: asyncio.TimerHandle | None = None

    @property
    def conversation(self) -> "Conversation | None":
        return self.view.conversation if self.view else None

    async def start(self) -> None:
        def load() -> "CheckInService":
            import tui.app.showing  # noqa: F401
            from tui.companion.checkin.service import CheckInService

            return CheckInService(self.app.root, self.app.settings)

        self.service = await off_loop(load)
        await self._take(self.service.tick, by_itself=True)
        self.started.set()
        self.app.spawn(self.looking.keep_running())
        self.app.spawn(self.gathering.keep_running())

    async def apply(self, command: "Command") -> "StepResult":
        await self.started.wait()
        return await self._take(lambda now: self.service.apply(command, now))

    async def take_settings(self) -> None:
        await self.started.wait()
        await self._take(lambda now: self.service.take_settings(self.app.settings, now))

    async def answer(self, command: "Command", taken: Callable[[], None] = lambda: None) -> None:
        """`taken` is called once the answer is stored. A Problem is raised only before that."""
        await self.started.wait()
        self.engaged()
        result = await self.apply(command)
        taken()
        if result.model_is_next:
            await self._hear()
        if self.conversation:
            self.engaged()

    def engaged(self) -> None:
        """The user is at the keyboard, so it is worth getting ready for their answer."""
        self._engaged, talk = time.monotonic(), self.conversation
        if self.view and self._prepared_for != (ahead := (talk and len(talk.earlier), self.view.now.minute)):
            self._prepared_for = ahead
            self.gathering.wake()
            self.app.spawn(self.service.prepare())

    def interrupt(self) -> bool:
        return self._hearing is not None and self._hearing.cancel()

    async def rest(self, *, if_idle: bool = False) -> None:
        if self._engaged and not (if_idle and time.monotonic() - self._engaged < _RESTS_AFTER):
            self._engaged, self._prepared_for = 0, ()
            await self.service.rest()

    def redraw(self) -> None:
        from tui.app.showing import show

        self._drawing = None
        if self.view:
            show(self, self.view)

    async def settle(self) -> None:
        """Finish a save's trimming, before quitting."""
        if self.work_is_due and not self.conversation:
            await self._catch_up()

    async def _hear(self) -> None:
        self._hearing = hearing = asyncio.ensure_future(self.service.hear(self._streamed))
        try:
            await asyncio.wait([hearing])
            if not hearing.cancelled():
                await self._take_late(hearing.result())
        except Problem as problem:
            self.app.say(str(problem), bad=True)
        finally:
            hearing.cancel()
            self._hearing = self.preview = None
            self.replies += 1
            self.redraw()

    def _streamed(self, text: str) -> None:
        self.preview = text
        self._drawing = self._drawing or asyncio.get_running_loop().call_later(_FRAME, self.redraw)

    async def _take(self, step: "Callable[[datetime], StepResult]", *, by_itself: bool = False) -> "StepResult":
        async with self._turn:
            self._answered = self._answered if by_itself else time.monotonic()
            result = await off_loop(lambda: step(clock.now()))
        before, view = self.view, result.view
        self.view, was, now = view, before and before.conversation, view.conversation
        if result.model_is_next:  # Before any redraw, which would flash choices that are about to change.
            self.preview = ""
        if by_itself and now and (not was or (was.at, was.question) != (now.at, now.question)):
            self.app.composer.question_arrived(first=before is not None and not was)
        if was and not now:
            self.interrupt()
            self.app.spawn(self.rest())
        if result.arrived and self.app.screen is not self.app.home:
            waiting = tr("A check-in is waiting on the main screen.", "メイン画面にチェックインが来ています。")
            self.app.say(result.notice or waiting)
        elif result.notice or result.arrived:
            self.app.say(result.notice)
        self.app.composer.give_back(result.returned)
        self.redraw()
        if result.arrived:
            self.app.spawn(self.app.reach_user(tr("Time for a check-in", "チェックインの時間です")))
        if result.work_is_due:
            self.work_is_due = True
            asyncio.get_running_loop().call_later(_AFTER_THE_PAINT, self.gathering.wake)
        self.app.view_changed(view)
        if view.language not in (None, words.language()):
            self.app.take_settings(self.app.settings, view.language)
        return result

    async def _take_late(self, result: "StepResult") -> None:
        """Other steps may have overtaken a slow one, so its view is not the one to show."""
        await self._take(lambda now: replace(result, view=self.service.look(now), work_is_due=False))

    async def _look(self) -> None:
        # Every step's own writes wake this, and two threads at work would hold up its paint.
        await asyncio.sleep(self._answered + _AFTER_THE_PAINT - time.monotonic())
        with suppress(Problem):
            await self._take(self.service.tick, by_itself=True)

    async def _catch_up(self) -> None:
        try:
            result = await off_loop(lambda: self.service.catch_up(clock.now()))
        except Problem as problem:
            self.app.say(str(problem), bad=True)
        else:
            await self._take_late(result)
            self.work_is_due = result.work_is_due
