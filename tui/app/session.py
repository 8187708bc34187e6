"""Between the desk and the main screen: each step runs on a thread, and its view is then drawn."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from tui.app.feed import Feed
from tui.app.voice_link import VoiceLink
from tui.base import clock, words
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr

if TYPE_CHECKING:
    from tui.app.app import Itako
    from tui.checkin.state import Choice, Question
    from tui.companion.checkin.old_view import View
    from tui.companion.checkin.steps import Steps

_EVIDENCE_KEEPS = 60.0
_AFTER_THE_PAINT = 0.08


class Session:
    desk: "Steps"

    def __init__(self, app: "Itako") -> None:
        self.app = app
        self.view: View | None = None
        self.voice = VoiceLink(self)
        self.started = asyncio.Event()
        self.looking, self.gathering = Feed(self._look), Feed(self._gather)
        self.offer = ""
        self.asides: tuple[str, ...] = ()
        """Lines beside the conversation: sources that were left out, and what the model is not told."""
        self._turn = asyncio.Lock()
        self._gathered = self._answered = 0.0
        self._to_trim = False
        self._prepared_for: object = ()

    @property
    def question(self) -> "Question | None":
        return self.view.check_in.question if self.view and self.view.check_in else None

    async def start(self) -> None:
        def load() -> "Steps":
            import tui.app.showing  # noqa: F401
            from tui.companion.checkin.steps import Steps

            return Steps(self.app.root, self.app.settings)

        self.desk = await off_loop(load)
        await self._take(lambda desk, now: desk.start(now), by_itself=True)
        self.started.set()
        self.app.spawn(self.looking.keep_running())
        self.app.spawn(self.gathering.keep_running())

    async def step(self, step: "Callable[[Steps, datetime], str | None]") -> "View":
        await self.started.wait()
        return await self._take(step)

    async def answer(
        self, shown: "Question | None", given: "Choice | str", taken: Callable[[], None] = lambda: None
    ) -> None:
        """`taken` is called once the answer is stored. A Problem is raised only before that."""
        await self.started.wait()
        self.engaged()
        view = await self._take(lambda desk, now: desk.answer(shown, given, now), drawn=False)
        taken()
        try:
            check_in = view.check_in
            if check_in and (reply := await self.voice.reply(check_in)):
                await self._take(lambda desk, now: desk.reword(check_in, reply, now), drawn=False)
        finally:
            self.voice.preview = None
            self.redraw()
        if self.question:
            self.engaged()

    def engaged(self) -> None:
        """The user is at the keyboard, so it is worth getting ready for their answer."""
        check_in = self.view and self.view.check_in
        if self.view and self._prepared_for != (ahead := (check_in and len(check_in.turns), self.view.now.minute)):
            self._prepared_for = ahead
            if check_in or self.app.settings.model.backend != "builtin":
                self._gather_if_stale()
            self.app.spawn(self.voice.prepare(check_in))

    def redraw(self) -> None:
        from tui.app.showing import show

        if self.view:
            show(self, self.view)

    async def settle(self) -> None:
        """Finish what is under way, before quitting."""
        with suppress(Problem):
            await self._trim()

    async def _take(
        self, step: "Callable[[Steps, datetime], str | None]", *, by_itself: bool = False, drawn: bool = True
    ) -> "View":
        async with self._turn:
            self._answered = self._answered if by_itself else time.monotonic()
            view = await off_loop(lambda: self.desk.do(lambda now: step(self.desk, now), clock.now()))
        before, self.view = self.view, view
        was, now = before and before.check_in, view.check_in
        if by_itself and now and (not was or (was.at, was.question) != (now.at, now.question)):
            self.app.composer.question_arrived(first=before is not None and not was)
        if now and (not was or was.at != now.at):
            self.desk.evidence, self.asides, self.voice.usage = None, (), ""
            asyncio.get_running_loop().call_later(_AFTER_THE_PAINT, self.gathering.wake)
        if was and not now:
            self.voice.interrupt()
            self.app.spawn(self.voice.rest())
        if view.arrived and self.app.screen is not self.app.home:
            self.app.say(
                view.notice or tr("A check-in is waiting on the main screen.", "メイン画面にチェックインが来ています。")
            )
        elif view.notice or view.arrived:
            self.app.say(view.notice)
        self.app.composer.give_back(view.returned)
        if drawn:
            self.redraw()
        if view.arrived:
            self.app.spawn(self.app.reach_user(tr("Time for a check-in", "チェックインの時間です")))
        if view.overgrown:
            self._to_trim = True
            asyncio.get_running_loop().call_later(_AFTER_THE_PAINT, lambda: self.app.spawn(self._trim()))
        self.app.view_changed(view)
        if (wanted := self.app.settings.language or view.chart.own_language) not in (None, words.language()):
            self.app.take_settings(self.app.settings, wanted)
        return view

    async def _look(self) -> None:
        # Every step's own writes wake this, and two threads at work would hold up its paint.
        await asyncio.sleep(self._answered + _AFTER_THE_PAINT - time.monotonic())
        with suppress(Problem):
            await self._take(lambda desk, now: None, by_itself=True)

    async def _trim(self) -> None:
        async with self._turn:
            if self._to_trim:
                self._to_trim = False
                await off_loop(lambda: self.desk.trim(clock.now()))

    def _gather_if_stale(self) -> None:
        if time.monotonic() - self._gathered > _EVIDENCE_KEEPS:
            self.gathering.wake()

    async def _gather(self) -> None:
        self._gathered = time.monotonic()
        view, settings = self.view, self.app.settings
        assert view

        def gather() -> "Callable[[Steps, datetime], None]":
            import tui.companion.checkin.follow_up  # noqa: F401  So that the first save need not wait for it.
            from tui.companion.checkin.suggestions import collect
            from tui.companion.model.sharing import not_shared

            evidence = collect(self.app.root, settings, view.journal.saved_at, view.chart.next_action, clock.now())
            self.asides = (*evidence.activity.problems[:2], *not_shared(settings, evidence.activity))
            return lambda desk, now: desk.learn(evidence, now)

        learn = await off_loop(gather)
        if settings is self.app.settings:  # Else `exclude` may have changed, and another gathering is on its way.
            await self._take(learn)
