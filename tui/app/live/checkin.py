"""The check-in service, as the app uses it: each step runs on a thread, in turn, and its view is then posted."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from tui.app.contract import Context, HistoryReader, LivePart, Seen, ViewChanged
from tui.app.live.drafts import LiveDrafts
from tui.app.live.notices import reach_user
from tui.app.live.voice import LiveVoice
from tui.app.runtime.refresh import Refresher
from tui.base import clock, words
from tui.base.plain import number_in
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin import commands
from tui.companion.checkin.service import CheckInService
from tui.companion.checkin.view import Conversation, StepResult, View

_AFTER_THE_PAINT = 0.08

NextSlot = Callable[[datetime], datetime | None]


class LiveCheckIn(LivePart):
    def __init__(self, context: Context, drafts: LiveDrafts) -> None:
        self._context, self._drafts = context, drafts
        self._service = CheckInService(context.root, context.settings)
        self._voice = LiveVoice(self._service, self._post_view)
        self._view: View | None = None
        self._seen = Seen()
        self._ticking, self._catching_up = Refresher(self._tick), Refresher(self._catch_up)
        self._started = asyncio.Event()
        self._one_step, self._one_answer = asyncio.Lock(), asyncio.Lock()
        self._ring_at: Callable[[NextSlot], None] = lambda _: None
        self._stepped = 0.0
        self._prepared_for: object = ()
        self.work_is_due = False

    @property
    def _conversation(self) -> Conversation | None:
        return self._view.conversation if self._view else None

    async def start(self) -> None:
        with self._context.guarded():
            await self._tick()
        self._started.set()
        self._context.keep_running(self._catching_up)

    async def keep_up(self, ring_at: Callable[[NextSlot], None]) -> None:
        """From now on, follow the files and the slots."""
        self._ring_at = ring_at
        ring_at(self._service.next_slot)
        await off_loop(lambda: self._context.follow("check-in", self._service.paths(), self._ticking.wake))
        self._context.keep_running(self._ticking)
        self._context.start(self._service.warm())

    async def finish(self) -> None:
        self._voice.interrupt()
        async with self._one_answer:
            if self.work_is_due and not self._conversation:  # A save has left the history to be trimmed.
                await self._catch_up()
        await self._voice.rest()

    def unstored(self) -> list[str]:
        return self._service.unstored()

    def prompt(self) -> str:
        return self._service.prompt(clock.now())

    def time_passed(self, now: datetime) -> None:
        self._ticking.wake()
        if self._voice.is_idle:
            self._prepared_for = ()
            self._context.start(self._voice.rest())

    def settings_changed(self) -> None:
        async def take_settings() -> None:
            await self._take(lambda now: self._service.take_settings(self._context.settings, now))
            await self._service.warm()

        self._context.start(take_settings())

    def histories_changed(self, by: HistoryReader) -> None:
        """At the first start the question is up before the sessions that it could offer have been read."""
        if by == "the end of the first read" and self._conversation and not self._conversation.earlier:
            self.settings_changed()

    def engage(self) -> None:
        talk = self._conversation
        if self._view and self._prepared_for != (ahead := (talk and len(talk.earlier), self._view.now.minute)):
            self._prepared_for = ahead
            self._catching_up.wake()
            self._context.start(self._voice.prepare())

    async def apply(self, command: commands.Command, taken: Callable[[], None] = lambda: None) -> None:
        await self._started.wait()
        result = await self._take(lambda now: self._service.apply(command, now), taken)
        if result.model_is_next:
            await self._hear()

    async def answer(self, text: str, seen: Seen, taken: Callable[[], None]) -> None:
        async with self._one_answer:
            await self._started.wait()
            async with self._one_step:  # A key before this one may have brought up the question.
                pass
            is_number = number_in(text) is not None
            if is_number and seen.replies != self._seen.replies:
                raise Problem(
                    tr(
                        "Here are the choices; Enter sends your number.",
                        "選択肢が出ました。この番号でよければ Enter を押してください。",
                    )
                )
            asked = self._conversation if is_number or seen.arrivals == self._seen.arrivals else None
            await self._give(commands.Answer(text, asked.id if asked else ""), taken)

    async def pick(self, shown: Conversation, index: int) -> None:
        async with self._one_answer:
            now = self._conversation
            # Else a second Enter on a question that has gone.
            if now and (now.earlier, now.question, now.details) == (shown.earlier, shown.question, shown.details):
                await self._give(commands.Pick(index, shown.id), lambda: None)

    async def step_back(self) -> None:
        if not self._voice.interrupt():
            async with self._one_answer:
                await self.apply(commands.Back())

    async def _give(self, answer: commands.Command, taken: Callable[[], None]) -> None:
        self.engage()
        await self.apply(answer, taken)
        if self._conversation:
            self.engage()

    async def _hear(self) -> None:
        try:
            if result := await self._voice.hear():
                await self._take_late(result)
        except Problem as problem:
            self._context.say(str(problem), bad=True)
        finally:
            self._voice.preview = None
            self._seen = self._seen._replace(replies=self._seen.replies + 1)
            self._post_view()

    async def _tick(self) -> None:
        # Every step's own writes wake this, and two threads at work would hold up its paint.
        await asyncio.sleep(self._stepped + _AFTER_THE_PAINT - time.monotonic())
        with suppress(Problem):
            await self._take(self._service.tick, by_itself=True)

    async def _catch_up(self) -> None:
        if self.work_is_due or self._prepared_for:
            result = await off_loop(lambda: self._service.catch_up(clock.now()))
            await self._take_late(result)
            self.work_is_due = result.work_is_due

    async def _take_late(self, result: StepResult) -> None:
        """Other steps may have overtaken a slow one, so its view is not the one to show."""
        await self._take(lambda now: replace(result, view=self._service.look(now), work_is_due=False), by_itself=True)

    async def _take(
        self,
        step: Callable[[datetime], StepResult],
        taken: Callable[[], None] = lambda: None,
        *,
        by_itself: bool = False,
    ) -> StepResult:
        async with self._one_step:
            self._stepped = self._stepped if by_itself else time.monotonic()
            result = await off_loop(lambda: step(clock.now()))
        taken()
        before, self._view = self._view, (view := result.view)
        if result.model_is_next:  # Before the view is posted, or choices would flash that are about to change.
            self._voice.preview = ""
        if before and by_itself and view.conversation and not before.conversation:
            self._seen = self._seen._replace(arrivals=self._seen.arrivals + 1)
        if before and before.conversation and not view.conversation:
            self._voice.interrupt()
            self._prepared_for = ()
            self._context.start(self._voice.rest())
        if before and before.next_slot != view.next_slot:
            self._ring_at(self._service.next_slot)
        if view.language not in (None, words.language()):
            self._context.take_settings(self._context.settings, view.language)
        self._post_view(by_itself=by_itself, notice=result.notice, arrived=result.arrived)
        self._follow_up(result)
        return result

    def _follow_up(self, result: StepResult) -> None:
        self._drafts.give_back("answer", result.returned)
        if result.arrived:
            self._context.start(reach_user(self._context, tr("Time for a check-in", "チェックインの時間です")))
        if result.work_is_due:
            self.work_is_due = True
            asyncio.get_running_loop().call_later(_AFTER_THE_PAINT, self._catching_up.wake)

    def _post_view(self, *, by_itself: bool = False, notice: str = "", arrived: bool = False) -> None:
        if self._view:
            self._context.post(ViewChanged(self._view, self._voice.preview, self._seen, by_itself, notice, arrived))
