"""Reading a model's reply. Whatever it says, all that can come of it is words, choices and proposals."""

import unicodedata
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tui.base.plain import one_line, shorten
from tui.base.problem import Problem
from tui.base.words import tr
from tui.checkin import machine
from tui.checkin.state import Answers, CheckIn, Choice, Opener, Proposal, ProposalKind, Question
from tui.checkin.voice import Reply, Scene
from tui.records.chart.absences import read_absence, write_absence
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, Outcome, outcome_named
from tui.records.chart.layout import Part
from tui.voices.forms import FormName

_MOST_FOLLOW_UPS = 2
_MOST_PROPOSALS = 5
_LONG_ACCOUNT = 60
_LISTS: dict[str, tuple[ProposalKind, Part]] = {
    "note": ("note", "notes"),
    "candidate": ("candidate", "candidates"),
    "background": ("background", "background"),
    "absence": ("absence", "away"),
}


class _Proposed(Struct, frozen=True):
    kind: str = ""
    text: str = ""
    replaces: str = ""
    quote: str = ""


class Said(Struct, frozen=True):
    """The fields of every form. Each step reads only its own."""

    say: str
    next_actions: tuple[str, ...] = ()
    wants_candidates: bool = False
    look_up: str = ""
    proposals: tuple[_Proposed, ...] = ()
    follow_up: bool = False
    outcome: str = ""
    summary: str = ""
    undecided: bool = False
    action: str = ""
    farewell: str = ""
    opener: str = ""
    opener_done: str = ""
    opener_partly: str = ""
    opener_stuck: str = ""


def read_said(reply: dict[str, object]) -> Said:
    try:
        return msgspec.convert({key: value for key, value in reply.items() if value is not None}, Said)
    except msgspec.ValidationError as error:
        raise Problem(
            tr(
                f"the model's reply is not in the form asked for ({error})",
                f"モデルの返答が指定の形式ではありません ({error})",
            )
        ) from None


def interpret(form: FormName, said: Said, check_in: CheckIn, scene: Scene) -> Reply:
    turn, answers = check_in.turns[-1], check_in.answers
    typed = turn.choice is None
    offered = [Choice(text, "action", text, from_model=True) for text in map(one_line, said.next_actions[:3]) if text]
    if form == "progress" and typed:
        answers = _with_account(answers, said)
        if said.follow_up and sum(each.answers.step == "progress" for each in check_in.turns) <= _MOST_FOLLOW_UPS:
            answers, offered = replace(answers, step="progress"), []
    elif form == "next" and typed and (said.undecided or said.wants_candidates):
        answers = replace(turn.answers, step="next")
        own = one_line(turn.said, 40)
        offered.append(
            Choice(tr(f"Make “{own}” the action", f"「{own}」をそのままアクションにする"), "action", turn.said)
        )
    elif form == "next":
        if typed and (action := one_line(said.action, 400)) not in ("", turn.said):
            answers = replace(machine.advance(turn.answers, Choice("", "action", action)), own_words=turn.said)
        answers = replace(answers, opener=_opener(said, answers), farewell=one_line(said.farewell))
    if typed and said.wants_candidates and answers.step in ("next", "talk") and any(scene.chart.entries("candidates")):
        answers = replace(answers, step="candidates")
    proposals = dict.fromkeys((*answers.proposals, *list(_proposals(said, check_in, scene))[:_MOST_PROPOSALS]))
    return Reply(replace(answers, proposals=tuple(proposals)), shorten(said.say.strip(), 1200), tuple(offered))


def _with_account(answers: Answers, said: Said) -> Answers:
    """The user's own words stay in the account; a summary only goes in front of them."""
    proposals = [proposal for proposal in answers.proposals if proposal.kind not in ("outcome", "summary")]
    if outcome := outcome_named(said.outcome):
        proposals.append(Proposal("outcome", outcome))
    if len(answers.account) > _LONG_ACCOUNT and (summary := one_line(said.summary)):
        proposals.append(Proposal("summary", summary))
    return replace(answers, proposals=tuple(proposals))


def _opener(said: Said, answers: Answers) -> Opener | None:
    worded: dict[Outcome, str] = {"done": said.opener_done, "partly": said.opener_partly, "stuck": said.opener_stuck}
    choices = tuple(
        Choice(label, "outcome", outcome, reason=str(OUTCOMES[outcome]), account=label)
        for outcome, text in worded.items()
        if (label := one_line(text, 80))
    )
    question = one_line(said.opener, 300)
    return Opener(answers.action, Question(question, choices)) if question and answers.action else None


def _proposals(said: Said, check_in: CheckIn, scene: Scene) -> Iterator[Proposal]:
    """Only what rests on the user's own words, so that a model's opinion of them is never even offered."""
    typed = [turn.said for turn in check_in.turns if turn.choice is None]
    own_words = _folded("\n".join([*typed, *(memo.body for memo in check_in.memos or scene.unread)]))
    chart = scene.chart
    for proposed in said.proposals:
        text, quote = one_line(proposed.text, 400), _folded(proposed.quote)
        if not (text and proposed.kind in _LISTS and len(quote) > 1 and quote in own_words):
            continue
        kind, part = _LISTS[proposed.kind]
        known = list(chart.entries(part))
        if kind == "absence":
            absence = read_absence(text)
            if not absence or absence in chart.absences.values() or absence.end <= check_in.at.replace(tzinfo=None):
                continue
            text = write_absence(absence, chart.language).body
        old = Entry("", proposed.replaces.strip().removeprefix("- "))
        if Entry("", text) not in known:
            yield Proposal(kind, text, old if kind in ("note", "background") and old in known else None)


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
