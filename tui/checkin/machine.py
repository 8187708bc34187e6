"""The check-in: a draft and a choice go in, and a new draft comes out. It knows no screen, clock or model."""

from typing import cast

from msgspec.structs import replace

from tui.base.problem import Problem
from tui.base.words import tr
from tui.checkin.parts import edited_part, with_part
from tui.checkin.state import Choice, Draft, Item, Marks, MemoFate, Step, joined, merged
from tui.records.chart.entries import Entry
from tui.records.chart.history import Outcome

_INVITES_AN_ACCOUNT = ("stuck", "other")


def begin(action: Entry | None, step: Step | None = None) -> Draft:
    return Draft(step or ("progress" if action else "next"), action, action, needs_action=step != "talk")


def lacking(draft: Draft) -> Step:
    """The question that is left once the user has reported."""
    if draft.action is None and (draft.needs_action or draft.outcome or draft.account):
        return "next"
    if draft.leaves_unfinished and draft.park is None:
        return "outcome" if draft.account and not draft.outcome else "park"
    return "confirm"


def onward(draft: Draft) -> Draft:
    return replace(draft, step=lacking(draft), loose="", editing="")


def with_line(before: Draft, after: Draft, typed: str) -> Draft:
    """Keep what was typed, wherever it was put. An edit of a part stays the words of that part's project."""
    editing = before.step in ("part", "retype")
    if editing and before.editing.startswith("line:"):
        return after
    return replace(after, lines=(*after.lines, Entry("", typed, edited_part(before).projects if editing else ())))


def advance(draft: Draft, choice: Choice) -> Draft:
    """For every move but those that end a check-in."""
    if choice.account:
        draft = with_account(draft, choice.account, choice.projects)
    match choice.move:
        case "text":
            return _typed(draft, choice.value)
        case "agree":
            return draft
        case "outcome":
            return _outcome_picked(draft, cast(Outcome, choice.value))
        case "account":
            reported = with_account(draft, choice.value, choice.projects)
            return onward(reported) if draft.outcome else replace(reported, step="progress", loose="")
        case "action" | "nothing":
            return onward(with_action(draft, choice.value, choice.projects))
        case "carry":
            return onward(with_action(draft, draft.asked.body if draft.asked else ""))
        case "shelve":
            return replace(draft, step="next", park=True)
        case "opinion":
            return onward(_with_item(advance(draft, Choice("", "carry")), Item("opinion", choice.value)))
        case "park" | "discard":
            return onward(replace(draft, park=choice.move == "park"))
        case "stop_waiting":
            return onward(_with_item(draft, Item("waited", choice.value)))
        case "note":
            return _noted(draft, choice.value)
        case "finding":
            return onward(_with_item(draft, Item("finding", choice.value)))
        case "memo_fate":
            return onward(
                replace(draft, memo_fates=draft.memo_fates | {int(draft.editing): cast(MemoFate, choice.value)})
            )
        case "keep_theirs":
            return replace(draft, keep_theirs=not draft.keep_theirs)
        case "go":
            asked = draft.asked_for_candidates or choice.value == "candidates"
            park = None if (draft.step, choice.value) == ("confirm", "next") else draft.park
            return replace(draft, step=cast(Step, choice.value), asked_for_candidates=asked, park=park)
        case "edit":
            return _editing(draft, choice.value)
        case "drop":
            return onward(with_part(draft, "") if draft.step == "part" else _without_loose(draft))
        case "onward":
            return onward(draft)
    raise ValueError(choice.move)


def with_account(draft: Draft, text: str, projects: Marks = ()) -> Draft:
    return replace(
        draft, account=joined(draft.account, text), account_projects=merged(draft.account_projects, projects)
    )


def with_outcome(draft: Draft, outcome: Outcome) -> Draft:
    """An action that turns out to be finished, or running, cannot also be carried on."""
    draft = replace(draft, outcome=outcome)
    carried = draft.asked is not None and draft.action == draft.asked.body
    return with_action(draft, None) if carried and draft.is_settled else draft


def with_action(draft: Draft, action: str | None, projects: Marks = ()) -> Draft:
    items = tuple(item for item in draft.items if item.kind != "opinion")
    if action is None and draft.action is not None:
        draft = replace(draft, needs_action=True)
    return replace(draft, action=action, action_projects=projects, own_words="", keep_theirs=False, items=items)


def _outcome_picked(draft: Draft, outcome: Outcome) -> Draft:
    picked = replace(with_outcome(draft, outcome), outcome_picked=True)
    if draft.step == "outcome" and draft.park is None and not draft.editing:
        return onward(replace(picked, park=True))  # It was asked in place of the question about parking.
    if draft.step in ("progress", "talk") and outcome in _INVITES_AN_ACCOUNT and not draft.account:
        return replace(picked, step="account", loose="")
    return onward(picked)


def _typed(draft: Draft, text: str) -> Draft:
    match draft.step:
        case "talk":
            return replace(draft, loose=joined(draft.loose, text))
        case "progress" | "account" | "outcome":
            return onward(with_account(draft, text))
        case "next" | "smaller" | "candidates" | "waiting":
            return onward(with_action(draft, text))
        case "note":
            return _noted(draft, text)
        case "part" | "retype":
            return onward(with_part(draft, text))
        case "undo":
            raise Problem(tr("Pick 1 to undo, or 2 to leave it.", "取り消すなら 1、そのままなら 2 を選んでください。"))
        case "park" | "confirm" | "sort" | "parts" | "memos" | "memo":
            return replace(draft, step="sort", loose=joined(draft.loose, text))


def _noted(draft: Draft, text: str) -> Draft:
    """Into the history entry, if there will be one."""
    reviews = draft.asked is not None and draft.action is not None
    return onward(with_account(draft, text) if reviews else _with_item(draft, Item("memo", text)))


def _editing(draft: Draft, key: str) -> Draft:
    step = cast(Step, key) if key in ("outcome", "park") else "memo" if key.isdigit() else "part"
    return replace(draft, step=step, editing=key)


def _with_item(draft: Draft, item: Item) -> Draft:
    return replace(draft, items=(*draft.items, item))


def _without_loose(draft: Draft) -> Draft:
    lines, loose = list(draft.lines), draft.loose
    while lines and loose and f"\n{loose}".endswith(f"\n{lines[-1].body}"):
        loose = loose.removesuffix(lines.pop().body).removesuffix("\n")
    return replace(draft, lines=tuple(lines))
