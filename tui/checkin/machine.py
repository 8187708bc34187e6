"""The check-in: answers and a choice go in, and new answers come out. It knows no screen, clock or model."""

from typing import cast

from msgspec.structs import replace

from tui.base.plain import number_in
from tui.base.problem import Problem
from tui.base.words import tr
from tui.checkin.state import Answers, Choice, Proposal, Question, Step
from tui.records.chart.absences import read_absence
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, Outcome, outcome_named


def begin(action: Entry | None, step: Step | None = None) -> Answers:
    return Answers(step or ("progress" if action else "next"), asked=action, theirs=action)


def numbered_choice(question: Question, typed: str) -> Choice | None:
    number = number_in(typed)
    if number is None:
        return None
    if not question.choices:
        raise Problem(
            tr("There is nothing to pick here; use words.", "ここに選択肢はありません。言葉で入力してください。")
        )
    if not 1 <= number <= len(question.choices):
        last = len(question.choices)
        raise Problem(tr(f"The choices are 1 to {last}.", f"選択肢は 1〜{last} です。"))
    return question.choices[number - 1]


def advance(answers: Answers, choice: Choice) -> Answers:
    """For every move but the four that end a check-in: save, memo, undo and close."""
    match choice.move:
        case "text":
            return _typed(answers, choice.value)
        case "outcome":
            account = _joined(answers.account, choice.account)
            others = tuple(proposal for proposal in answers.proposals if proposal.kind != "outcome")
            return replace(answers, step="next", outcome=cast(Outcome, choice.value), account=account, proposals=others)
        case "action" | "nothing":
            return _decided(answers, choice.value)
        case "carry":
            return _decided(answers, answers.asked.body if answers.asked else "")
        case "shelve":
            return replace(answers, step="next", park=True)
        case "opinion":
            carried = advance(answers, Choice("", "carry"))
            return replace(carried, proposals=(*carried.proposals, Proposal("opinion", choice.value)))
        case "park" | "discard":
            return replace(answers, step="confirm", park=choice.move == "park")
        case "go":
            asked = answers.asked_for_candidates or choice.value == "candidates"
            park = None if (answers.step, choice.value) == ("confirm", "next") else answers.park
            return replace(answers, step=cast(Step, choice.value), asked_for_candidates=asked, park=park)
        case "note":
            return _noted(answers, choice.value)
        case "proposal":
            return replace(answers, step="proposal", editing=int(choice.value))
        case "drop":
            return _with_proposal(answers, None) if answers.step == "proposal" else _noted(answers, "")
        case "keep_theirs":
            return replace(answers, keep_theirs=not answers.keep_theirs)
    raise ValueError(choice.move)


def outcome_of(answers: Answers) -> Outcome | None:
    """The user's pick, or else one that a model has proposed and the user has let stand."""
    proposed = (cast(Outcome, proposal.text) for proposal in answers.proposals if proposal.kind == "outcome")
    return answers.outcome or next(proposed, None)


def leaves_unfinished(answers: Answers) -> bool:
    asked = answers.asked
    return asked is not None and answers.action not in (None, asked.body) and outcome_of(answers) != "done"


def _typed(answers: Answers, text: str) -> Answers:
    match answers.step:
        case "talk":
            return replace(answers, loose=_joined(answers.loose, text))
        case "progress":
            return replace(answers, step="next", account=_joined(answers.account, text))
        case "next" | "smaller" | "candidates":
            return _decided(answers, text)
        case "note":
            return _noted(answers, text)
        case "proposal":
            return _with_proposal(answers, text)
        case "undo":
            raise Problem(tr("Pick 1 to undo, or 2 to leave it.", "取り消すなら 1、そのままなら 2 を選んでください。"))
        case "park" | "confirm" | "sort":
            return replace(answers, step="sort", loose=_joined(answers.loose, text))


def _decided(answers: Answers, action: str) -> Answers:
    proposals = tuple(proposal for proposal in answers.proposals if proposal.kind != "opinion")
    changed = replace(answers, action=action, own_words="", loose="", keep_theirs=False, proposals=proposals)
    return _towards_read_back(changed)


def _noted(answers: Answers, text: str) -> Answers:
    return _towards_read_back(replace(answers, note=_joined(answers.note, text), loose=""))


def _with_proposal(answers: Answers, text: str | None) -> Answers:
    proposals = list(answers.proposals)
    edited = proposals.pop(answers.editing)
    if text is not None:
        proposals.insert(answers.editing, replace(edited, text=_checked(edited, text)))
    return _towards_read_back(replace(answers, proposals=tuple(proposals)))


def _checked(proposal: Proposal, text: str) -> str:
    if proposal.kind == "outcome":
        if outcome := outcome_named(text):
            return outcome
        known = ", ".join(map(str, OUTCOMES.values()))
        raise Problem(tr(f"Write one of: {known}.", f"次のどれかを書いてください: {known}"))
    if proposal.kind == "absence" and not read_absence(text):
        example = "2026-08-13 〜 2026-08-16"
        raise Problem(tr(f"Write the dates like {example}.", f"{example} のように書いてください。"))
    return text


def _towards_read_back(answers: Answers) -> Answers:
    return replace(answers, step="park" if leaves_unfinished(answers) and answers.park is None else "confirm")


def _joined(old: str, new: str) -> str:
    return "\n".join(filter(None, (old, new)))
