"""Reading a model's reply. Whatever it says, all that can come of it is words, choices and an amended draft."""

from collections.abc import Iterator

from msgspec.structs import replace

from tui.base.matching import fold
from tui.base.plain import one_line, shorten
from tui.base.problem import Problem
from tui.base.words import tr
from tui.checkin import machine
from tui.checkin.change import ITEM_PARTS
from tui.checkin.state import CheckIn, Choice, Draft, Item, Opener, Question, Step, Turn, joined, merged
from tui.checkin.voice import Reply
from tui.records.chart.absences import read_absence, write_absence
from tui.records.chart.chart import Chart
from tui.records.chart.entries import tidy
from tui.records.chart.history import OUTCOMES, Outcome, outcome_named
from tui.voices.form import Addition, Said
from tui.voices.prompting import WITHHELD, Request

_MOST_FOLLOW_UPS = 2
_MOST_ADDITIONS = 8
_LONGEST = 2000
_ASKS: dict[Step, tuple[str, ...]] = {
    "outcome": ("progress",),
    "progress": ("progress", "account"),
    "candidates": ("next", "nothing"),
    "talk": ("nothing", "next", "confirm", "account", "progress"),
}


def heard_draft(check_in: CheckIn) -> Draft:
    """The draft that a model amends: with what is certain of the last turn, and without our guess at its free text."""
    if check_in.turns and (turn := check_in.turns[-1]).choice.move == "text":
        return replace(turn.draft, lines=check_in.draft.lines)
    return check_in.draft


def interpret(said: Said, check_in: CheckIn, chart: Chart, request: Request) -> Reply:
    turn, draft = check_in.turns[-1], heard_draft(check_in)
    if turn.typed:  # A reply to a pick can only invent what the user said.
        draft = _amended(draft, said, turn, request)
    for addition in said.additions[:_MOST_ADDITIONS]:
        if _rests_on_words(addition, check_in, chart):
            draft = _with_addition(draft, addition, check_in, chart, request)
    draft = _at_its_question(draft, said, check_in, chart)
    if draft.action:
        was_shown = request.holds_the_action or draft.action != heard_draft(check_in).action
        opener = (_opener(said, draft, request) if was_shown else None) or draft.opener
        draft = replace(draft, opener=opener, farewell=one_line(said.farewell) or draft.farewell)
    say = shorten(_clean(said.say), 1200)
    asks = said.ask in _ASKS.get(draft.step, (draft.step,)) or (not said.ask and draft.step not in ("park", "outcome"))
    return Reply(draft, say, tuple(_offered(said, draft, turn, request)), asks, request.marks_of(say))


def _amended(draft: Draft, said: Said, turn: Turn, request: Request) -> Draft:
    if draft.asked:
        corrects = turn.choice.move != "outcome" and _quotes(said.correction, turn.said)
        outcome = outcome_named(said.outcome)
        if outcome and outcome != draft.outcome and (corrects or not draft.outcome_picked):
            draft = replace(machine.with_outcome(draft, outcome), outcome_picked=False)
        if (account := _worded(said.account)) and account != draft.account:
            projects = merged(draft.account_projects, request.marks_of(account))
            unseen = "" if request.holds_the_account else draft.account
            draft = replace(draft, account=joined(unseen, account), account_projects=projects)
    if turn.choice.move not in ("action", "carry", "nothing"):
        draft = _with_their_action(draft, said, turn, request)
    if said.old_action in ("keep", "drop") and turn.choice.move not in ("park", "discard"):
        draft = replace(draft, park=said.old_action == "keep")
    return draft


def _with_their_action(draft: Draft, said: Said, turn: Turn, request: Request) -> Draft:
    action = draft.asked.body if draft.asked and said.action.strip() == WITHHELD else _worded(said.action)
    if not action or action == draft.action:
        return machine.with_action(draft, "") if said.nothing_next and not action else draft
    if draft.asked and action == draft.asked.body:
        return draft if draft.is_settled else machine.with_action(draft, action)
    tidied = turn.choice.move == "text" and turn.draft.step in ("next", "smaller") and action != turn.said
    return replace(machine.with_action(draft, action, request.marks_of(action)), own_words=turn.said if tidied else "")


def _at_its_question(draft: Draft, said: Said, check_in: CheckIn, chart: Chart) -> Draft:
    turn, step = check_in.turns[-1], check_in.turns[-1].draft.step
    follow_ups = sum(each.draft.step in ("progress", "account") for each in check_in.turns)
    if draft.asked and draft.action is None and said.ask in ("progress", "account") and follow_ups <= _MOST_FOLLOW_UPS:
        return replace(draft, step="account" if draft.outcome or said.ask == "account" else "progress", loose="")
    if not turn.typed:
        # An invitation of ours is not put after a question of the model's.
        return machine.onward(draft) if draft.step == "account" and said.say.strip() else draft
    if said.wants_candidates and draft.action is None and any(chart.entries("candidates")):
        return replace(draft, step="candidates", asked_for_candidates=True, loose="")
    reported = (draft.outcome, draft.account, draft.action) != (
        turn.draft.outcome,
        turn.draft.account,
        turn.draft.action,
    )
    if step == "talk" and not reported and not (draft.items and said.ask == "confirm"):
        return replace(draft, step="talk", loose=check_in.draft.loose)
    if said.ask == "next" and draft.action == turn.draft.action and step not in ("progress", "account", "outcome"):
        return replace(draft, step="next", loose="")
    # Where the model has placed nothing, the words go where they would have gone without it.
    placed = reported or draft.items != turn.draft.items or draft.park != turn.draft.park
    if turn.choice.move == "text" and step in ("progress", "account") and draft.account == turn.draft.account:
        draft = machine.with_account(draft, turn.said) if said.ask != "nothing" else draft
    elif turn.choice.move == "text" and step in ("next", "smaller") and draft.action is None:
        draft = machine.with_action(draft, turn.said) if said.ask == "confirm" or not (said.ask or placed) else draft
    return machine.onward(draft)


def _offered(said: Said, draft: Draft, turn: Turn, request: Request) -> Iterator[Choice]:
    if draft.step == "account" or (draft.step in ("next", "talk") and said.ask not in ("progress", "account")):
        for text in filter(None, (one_line(_worded(choice)) for choice in said.choices[:3])):
            yield Choice(
                text,
                "account" if draft.step == "account" else "action",
                text,
                projects=request.marks_of(text),
                from_model=True,
            )
    if draft.step == "next" and turn.draft.step == "next" and turn.choice.move == "text":
        own = one_line(turn.said, 40)
        yield Choice(tr(f"Make “{own}” the action", f"「{own}」をそのままアクションにする"), "action", turn.said)


def _opener(said: Said, draft: Draft, request: Request) -> Opener | None:
    worded: dict[Outcome, str] = {"done": said.opener_done, "partly": said.opener_partly, "stuck": said.opener_stuck}
    choices = tuple(
        Choice(label, "outcome", outcome, str(OUTCOMES[outcome]), label, projects=request.marks_of(label))
        for outcome, text in worded.items()
        if (label := one_line(_worded(text), 80))
    )
    question = one_line(_worded(said.opener), 300)
    return (
        Opener(draft.action or "", Question(question, choices, projects=request.marks_of(question)))
        if question
        else None
    )


def _rests_on_words(addition: Addition, check_in: CheckIn, chart: Chart) -> bool:
    """So that a model's opinion of the user is never even offered."""
    words = [turn.said for turn in check_in.turns if turn.typed] + [*check_in.carried]
    words += [memo.body for memo in (*check_in.memos, *chart.memos)]
    if addition.kind == "finding" and check_in.turns[-1].typed:
        words += [turn.question.said_by_model for turn in check_in.turns]
    if addition.kind == "remove":
        words = [turn.said for turn in check_in.turns[-1:] if turn.typed]
    return _quotes(addition.quote, "\n".join(words))


def _with_addition(draft: Draft, addition: Addition, check_in: CheckIn, chart: Chart, request: Request) -> Draft:
    text, old = _worded(addition.text), addition.replaces.strip().removeprefix("- ")
    kind = next((kind for kind in ITEM_PARTS if kind == addition.kind), None)
    if addition.kind == "remove":
        return replace(draft, items=tuple(item for item in draft.items if item.text not in (text, old)))
    if not (kind and text):
        return draft
    known = {entry.body: entry for entry in chart.entries(ITEM_PARTS[kind])}
    others = [item for item in draft.items if item.kind != kind or item.text not in (text, old)]
    if kind == "absence":
        absence = read_absence(text)
        if not absence or absence.end <= check_in.at.replace(tzinfo=None):
            return draft
        if any(each and each.covers(absence.start) and absence.end <= each.end for each in chart.absences.values()):
            return draft
        text = write_absence(absence, chart.language).body
        drafted = {item: read_absence(item.text) for item in others if item.kind == "absence"}
        overlaps = [
            item for item, each in drafted.items() if each and each.start < absence.end and absence.start < each.end
        ]
        others = [item for item in others if item not in overlaps]
    if (text in known) != (kind == "waited") or _was_dropped(text, check_in):
        return draft
    replaced = known.get(old) if kind in ("note", "background") else None
    return replace(
        draft, items=(*others, Item(kind, text, replaced, () if kind == "absence" else request.marks_of(text)))
    )


def _was_dropped(text: str, check_in: CheckIn) -> bool:
    """What the user took out of the read-back does not come back."""
    earlier = {item.text for turn in check_in.turns for item in turn.draft.items}
    return text in earlier and all(item.text != text for item in check_in.draft.items)


def _quotes(quote: str, text: str) -> bool:
    quote, text = ("".join(fold(each).split()) for each in (quote, text))
    return len(quote) > 1 and quote in text


def _worded(text: str) -> str:
    """As the chart can hold it. Words about something that the model was not shown are of no use."""
    return "" if WITHHELD in text or len(text) > _LONGEST else _clean(text)


def _clean(text: str) -> str:
    try:
        return tidy(text)
    except Problem:
        return ""
