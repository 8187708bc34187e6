"""What a model is asked at each step, and the schema that holds all it may decide there."""

from typing import Any, Literal, NamedTuple

from tui.checkin.state import CheckIn, Step
from tui.records.chart.history import OUTCOMES

FormName = Literal["progress", "next", "talk"]
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_PROPOSAL = _object(
    {
        "kind": {"type": "string", "enum": ["note", "candidate", "background", "absence"]},
        "text": _TEXT,
        "replaces": _TEXT,
        "quote": _TEXT,
    }
)
_EVERY_STEP = {
    "next_actions": {"type": "array", "items": _TEXT},
    "wants_candidates": _FLAG,
    "look_up": _TEXT,
    "proposals": {"type": "array", "items": _PROPOSAL},
}


class Form(NamedTuple):
    task: str
    """Local servers do not show a model the schema, so this explains the fields."""
    schema: dict[str, Any]


def _form(task: str, own: dict[str, Any]) -> Form:
    return Form(task, _object({"say": _TEXT} | own | _EVERY_STEP))


FORMS: dict[FormName, Form] = {
    "progress": _form(
        "They have said how the action went. In say, respond, then ask what they will do next; offer up to three "
        "next_actions, with a smaller step if it is unfinished. If they typed a question, or one thing is unclear, "
        "set follow_up and use say to answer or ask that instead. outcome: only if their typed words make it plain, "
        "else unknown. summary: one line, only if their typed account is long.",
        {"follow_up": _FLAG, "outcome": {"type": "string", "enum": ["unknown", *OUTCOMES]}, "summary": _TEXT},
    ),
    "next": _form(
        "They have answered what they will do next. If they only asked something or are still wondering, set "
        "undecided, answer in say and offer next_actions. Otherwise say is one sentence that asks them to confirm; "
        "the details are shown for you. action: empty, unless their words only point at an action (such as 'the "
        "second one'); then write it out. farewell: a parting line. opener: the question about this action with which "
        "to open the next check-in, with no greeting or time of day; opener_done, opener_partly, opener_stuck: short "
        "answers that they could pick, which invent no detail.",
        {"undecided": _FLAG}
        | dict.fromkeys(("action", "farewell", "opener", "opener_done", "opener_partly", "opener_stuck"), _TEXT),
    ),
    "talk": _form("They have spoken to you between check-ins. Answer in say. Offer next_actions only if useful.", {}),
}
_AT_STEP: dict[Step, FormName] = {
    "progress": "progress",
    "next": "next",
    "smaller": "next",
    "candidates": "next",
    "talk": "talk",
}


def form_ahead(check_in: CheckIn | None) -> FormName | None:
    """The form that an answer to the present question would need."""
    return _AT_STEP.get(check_in.answers.step) if check_in else "talk"


def form_after(check_in: CheckIn) -> FormName | None:
    """The form for the last turn. A pick that only steers the check-in needs no model."""
    turn = check_in.turns[-1] if check_in.turns else None
    if turn is None or (
        turn.choice and (turn.answers.step == "talk" or turn.choice.move in ("go", "shelve", "nothing"))
    ):
        return None
    return _AT_STEP.get(turn.answers.step)
