"""Holding check-ins. The state is on disk and each step takes a lock, so two apps on one root share one check-in."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.base.files import locked, make_private_folder
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.state import KeptState
from tui.base.words import tr
from tui.checkin import machine
from tui.checkin.state import Answers, CheckIn, Choice, Opener, Question, Step, Turn, still_asked
from tui.checkin.voice import Reply, Scene
from tui.companion.checkin import saving, timekeeping
from tui.companion.checkin.chart_cache import ChartCache
from tui.companion.checkin.memos import MOST_MEMOS, add_memo, sort_memos
from tui.companion.checkin.old_view import View
from tui.companion.model.provenance import note_borrowed
from tui.records.chart.entries import tidy
from tui.schedule import journal as slots
from tui.schedule.journal import Journal, journal_path
from tui.voices import builtin
from tui.voices.lines import greeting

if TYPE_CHECKING:
    from tui.companion.checkin.suggestions import SinceLastCheckIn


class OpenCheckIns(Struct, frozen=True):
    check_in: CheckIn | None = None
    """Shown while the journal says that one is waiting. After a skip, one with answers is kept for the next slot."""
    aside: CheckIn | None = None
    """Begun by typing, by a row or by undo. It is shown in front of the check-in."""
    opener: Opener = Opener()
    saved: saving.Saved | None = None


def check_ins_path(root: Path) -> Path:
    return places.root_state(root) / "check-in.json"


class Steps:
    """One thread at a time. A step raises a Problem when it cannot be done, and has then changed nothing."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self.cache = ChartCache(root, settings)
        self.evidence: SinceLastCheckIn | None = None
        self.kept_back: tuple[str, ...] = ()
        """What a look-up for the last answer found in projects that the model may not see."""
        self._journal = KeptState(journal_path(root), Journal)
        self._talks = KeptState(check_ins_path(root), OpenCheckIns)
        self._returned, self._overgrown = "", False

    def do(self, step: Callable[[datetime], str | None], now: datetime) -> View:
        """Take one of the steps below, then bring the check-in in line with the clock and the files."""
        with ExitStack() as stack:
            with suppress(Problem):  # Without a state folder there is nobody to share with.
                stack.enter_context(locked(make_private_folder(places.root_state(self.root) / "turn")))
            self.cache.refresh(now)
            self._returned, self._overgrown = "", False
            notice = step(now)
            self.cache.refresh(now)
            arrived = self._keep_time(now)
            view = self._view(now)._replace(arrived=arrived, notice=notice or "")
            return view._replace(returned=self._returned, overgrown=self._overgrown)

    def ask_afresh(self, now: datetime) -> None:
        """Word an untouched check-in again, since the language or the persona may have changed."""
        if (check_in := self._talks.read().check_in) and not check_in.touched:
            self._keep(check_in=self._asked(check_in))

    def start(self, now: datetime) -> None:
        self.ask_afresh(now)
        if not (self.cache.chart.next_action or self.cache.chart_problem or self._current()):
            journal = self._journal.read()
            if slots.arrive(journal, self.cache.timetable, None, now).waiting is None:
                self.talk(now)

    def talk(self, now: datetime) -> None:
        if self.cache.chart_problem:
            raise Problem(self.cache.chart_problem)
        self._journal.update(lambda old: old if old.is_waiting(now) else slots.opened(old, now))

    def skip(self, now: datetime) -> str:
        return timekeeping.skip(self._journal, self.cache.timetable, now)

    def later(self, now: datetime) -> str:
        return timekeeping.remind_later(self._journal, now)

    def undo(self, now: datetime) -> str | None:
        talks, skip = self._talks.read(), slots.undoable_skip(self._journal.read(), now)
        if skip and (not talks.saved or skip.at >= talks.saved.at):
            return timekeeping.undo_skip(self._journal, now)
        if not talks.saved or talks.aside:
            return tr("Nothing to undo.", "取り消せるものはありません。")
        self._keep(aside=CheckIn(now, Answers("undo"), builtin.ask_to_undo(talks.saved.read_back)))
        return None

    def trim(self, now: datetime) -> None:
        saving.archive_history(self.root, now - saving.KEPT_AT_A_SAVE)

    def set_action(self, text: str, project: str, now: datetime) -> None:
        """From a row: the same machine, entered at `next`."""
        aside = self._talks.read().aside
        begun = aside if aside and aside.touched else self._begin(now, "next")
        self._keep(aside=self._advanced(begun, Choice(text, "action", tidy(text), project=project), None))

    def memo(self, text: str, project: str, now: datetime) -> str:
        note_borrowed(self.root, tidy(text), project)
        add_memo(self.root, text, now)
        return tr("Memo saved.", "メモを保存しました。")

    def answer(self, shown: Question | None, given: Choice | str, now: datetime) -> str | None:
        """`shown` is the question that the user was looking at, so an answer never lands on another.

        With none, the text begins a talk, in front of any check-in that arrived while it was being typed.
        """
        current = self._current() if shown else self._talks.read().aside
        if not still_asked(shown, current.question if current else None):
            raise Problem(tr("The question has changed; nothing was sent.", "質問が変わったため、送信しませんでした。"))
        check_in, self.kept_back = current or self._begin(now, "talk"), ()
        picked = given if isinstance(given, Choice) else machine.numbered_choice(shown or check_in.question, given)
        if picked and picked.move in ("save", "memo", "undo", "close"):
            return self._end(check_in, picked, now)
        typed = None if picked else tidy(str(given))
        advanced = self._advanced(check_in, picked or Choice("", "text", typed or ""), typed)
        self._put(advanced) if current else self._keep(aside=advanced)
        return None

    def back(self, now: datetime) -> None:
        if not (current := self._current()):
            return
        self.kept_back = ()
        if turn := current.turns[-1] if current.turns else None:
            self._returned = "" if turn.choice else turn.said
            answers = replace(turn.answers, theirs=current.answers.theirs)
            self._put(replace(current, answers=answers, question=turn.question, turns=current.turns[:-1]))
        if self._talks.read().aside and len(current.turns) <= 1:
            self._keep(aside=None)

    def reword(self, before: CheckIn, reply: Reply, now: datetime) -> None:
        """Put a model's words on the question, unless the check-in has moved on."""
        if (current := self._current()) and current.turns == before.turns:
            check_in = replace(current, answers=reply.answers)
            self._put(replace(check_in, question=builtin.ask(check_in, self.scene(), reply.say, reply.choices)))

    def learn(self, evidence: "SinceLastCheckIn", now: datetime) -> None:
        """Suggestions that come after their question go below its choices, so that no number changes."""
        self.evidence = evidence
        current = self._current()
        if current and current.answers.step == "next":
            known = current.question.choices
            if not any(choice.suggestion or choice.move == "opinion" for choice in known):
                fresh = builtin.ask(current, self.scene()).choices
                late = [choice for choice in fresh if choice.suggestion or choice.move == "opinion"]
                self._put(replace(current, question=replace(current.question, choices=(*known, *late))))

    def scene(self) -> Scene:
        chart = self.cache.chart
        unread = sort_memos(chart, self._journal.read())[0]
        scene = Scene(chart, self.cache.persona, unread, opener=self._talks.read().opener)
        if not self.evidence:
            return scene
        return scene._replace(suggestions=self.evidence.suggestions, workplace=str(self.evidence.workplace))

    def _current(self) -> CheckIn | None:
        talks = self._talks.read()
        return talks.aside or (talks.check_in if self._journal.read().waiting else None)

    def _keep(self, **changes: object) -> None:
        self._talks.update(lambda old: replace(old, **changes))

    def _put(self, check_in: CheckIn | None) -> None:
        self._keep(**{"aside" if self._talks.read().aside else "check_in": check_in})

    def _asked(self, check_in: CheckIn) -> CheckIn:
        return replace(check_in, question=builtin.ask(check_in, self.scene()))

    def _begin(self, at: datetime, step: Step | None = None) -> CheckIn:
        """A whole check-in, with its greeting and memos, unless it is entered at a step."""
        chart = self.cache.chart
        unread, stale = sort_memos(chart, self._journal.read())
        shown = () if step else unread[:MOST_MEMOS]
        check_in = CheckIn(at, machine.begin(chart.next_action, step), Question(""), (), shown, stale)
        return check_in if step == "talk" else self._asked(check_in)

    def _advanced(self, check_in: CheckIn, choice: Choice, typed: str | None) -> CheckIn:
        answers = machine.advance(check_in.answers, choice)
        note_borrowed(self.root, choice.value, choice.project)
        turn = Turn(check_in.answers, check_in.question, typed or choice.label, None if typed else choice)
        return self._asked(replace(check_in, answers=answers, turns=(*check_in.turns, turn)))

    def _end(self, check_in: CheckIn, choice: Choice, now: datetime) -> str | None:
        if choice.move == "save":
            return self._save(check_in, now)
        said = self.memo(choice.value, "", now) if choice.move == "memo" else None
        if choice.move == "undo" and (saved := self._talks.read().saved):
            saving.undo(self.root, saved)
            self._keep(saved=None)
            said = tr("The save is undone.", "保存を取り消しました。")
        self._keep(aside=None)
        return said

    def _save(self, check_in: CheckIn, now: datetime) -> str:
        from tui.companion.checkin.follow_up import follow_up

        try:
            saved = saving.save(self.root, check_in, now)
        except saving.ActionChanged as changed:
            self._put(self._asked(replace(check_in, answers=replace(check_in.answers, theirs=changed.theirs))))
            return tr(
                "The next action changed meanwhile. Nothing is saved yet.",
                "途中で次のアクションが変更されました。まだ保存していません。",
            )
        talks, self._overgrown = self._talks.read(), saving.is_overgrown(self.cache.chart)
        behind = talks.check_in if talks.aside else None
        if check_in.answers.action is not None and not (behind and behind.touched):
            self._journal.update(lambda old: slots.saved(old, saved.action, now))
            behind = None
        self._talks.write(OpenCheckIns(behind, None, check_in.answers.opener or talks.opener, saved))
        return follow_up(self.root, check_in, now) or builtin.farewell(check_in, self.scene())

    def _keep_time(self, now: datetime) -> bool:
        """Says whether a slot or a reminder has just come."""
        timetable, action = self.cache.timetable, self.cache.chart.next_action
        check_in, before = self._talks.read().check_in, self._journal.read()
        under_way = check_in is not None and check_in.touched

        def kept(journal: Journal) -> Journal:
            if not under_way:
                return slots.withdraw(journal, timetable, action, now)
            return slots.opened(journal, now) if journal.waiting and not journal.is_waiting(now) else journal

        settled = self._journal.update(kept) if before.waiting else before
        journal = settled
        if slots.arrive(settled, timetable, action, now) != settled:
            journal = self._journal.update(lambda old: slots.arrive(old, timetable, action, now))
        self._line_up(check_in, journal.waiting, now)
        return journal.waiting is not None and journal.waiting != settled.waiting

    def _line_up(self, check_in: CheckIn | None, waiting: datetime | None, now: datetime) -> None:
        if (aside := self._talks.read().aside) and (at := max(aside.at, waiting or aside.at)).date() < now.date():
            self._keep(aside=self._asked(replace(aside, at=now)))
        elif aside and at != aside.at:
            self._keep(aside=self._asked(replace(aside, at=at)))
        if check_in and check_in.touched:
            if waiting and waiting != check_in.at:
                retimed = replace(check_in, at=waiting)
                self._keep(check_in=self._asked(retimed) if retimed.question.details else retimed)
        elif not waiting or self.cache.chart_problem:
            self._keep(check_in=None) if check_in else None
        elif not check_in or (check_in.at, check_in.answers.asked) != (waiting, self.cache.chart.next_action):
            self._keep(check_in=self._begin(waiting))

    def _view(self, now: datetime) -> View:
        cache, journal, current = self.cache, self._journal.read(), self._current()
        chart, timetable = cache.chart, cache.timetable
        today = [
            past for past in islice(chart.history(), 30) if past.reviewed_at and past.reviewed_at.date() == now.date()
        ]
        greets = current is not None and not self._talks.read().aside
        hello = greeting(cache.persona, current.at.astimezone()) if current and greets else ""
        problems = (*cache.problems, str(self._journal.problem or self._talks.problem or ""))
        return View(
            now=now,
            chart=chart,
            readable=not cache.chart_problem,
            unread=sort_memos(chart, journal)[0],
            journal=journal,
            timetable=timetable,
            slots=tuple((slot, journal.marks.get(slot)) for slot in timetable.slots_on(now.date())),
            next_slot=slots.next_slot(journal, timetable, now),
            away=timetable.away(now),
            today=tuple(reversed(today)),
            check_in=current,
            greeting=hello,
            problems=tuple(filter(None, problems)),
        )
