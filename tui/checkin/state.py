"""Everything that a check-in knows. It is plain data, so it survives a crash as JSON."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from tui.records.chart.entries import Entry
from tui.records.chart.history import Outcome

Step = Literal[
    "talk",  # Text typed between check-ins.
    "progress",
    "next",
    "smaller",
    "candidates",
    "park",
    "confirm",
    "sort",  # Text typed at the read-back: is it the action, a note, or nothing?
    "note",
    "proposal",
    "undo",
]
Move = Literal[
    "text",  # Typed, or a model's choice that stands for typed words.
    "outcome",
    "action",
    "carry",
    "nothing",
    "shelve",
    "opinion",
    "park",
    "discard",
    "go",  # To the step in `value`.
    "note",
    "proposal",
    "drop",
    "keep_theirs",
    "save",
    "memo",
    "undo",
    "close",
]
ProposalKind = Literal["outcome", "summary", "note", "candidate", "background", "absence", "opinion"]


class Choice(Struct, frozen=True):
    label: str
    move: Move
    value: str = ""
    reason: str = ""
    account: str = ""
    """For a tailored outcome: what picking it says, beyond the outcome."""
    suggestion: str = ""
    """The key of the suggestion that this choice offers."""
    project: str = ""
    """The folder of the project that its words came from."""
    from_model: bool = False


class Question(Struct, frozen=True):
    text: str
    choices: tuple[Choice, ...] = ()
    details: tuple[tuple[str, str], ...] = ()
    """The read-back: a label and a text for each thing that will be written."""


def still_asked(shown: Question | None, current: Question | None) -> bool:
    """Suggestions that came late, below the choices, do not make it another question."""
    if shown is None or current is None:
        return shown is current
    return shown == Question(current.text, current.choices[: len(shown.choices)], current.details)


class Proposal(Struct, frozen=True):
    """Something that the user did not type. It is written only if it is still in the read-back at the save."""

    kind: ProposalKind
    text: str
    replaces: Entry | None = None


class Opener(Struct, frozen=True):
    """The first question of the next check-in, prepared while `action` was being set."""

    action: str = ""
    question: Question = Question("")


class Answers(Struct, frozen=True):
    step: Step
    asked: Entry | None = None
    """The next action when the check-in began."""
    theirs: Entry | None = None
    """The next action on disk, which differs from `asked` once somebody else has changed it."""
    outcome: Outcome | None = None
    account: str = ""
    action: str | None = None
    """The new next action. Empty is nothing for now; None leaves the chart's alone."""
    own_words: str = ""
    """What was typed, where a model has worded the action."""
    park: bool | None = None
    keep_theirs: bool = False
    note: str = ""
    loose: str = ""
    """Typed text that has no place yet."""
    proposals: tuple[Proposal, ...] = ()
    editing: int = 0
    asked_for_candidates: bool = False
    opener: Opener | None = None
    farewell: str = ""


class Turn(Struct, frozen=True):
    answers: Answers
    """As they were before this turn, for stepping back."""
    question: Question
    said: str
    choice: Choice | None


class CheckIn(Struct, frozen=True):
    at: datetime
    answers: Answers
    question: Question
    turns: tuple[Turn, ...] = ()
    memos: tuple[Entry, ...] = ()
    """Those that the greeting shows."""
    stale_memos: tuple[Entry, ...] = ()
    """Those that were dealt with before we took the chart over."""

    @property
    def touched(self) -> bool:
        return bool(self.turns)
