"""The whole check-in, for any front end. Its state is on disk and each step takes a lock, so all of them share one."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tui.base import clock, places
from tui.base.files import locked, make_private_folder
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.threads import in_background, off_loop
from tui.checkin import machine
from tui.checkin.state import CheckIn, Digest
from tui.checkin.voice import Scene
from tui.companion.checkin import commands, saving, timing
from tui.companion.checkin.digest_window import digest_window, is_final
from tui.companion.checkin.dispatch import carry_out
from tui.companion.checkin.steps import Steps
from tui.companion.checkin.view import StepResult, View
from tui.companion.checkin.viewing import Asides, view_of
from tui.companion.recalling import Recall
from tui.records.chart import vanished
from tui.records.chart.backups import keep_backup
from tui.schedule import journal as slots
from tui.voices.form import is_for_the_model

if TYPE_CHECKING:
    from tui.companion.model.voice import ModelVoice

_EVIDENCE_KEEPS = timedelta(seconds=60)


class CheckInService:
    """Any thread may call it. All but the coroutines, `next_slot` and `paths` may wait for a file."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self._steps = Steps(root, settings)
        self._recall = Recall(root)
        self._lock = threading.RLock()
        self._journal = slots.Journal()
        self._started = self._to_trim = False
        self._about: datetime | None = None
        """The time of the check-in that the asides and the offers are for."""
        self._gathered: datetime | None = None
        self._asides = Asides()
        self._vanished: tuple[vanished.Vanished, ...] = ()
        self._backed_up: object = None
        self._not_upgraded = ""

    def paths(self) -> list[Path]:
        """Call `tick` when one of these changes."""
        return [self.root / places.CHART, self._steps.journal.path, self._steps.open.path]

    def next_slot(self, now: datetime) -> datetime | None:
        """When to call `tick` next, as of the last step. It reads no file."""
        return slots.next_slot(self._journal, self._steps.cache.timetable, now)

    def look(self, now: datetime) -> View:
        """Only reads."""
        with self._lock:
            self._steps.cache.refresh(now)
            return self._view(now)

    def tick(self, now: datetime) -> StepResult:
        """Bring the check-in in line with the clock and the files. With no action, the first opens a check-in."""
        steps = self._steps
        with self._turn(now):
            arrived = timing.arrive(steps, now)
            if not self._started:
                self._started = True
                self._ask_afresh()
                if not (steps.cache.chart.next_action or steps.cache.chart_problem or steps.current()):
                    steps.talk(now)
            if self._backed_up is not steps.cache.chart:
                self._backed_up = steps.cache.chart
                keep_backup(self.root, steps.cache.chart.text.encode())
            self._vanished = tuple(vanished.vanished_entries(self.root))
            return replace(self._result(now), arrived=arrived)

    def apply(self, command: commands.Command, now: datetime) -> StepResult:
        """Raises a Problem when it cannot be done, and has then changed nothing."""
        steps = self._steps
        with self._turn(now):
            before = steps.open.read()
            notice, returned = carry_out(steps, command, now)
            if self._vanished:
                self._vanished = tuple(vanished.vanished_entries(self.root))
            steps.cache.refresh(now)
            if steps.open.read().saved not in (None, before.saved):
                self._to_trim = saving.is_overgrown(steps.cache.chart)
            timing.line_up(steps, now)
            self._follow_the_check_in()
            after, model_is_next = steps.current(), False
            if not after or after.turns not in [each.turns for each in (before.check_in, before.aside) if each]:
                self._asides = self._asides._replace(recalled=())
                if after and after.turns and isinstance(command, commands.Answer | commands.Pick):
                    model_is_next = self._has_model(after) and is_for_the_model(after)
                    if not model_is_next:
                        self._asides = self._asides._replace(recalled=self._recall.strong_match(after))
            return replace(self._result(now), notice=notice, returned=returned, model_is_next=model_is_next)

    def take_settings(self, settings: Settings, now: datetime) -> StepResult:
        """Also after a change of language: an untouched check-in is worded again."""
        with self._lock:
            self._steps.cache.settings, self._steps.offers, self._gathered = settings, ((), (), ""), None
            with self._turn(now):
                self._ask_afresh()
                return self._result(now)

    def catch_up(self, now: datetime) -> StepResult:
        """The slow work that the user never waits for: trimming the history, and gathering what the agents did."""
        from tui.companion.checkin.suggestions import collect
        from tui.companion.model.sharing import not_shared

        steps = self._steps
        with self._turn(now):
            if self._to_trim:
                self._to_trim = False
                saving.archive_history(self.root, now - saving.KEPT_AT_A_SAVE)
                steps.cache.refresh(now)
            result, settings, current = self._result(now), steps.cache.settings, steps.current()
            is_old = self._gathered is not None and abs(now - self._gathered) > _EVIDENCE_KEEPS
            if not (
                self._needs_evidence()
                or (current and is_old)
                or (self._has_model(None) and (is_old or not self._gathered))
            ):
                return result
            self._gathered, about = now, self._about
            since, until = digest_window(steps.open.read(), now)
            action = steps.cache.chart.next_action
        found = collect(self.root, settings, since, until, action)
        with self._turn(now):
            if settings is steps.cache.settings and about == self._about:
                steps.offers = found.suggestions, found.accounts, str(found.workplace)
                self._model.activity = found.activity
                notes = (*found.activity.problems[:2], *not_shared(settings, found.activity))
                self._asides = self._asides._replace(notes=notes)
                if not is_final(steps.open.read().check_in):
                    steps.take_digest(Digest(found.digest, until))
                steps.add_late_offers()
            return self._result(now)

    def unstored(self) -> list[str]:
        """What the user has typed that is held only in memory, because the state folder cannot be written."""
        with self._lock:
            kept = self._steps.open.read()
            drafts = [each.draft for each in (kept.check_in, kept.aside) if each and self._steps.open.problem]
            return [line.body for draft in drafts for line in draft.lines]

    async def warm(self) -> None:
        """Load what a model needs, so that the first answer does not wait for it. It starts and sends nothing."""
        if self._has_model(None):
            await (await off_loop(lambda: self._model)).warm()

    async def prepare(self) -> None:
        """The user is at the keyboard: get ready for their answer, without sending anything."""
        in_background(self._recall.read)
        if self._has_model(None):
            await (await off_loop(lambda: self._model)).prepare()

    async def hear(self, preview: Callable[[str], None]) -> StepResult:
        """The model's turn. `preview` gets as much as it has said. Cancel this, and the built-in question stands.

        A failure is a Problem; the built-in voice then finishes that check-in.
        """
        model, check_in, scene = await off_loop(self._for_the_model)
        reply = await model.reply(check_in, scene, preview) if check_in and check_in.turns else None

        def taken() -> StepResult:
            with self._turn(now := clock.now()):
                if check_in and reply:
                    self._steps.take_reply(check_in, reply)
                    self._asides = self._asides._replace(recalled=model.kept_back)
                return self._result(now)

        return await off_loop(taken)

    async def rest(self) -> None:
        """Let go of what `prepare` started. For the end of a check-in, a quiet while, and quitting."""
        self._recall.release()
        if "_model" in self.__dict__:
            await self._model.rest()

    def prompt(self, now: datetime) -> str:
        """What a model would be sent next, before the user's answer, for the user to read."""
        model, check_in, scene = self._for_the_model()
        return model.shown_prompt(check_in or CheckIn(now, machine.begin(scene.chart.next_action)), scene)

    @cached_property
    def _model(self) -> "ModelVoice":
        from tui.companion.model.voice import ModelVoice

        return ModelVoice(self._steps.cache, self._recall)

    def _has_model(self, check_in: CheckIn | None) -> bool:
        if self._steps.cache.settings.model.backend == "builtin":
            return False
        return check_in is None or check_in.at != self._model.failed_at

    def _for_the_model(self) -> tuple["ModelVoice", CheckIn | None, Scene]:
        with self._lock:
            if self._not_upgraded:  # The chart may still lack the marks that say what is not to be sent.
                raise Problem(self._not_upgraded)
            return self._model, self._steps.current(), self._steps.scene()

    @contextmanager
    def _turn(self, now: datetime) -> Iterator[None]:
        with self._lock, ExitStack() as stack:
            with suppress(Problem):  # Without a state folder there is nobody to share with.
                stack.enter_context(locked(make_private_folder(places.root_state(self.root) / "turn")))
            self._steps.cache.refresh(now)
            self._upgrade(now)
            timing.settle(self._steps, now)
            yield

    def _upgrade(self, now: datetime) -> None:
        steps, state = self._steps, places.root_state(self.root)
        self._not_upgraded = ""
        if any(os.path.exists(state / name) for name in ("check-in.json", "borrowed.json")):
            from tui.companion.checkin.upgrade import upgrade

            try:
                upgrade(self.root, steps.open)
            except Problem as problem:
                self._not_upgraded = str(problem)
            steps.cache.refresh(now)
            kept = steps.open.read()
            old = {"check_in": kept.check_in, "aside": kept.aside}
            steps.keep(**{name: steps.asked(each) for name, each in old.items() if each and not each.question.text})

    def _ask_afresh(self) -> None:
        if (check_in := self._steps.open.read().check_in) and not check_in.touched:
            self._steps.keep(check_in=self._steps.asked(check_in))

    def _needs_evidence(self) -> bool:
        check_in = self._steps.open.read().check_in
        if not (current := self._steps.current()):
            return False
        if self._gathered is None or (current == check_in and not current.digest):
            return True
        answered_at = current.answered_at if current == check_in else None
        return answered_at is not None and self._gathered < answered_at and not is_final(check_in)

    def _follow_the_check_in(self) -> None:
        if (current := self._steps.current()) and current.at != self._about:
            self._about, self._gathered, self._asides, self._steps.offers = current.at, None, Asides(), ((), (), "")

    def _result(self, now: datetime) -> StepResult:
        timing.line_up(self._steps, now)
        self._follow_the_check_in()
        return StepResult(self._view(now), work_is_due=self._to_trim or self._needs_evidence())

    def _view(self, now: datetime) -> View:
        self._journal, asides = self._steps.journal.read(), self._asides
        if "_model" in self.__dict__:
            asides = asides._replace(usage=self._model.usage_at(self._about))
        return view_of(self._steps, asides, self._vanished, now)
