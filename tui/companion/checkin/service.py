"""The whole check-in, for any front end. Its state is on disk and each step takes a lock, so all of them share one."""

import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from tui.base import clock, places
from tui.base.files import locked, make_private_folder
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.checkin.state import CheckIn, Question
from tui.companion.checkin import commands, timekeeping
from tui.companion.checkin.memos import sort_memos
from tui.companion.checkin.steps import Steps, check_ins_path
from tui.companion.checkin.view import Conversation, Exchange, Option, Slot, StepResult, View
from tui.schedule import journal as slots
from tui.voices.lines import greeting

_EVIDENCE_KEEPS = timedelta(seconds=60)


class CheckInService:
    """Any thread may call it. All but the coroutines, `next_slot` and `paths` may wait for a file."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self._steps = Steps(root, settings)
        self._lock = threading.RLock()
        self._started = self._to_trim = False
        self._gathered: tuple[object, datetime] | None = None
        self._asides: tuple[str, ...] = ()
        self._journal = slots.Journal()
        self._voice: object = None
        self._failed_at: datetime | None = None
        self._usage = ""

    def paths(self) -> list[Path]:
        """Call `tick` when one of these changes."""
        return [self.root / places.CHART, slots.journal_path(self.root), check_ins_path(self.root)]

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
        with self._turn(now):
            if not self._started:
                self._started = True
                self._steps.start(now)
            return self._result(now, arrived=self._steps._keep_time(now))

    def apply(self, command: commands.Command, now: datetime) -> StepResult:
        """Raises a Problem when it cannot be done, and has then changed nothing."""
        steps = self._steps
        with self._turn(now):
            steps._returned, steps._overgrown, before = "", False, steps._current()
            notice = self._carry_out(command, now)
            steps.cache.refresh(now)
            steps._line_up(steps._talks.read().check_in, steps._journal.read().waiting, now)
            self._to_trim |= steps._overgrown
            after = steps._current()
            answered = isinstance(command, commands.Answer | commands.Pick) and after != before
            return self._result(now, notice or "", steps._returned, model=answered and self._needs_model(after))

    def take_settings(self, settings: Settings, now: datetime) -> StepResult:
        """Also after a change of language: an untouched check-in is worded again."""
        with self._turn(now):
            self._steps.cache.settings, self._steps.evidence, self._gathered = settings, None, None
            self._steps.cache.refresh(now)
            self._steps.ask_afresh(now)
            return self._result(now)

    def catch_up(self, now: datetime) -> StepResult:
        """The slow work that the user never waits for: trimming the history, and gathering what the agents did."""
        from tui.companion.checkin.suggestions import collect
        from tui.companion.model.sharing import not_shared

        steps = self._steps
        with self._turn(now):
            if self._to_trim:
                self._to_trim = False
                steps.trim(now)
            settings, current = steps.cache.settings, steps._current()
            if not (current or settings.model.backend != "builtin") or not self._is_stale(current, now):
                return self._result(now)
            self._gathered = current and current.at, now
        evidence = collect(self.root, settings, self._journal.saved_at, steps.cache.chart.next_action, now)
        with self._turn(now):
            if settings is steps.cache.settings:
                self._asides = (*evidence.activity.problems[:2], *not_shared(settings, evidence.activity))
                steps.learn(evidence, now)
            return self._result(now)

    async def prepare(self) -> None:
        """The user is at the keyboard: get a model ready for their answer, without sending anything."""
        if self._steps.cache.settings.model.backend != "builtin":
            await (await off_loop(self._model_voice)).prepare(await off_loop(self._steps._current))  # type: ignore[attr-defined]

    async def hear(self, preview: Callable[[str], None]) -> StepResult:
        """The model's turn. `preview` gets as much as it has said. Cancel this, and the built-in question stands.

        A failure is a Problem; the built-in voice then finishes that check-in.
        """
        from tui.companion.model import usage

        steps = self._steps
        if check_in := await off_loop(steps._current):
            try:
                voice = await off_loop(self._model_voice)
                reply = await voice.reply(check_in, await off_loop(steps.scene), preview)  # type: ignore[attr-defined]
            except Problem as problem:
                self._failed_at = check_in.at
                carry_on = tr(". The built-in voice carries on.", "。内蔵の話し手で続けます。")
                raise Problem(f"{problem}{carry_on}") from problem

        def reworded() -> StepResult:
            with self._turn(now := clock.now()):
                if check_in:
                    steps.reword(check_in, reply, now)
                    used = usage.by_day().get(check_in.at.astimezone().date(), {}).get(check_in.at)
                    self._usage = usage.in_words(used) if used else ""
                return self._result(now)

        return await off_loop(reworded)

    async def rest(self) -> None:
        """Let go of what `prepare` started. For the end of a check-in, a quiet while, and quitting."""
        if self._voice:
            await self._voice[1].rest()  # type: ignore[index]

    def prompt(self, now: datetime) -> str:
        """What a model would be sent next, before the user's answer, for the user to read."""
        import json

        from tui.checkin.machine import begin
        from tui.companion.model.sharing import SharedKnowledge
        from tui.voices.forms import form_ahead
        from tui.voices.model import prompt_for

        steps = self._steps
        scene = steps.scene()
        check_in = steps._current() or CheckIn(now, begin(scene.chart.next_action), Question(""), memos=scene.unread)
        prompt = prompt_for(form_ahead(check_in) or "next", check_in, scene, SharedKnowledge(steps))
        user = json.dumps(json.loads(prompt.user), ensure_ascii=False, indent=1)
        return f"# system\n{prompt.system}\n\n# user\n{user}\n\n# schema\n{json.dumps(prompt.schema)}"

    def _model_voice(self) -> object:
        from tui.companion.model import usage
        from tui.companion.model.sharing import SharedKnowledge
        from tui.voices.backends import Usage, open_backend
        from tui.voices.model import ModelVoice

        steps = self._steps
        model, persona = wanted = steps.cache.settings.model, steps.cache.persona

        def used(some: Usage) -> None:
            usage.record(current.at if (current := steps._current()) else clock.now(), some)

        if not self._voice or self._voice[0] != wanted:  # type: ignore[index]
            backend = open_backend(model, persona.model)
            self._voice = wanted, ModelVoice(backend, persona, self.root, SharedKnowledge(steps), used)
        return self._voice[1]  # type: ignore[index]

    @contextmanager
    def _turn(self, now: datetime) -> Iterator[None]:
        with self._lock, ExitStack() as stack:
            with suppress(Problem):  # Without a state folder there is nobody to share with.
                stack.enter_context(locked(make_private_folder(places.root_state(self.root) / "turn")))
            self._steps.cache.refresh(now)
            yield

    def _carry_out(self, command: commands.Command, now: datetime) -> str | None:
        steps = self._steps
        match command:
            case commands.Talk():
                steps.talk(now)
            case commands.Answer(text, question):
                return steps.answer(self._shown(question), text, now)
            case commands.Pick(index, question):
                return steps.answer(self._shown(question), str(index + 1), now)
            case commands.Back():
                steps.back(now)
            case commands.Skip():
                return steps.skip(now)
            case commands.Later():
                return steps.later(now)
            case commands.Undo():
                return steps.undo(now)
            case commands.SetAction(text, project):
                steps.set_action(text, project, now)
            case commands.Memo(text, project):
                return steps.memo(text, project, now)
        return None

    def _shown(self, question: str) -> Question | None:
        if not question:
            return None
        current, shown = self._steps._current(), int(question.partition("-")[0])
        if not current or _id(current, shown) != question:
            raise Problem(tr("The question has changed; nothing was sent.", "質問が変わったため、送信しませんでした。"))
        return Question(current.question.text, current.question.choices[:shown], current.question.details)

    def _needs_model(self, check_in: CheckIn | None) -> bool:
        from tui.voices.forms import form_after

        if not check_in or self._steps.cache.settings.model.backend == "builtin" or check_in.at == self._failed_at:
            return False
        return form_after(check_in) is not None

    def _is_stale(self, current: CheckIn | None, now: datetime) -> bool:
        gathered = self._gathered
        return not gathered or gathered[0] != (current and current.at) or abs(now - gathered[1]) > _EVIDENCE_KEEPS

    def _result(
        self, now: datetime, notice: str = "", returned: str = "", *, arrived: bool = False, model: bool = False
    ) -> StepResult:
        current = self._steps._current()
        is_new = current is not None and (not self._gathered or self._gathered[0] != current.at)
        if is_new:
            self._steps.evidence, self._asides, self._usage = None, (), ""
        return StepResult(self._view(now), notice, returned, arrived, model, is_new or self._to_trim)

    def _view(self, now: datetime) -> View:
        steps = self._steps
        cache, current = steps.cache, steps._current()
        chart, timetable = cache.chart, cache.timetable
        self._journal = journal = steps._journal.read()
        recent, away = islice(chart.history(), 30), timetable.away(now)
        conversation = self._conversation(current) if current else None
        return View(
            now=now,
            language=cache.settings.language or chart.own_language,
            readable=not cache.chart_problem,
            action=chart.next_action,
            waiting=(),
            memos=sort_memos(chart, journal)[0],
            slots=tuple(Slot(slot, journal.marks.get(slot)) for slot in timetable.slots_on(now.date())),
            is_asking=journal.waiting is not None,
            next_slot=slots.next_slot(journal, timetable, now),
            coming=timekeeping.coming(journal, timetable, now),
            away_until=away and away.end,
            today=tuple(past for past in recent if past.reviewed_at and past.reviewed_at.date() == now.date())[::-1],
            conversation=conversation,
            problems=tuple(filter(None, (*cache.problems, str(steps._journal.problem or steps._talks.problem or "")))),
        )

    def _conversation(self, check_in: CheckIn) -> Conversation:
        steps, question = self._steps, check_in.question
        greets = not steps._talks.read().aside
        if any(choice.move == "nothing" for choice in question.choices):
            hint = tr("Type the next action, or a number", "次のアクションを入力するか、番号で選択")
        else:
            hint = (
                tr("A number, or your own words", "番号か、自由に入力")
                if question.choices
                else tr("Type here", "ここに入力")
            )
        return Conversation(
            at=check_in.at,
            greeting=greeting(steps.cache.persona, check_in.at.astimezone()) if greets else "",
            notes=(*(steps.evidence.digest if steps.evidence and greets else ()), *self._asides),
            memos=check_in.memos,
            earlier=tuple(Exchange(turn.question.text, turn.said) for turn in check_in.turns),
            recalled=steps.kept_back,
            question=question.text,
            details=question.details,
            options=tuple(Option(choice.label, choice.reason) for choice in question.choices),
            hint=hint,
            usage=self._usage,
            id=_id(check_in, len(question.choices)),
        )


def _id(check_in: CheckIn, shown: int) -> str:
    question = check_in.question
    asked = len(check_in.turns), question.text, question.details, [choice.label for choice in question.choices[:shown]]
    return f"{shown}-{zlib.crc32(ascii(asked).encode()):08x}"
