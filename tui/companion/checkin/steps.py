"""What each command does to the open check-ins and the chart. The service holds the lock around every step."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.state import KeptState
from tui.base.words import tr
from tui.checkin import machine
from tui.checkin.parts import edited_part
from tui.checkin.plain_answers import meaning
from tui.checkin.state import ENDINGS, CheckIn, Choice, Digest, Draft, Marks, Question, Step, Turn
from tui.checkin.voice import Reply, Scene
from tui.companion.chart_cache import ChartCache
from tui.companion.checkin import saving, timekeeping
from tui.companion.checkin.answered import newest_entry
from tui.companion.checkin.lists import put_entry
from tui.companion.checkin.memos import add_memo, due_memos
from tui.companion.checkin.open_check_ins import OpenCheckIns, check_ins_path
from tui.records.chart.entries import Entry, tidy
from tui.schedule import journal as slots
from tui.schedule.journal import Journal, journal_path
from tui.voices import builtin

_MOST_CHOICES = 12


class Steps:
    """A step raises a Problem when it cannot be done, and has then changed nothing. Some return a line to show."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self.cache = ChartCache(root, settings)
        self.journal = KeptState(journal_path(root), Journal)
        self.open = KeptState(check_ins_path(root), OpenCheckIns)
        self.offers: tuple[tuple[Choice, ...], tuple[Choice, ...], str] = (), (), ""
        """The suggestions, the accounts and the workplace of `Scene`."""

    def current(self) -> CheckIn | None:
        kept = self.open.read()
        return kept.aside or (kept.check_in if self.journal.read().waiting else None)

    def scene(self) -> Scene:
        suggestions, accounts, workplace = self.offers
        return Scene(self.cache.chart, self.cache.persona, suggestions, accounts, self.open.read().opener, workplace)

    def keep(self, **changes: object) -> None:
        self.open.update(lambda old: replace(old, **changes))

    def put(self, check_in: CheckIn | None) -> None:
        self.keep(**{"aside" if self.open.read().aside else "check_in": check_in})

    def asked(self, check_in: CheckIn, reply: Reply | None = None) -> CheckIn:
        return replace(check_in, question=builtin.ask(check_in, self.scene(), reply))

    def begin(self, at: datetime, step: Step | None = None) -> CheckIn:
        """A whole check-in, with its memos and the words of one that was skipped, unless it is entered at a step."""
        chart, skipped = self.cache.chart, self.open.read().skipped
        draft = machine.begin(chart.next_action, step)
        if step:
            return CheckIn(at, draft) if step == "talk" else self.asked(CheckIn(at, draft))
        if skipped:
            draft = replace(draft, lines=skipped.lines, items=tuple(i for i in skipped.items if i.kind != "opinion"))
        if skipped and skipped.asked == draft.asked:
            draft = replace(draft, account=skipped.account, account_projects=skipped.account_projects)
        memos, carried = due_memos(chart, at.astimezone().date()), tuple(line.body for line in draft.lines)
        return self.asked(CheckIn(at, draft, memos=memos, carried=carried))

    def talk(self, now: datetime) -> None:
        if self.cache.chart_problem:
            raise Problem(self.cache.chart_problem)
        self.journal.update(lambda old: old if old.is_waiting(now) else slots.opened(old, now))

    def undo(self, now: datetime) -> str:
        kept, skip = self.open.read(), slots.undoable_skip(self.journal.read(), now)
        if skip and (not kept.saved or skip.at >= kept.saved.at):
            return timekeeping.undo_skip(self.journal, now)
        if not kept.saved or kept.aside:
            return tr("Nothing to undo.", "取り消せるものはありません。")
        self.keep(aside=CheckIn(now, Draft("undo"), builtin.ask_to_undo(kept.saved.read_back)))
        return ""

    def offer_action(self, text: str, projects: Marks, now: datetime) -> None:
        """From a row: the same machine, entered at `next`."""
        aside = self.open.read().aside
        begun = aside if aside and aside.touched else self.begin(now, "next")
        self.keep(aside=self._advanced(begun, Choice(text, "action", tidy(text), projects=projects), "", now))

    def save_at_once(self, now: datetime, *choices: Choice) -> None:
        """For a command that says all there is to say. Whatever is open stays open."""
        if self.cache.chart_problem:
            raise Problem(self.cache.chart_problem)
        draft = replace(machine.begin(self.cache.chart.next_action), park=True)
        for choice in choices:
            draft = machine.advance(draft, choice)
        try:
            self._store(self.asked(CheckIn(now, draft)), now, self.open.read())
        except saving.ActionChanged as changed:
            raise Problem(
                tr("the next action has just changed; try again", "次のアクションが変更されました。やり直してください")
            ) from changed

    def reword(self, text: str) -> None:
        """A check-in that is under way goes on about the new words."""
        if not (old := self.cache.chart.next_action):
            raise Problem(tr("there is no next action to reword", "書き直す次のアクションがありません"))
        if not (body := tidy(text)):
            raise Problem(
                tr("the action is empty; nothing was changed", "アクションが空のため、何も変更しませんでした")
            )
        put_entry(self.root, "next", old, body)
        new = old._replace(body=body)

        def moved(draft: Draft) -> Draft:
            action = body if draft.action == old.body else draft.action
            return replace(draft, asked=new, theirs=new, action=action) if draft.asked == old else draft

        def followed(check_in: CheckIn | None) -> CheckIn | None:
            if not check_in or check_in.draft.asked != old:
                return check_in
            turns = tuple(
                replace(turn, draft=moved(turn.draft), question=Question(turn.question.text)) for turn in check_in.turns
            )
            return self.asked(replace(check_in, draft=moved(check_in.draft), turns=turns))

        kept = self.open.read()
        self.keep(
            check_in=followed(kept.check_in), aside=followed(kept.aside), skipped=kept.skipped and moved(kept.skipped)
        )

    def memo(self, text: str, projects: Marks, now: datetime) -> str:
        add_memo(self.root, text, now, projects)
        return tr("Memo saved.", "メモを保存しました。")

    def answer(self, check_in: CheckIn | None, shown: Question | None, text: str, now: datetime) -> tuple[str, str]:
        """A line to show, and text for the text box. With no check-in, the text begins a talk."""
        current = check_in or self.begin(now, "talk")
        if not (typed := tidy(text)):
            if current.draft.step != "account":
                return "", ""
            typed = "1"
        choice, says_more = meaning(current.draft, shown or current.question, typed)
        if choice.move in ENDINGS:
            return self._end(current, choice, now), ""
        advanced = self._advanced(current, choice, typed if says_more else "", now)
        self.put(advanced) if check_in else self.keep(aside=advanced)
        return "", edited_part(advanced.draft).text if advanced.draft.step == "retype" else ""

    def back(self) -> str:
        """Gives the typed text that was taken back."""
        if not (current := self.current()):
            return ""
        if turn := current.turns[-1] if current.turns else None:
            draft = replace(turn.draft, theirs=current.draft.theirs)
            before = replace(current, draft=draft, question=turn.question, turns=current.turns[:-1])
            self.put(before if turn.question.choices else self.asked(before))
        if self.open.read().aside and len(current.turns) <= 1:
            self.keep(aside=None)
        return turn.said if turn and turn.typed else ""

    def take_reply(self, before: CheckIn, reply: Reply) -> None:
        """Put a model's turn in the place of ours, unless the check-in has moved on."""
        if (current := self.current()) and current.turns == before.turns:
            self.put(self.asked(replace(current, draft=reply.draft), reply))

    def take_digest(self, digest: Digest) -> None:
        if check_in := self.open.read().check_in:
            self.keep(check_in=replace(check_in, digest=digest))

    def add_late_offers(self) -> None:
        """Offers that come after their question go below its choices, so that no number changes."""
        if (current := self.current()) and current.draft.step in ("progress", "account", "next"):
            known = current.question.choices
            shown = {choice.suggestion or choice.move for choice in known}
            offers = (
                choice
                for choice in self.asked(current).question.choices
                if choice.suggestion or choice.move == "opinion"
            )
            late = [choice for choice in offers if (choice.suggestion or choice.move) not in shown]
            self.put(
                replace(
                    current,
                    question=replace(current.question, choices=(*known, *late[: max(0, _MOST_CHOICES - len(known))])),
                )
            )

    def _advanced(self, check_in: CheckIn, choice: Choice, typed: str, now: datetime) -> CheckIn:
        draft = machine.advance(check_in.draft, choice)
        if typed:
            draft = machine.with_line(check_in.draft, draft, typed)
        turn = Turn(check_in.draft, check_in.question, typed or choice.label, choice, bool(typed))
        turns, answered_at = (*check_in.turns, turn), check_in.answered_at or now
        return self.asked(replace(check_in, draft=draft, turns=turns, answered_at=answered_at))

    def _end(self, check_in: CheckIn, choice: Choice, now: datetime) -> str:
        if choice.move == "save":
            return self._save(check_in, now)
        said = self.memo(choice.value, (), now) if choice.move == "memo" else ""
        if choice.move == "undo" and (saved := self.open.read().saved):
            saving.undo(self.root, saved)
            self.keep(saved=None)
            said = tr("The save is undone.", "保存を取り消しました。")
        self.keep(aside=None)
        return said

    def _save(self, check_in: CheckIn, now: datetime) -> str:
        from tui.companion.checkin.follow_up import follow_up

        kept = self.open.read()
        if kept.aside:
            rest = replace(kept, aside=None)
        else:
            told_until = check_in.digest.until if check_in.digest else kept.told_until
            rest = replace(kept, check_in=None, skipped=None, told_until=told_until)
        try:
            self._store(check_in, now, rest)
        except saving.ActionChanged as changed:
            self.put(self.asked(replace(check_in, draft=replace(check_in.draft, theirs=changed.theirs))))
            return tr(
                "The next action changed meanwhile. Nothing is saved yet.",
                "途中で次のアクションが変更されました。まだ保存していません。",
            )
        return follow_up(self.root, check_in, now) or builtin.farewell(check_in, self.scene())

    def _store(self, check_in: CheckIn, now: datetime, rest: OpenCheckIns) -> None:
        """`rest` is what stays open afterwards."""
        saved, chart = saving.save(self.root, replace(check_in, at=min(check_in.at, now)), self.cache.timetable, now)
        if check_in.draft.action is not None and not (rest.check_in and rest.check_in.touched):
            newest: Entry | None = newest_entry(chart)
            self.journal.update(lambda old: slots.saved(old, newest, now))
            rest = replace(rest, check_in=None)
        self.open.write(replace(rest, opener=check_in.draft.opener or rest.opener, saved=saved))
