"""Taking up the state of format version 1: a half-done check-in, and the list of words that came from projects."""

import os
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.base.problem import tilde
from tui.base.state import StateFile
from tui.checkin.machine import onward
from tui.checkin.state import CheckIn, Choice, Draft, Item, ItemKind, Marks, Opener, Question, Step, Turn, joined
from tui.companion.checkin.open_check_ins import OpenCheckIns
from tui.companion.checkin.saving import Saved
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit, apply
from tui.records.chart.entries import Entry
from tui.records.chart.history import Outcome, outcome_named
from tui.records.chart.store import open_chart

MarksOf = Callable[[str], Marks]


class _Proposal(Struct):
    kind: str
    text: str
    replaces: Entry | None = None


class _Answers(Struct):
    step: str
    asked: Entry | None = None
    theirs: Entry | None = None
    outcome: Outcome | None = None
    account: str = ""
    action: str | None = None
    own_words: str = ""
    park: bool | None = None
    keep_theirs: bool = False
    note: str = ""
    loose: str = ""
    proposals: tuple[_Proposal, ...] = ()
    opener: Opener | None = None
    farewell: str = ""


class _Question(Struct):
    text: str
    details: tuple[tuple[str, str], ...] = ()


class _Turn(Struct):
    answers: _Answers
    question: _Question
    said: str
    choice: dict[str, object] | None


class _CheckIn(Struct):
    at: datetime
    answers: _Answers
    turns: tuple[_Turn, ...] = ()
    memos: tuple[Entry, ...] = ()


class _Talks(Struct):
    check_in: _CheckIn | None = None
    aside: _CheckIn | None = None
    opener: Opener = Opener()
    saved: Saved | None = None


def _talks(root: Path) -> StateFile[_Talks]:
    return StateFile(places.root_state(root) / "check-in.json", _Talks)


def _borrowed(root: Path) -> StateFile[dict[str, str]]:
    return StateFile(places.root_state(root) / "borrowed.json", dict[str, str])


def upgrade(root: Path, into: StateFile[OpenCheckIns]) -> None:
    """Each old file goes only once what it held is written, so this may be cut short and run again.

    The questions of the check-ins are left empty, to be asked afresh.
    """
    marks_of = partial(_marks_of, _pieces(_borrowed(root).read()))
    if os.path.exists(_talks(root).path):
        old = _talks(root).read()
        check_in, aside = (_check_in(each, marks_of) for each in (old.check_in, old.aside))
        saved = old.saved and _saved(old.saved, marks_of)
        StateFile(into.path, OpenCheckIns).write(
            OpenCheckIns(check_in, aside, None, _opener(old.opener, marks_of), saved)
        )
        _talks(root).remove()
    if os.path.exists(_borrowed(root).path):
        with open_chart(root) as files:
            chart = files.change(partial(_with_marks, marks_of))
            if (root / places.ARCHIVE).exists():
                files.change_archive(chart, partial(_with_marks, marks_of))
        _borrowed(root).remove()


def _pieces(borrowed: dict[str, str]) -> dict[str, str]:
    """Each line of each text, since the chart indents them."""
    lines = {line.strip(): folder for text, folder in borrowed.items() for line in text.split("\n")}
    return {line: tilde(folder) for line, folder in lines.items() if line}


def _marks_of(pieces: dict[str, str], text: str) -> Marks:
    def holds(piece: str) -> bool:
        """A commit called `fix` is not in `prefixes`."""
        whole_words = rf"(?<![A-Za-z0-9]){re.escape(piece)}(?![A-Za-z0-9])"
        return piece in text and (len(piece) >= 8 or re.search(whole_words, text) is not None)

    return tuple(dict.fromkeys(folder for piece, folder in pieces.items() if holds(piece)))


def _marked(entry: Entry | None, marks_of: MarksOf) -> Entry | None:
    return entry and entry._replace(projects=entry.projects or marks_of(entry.body))


def _with_marks(marks_of: MarksOf, chart: Chart) -> Chart:
    changes = [(part, entry, _marked(entry, marks_of)) for part in chart.sections for entry in chart.entries(part)]
    return apply(chart, [ChartEdit(part, old, new) for part, old, new in changes if new != old])[0]


def _opener(opener: Opener, marks_of: MarksOf) -> Opener:
    projects = marks_of(opener.action)
    choices = tuple(replace(choice, projects=projects) for choice in opener.question.choices)
    question = replace(opener.question, choices=choices, projects=projects)
    return Opener(opener.action, question)


def _saved(saved: Saved, marks_of: MarksOf) -> Saved:
    def marked(edit: ChartEdit) -> ChartEdit:
        new = _marked(edit.new, marks_of)
        return edit._replace(new=new, raw=edit.raw if new == edit.new else "")

    memos = tuple(_marked(memo, marks_of) or memo for memo in saved.memos)
    return replace(
        saved, action=_marked(saved.action, marks_of), inverse=tuple(map(marked, saved.inverse)), memos=memos
    )


def _check_in(old: _CheckIn | None, marks_of: MarksOf) -> CheckIn | None:
    if not old or not old.turns:
        return None
    turns, lines, is_talk = [], list[Entry](), old.turns[0].answers.step == "talk"
    for turn in old.turns:
        typed = turn.choice is None
        choice = Choice("", "text" if typed else "onward", turn.said, projects=marks_of(turn.said))
        draft = _draft(turn.answers, tuple(lines), marks_of, is_talk=is_talk)
        turns.append(Turn(draft, Question(turn.question.text), turn.said, choice, typed))
        lines += [Entry("", turn.said)] if typed else []
    memos = tuple(_marked(memo, marks_of) or memo for memo in old.memos)
    return CheckIn(
        old.at, _draft(old.answers, tuple(lines), marks_of, is_talk=is_talk), Question(""), tuple(turns), memos
    )


def _draft(old: _Answers, lines: tuple[Entry, ...], marks_of: MarksOf, *, is_talk: bool) -> Draft:
    proposed = {proposal.kind: proposal.text for proposal in old.proposals}
    reviews = old.asked is not None and old.action is not None
    kinds: dict[str, ItemKind] = {kind: kind for kind in get_args(ItemKind)}
    steps: dict[str, Step] = {step: step for step in get_args(Step)}
    items = [Item(kinds[each.kind], each.text, each.replaces) for each in old.proposals if each.kind in kinds]
    draft = Draft(
        steps.get(old.step, "confirm"),
        _marked(old.asked, marks_of),
        _marked(old.theirs, marks_of),
        needs_action=not is_talk,
        outcome=old.outcome or outcome_named(proposed.get("outcome", "")),
        outcome_picked=old.outcome is not None,
        account=joined(proposed.get("summary", ""), old.account, old.note if reviews else ""),
        action=old.action,
        action_projects=marks_of(old.action or ""),
        own_words=old.own_words,
        park=old.park,
        keep_theirs=old.keep_theirs,
        items=(*items, *([Item("memo", old.note)] if old.note and not reviews else [])),
        lines=lines,
        loose=old.loose,
        opener=old.opener and _opener(old.opener, marks_of),
        farewell=old.farewell,
    )
    return draft if old.step in steps else onward(draft)
