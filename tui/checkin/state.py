"""Everything that a check-in knows. It is plain data, so it survives a crash as JSON."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from tui.records.chart.entries import Entry
from tui.records.chart.history import Outcome

Marks = tuple[str, ...]
"""The projects that some words came from, as the chart names them."""

Step = Literal[
    # What the draft still lacks.
    "progress",
    "account",
    "next",
    "outcome",
    "park",
    "confirm",
    # Typed text that has no place yet: between check-ins, and at the read-back.
    "talk",
    "sort",
    # Where the user has asked to go.
    "smaller",
    "candidates",
    "waiting",
    "note",
    "memos",
    "memo",
    "parts",
    "part",
    "retype",
    "undo",
]
Move = Literal[
    "text",
    "agree",  # A `yes` or `no` that answers nothing by itself.
    "outcome",
    "account",
    "action",
    "carry",
    "nothing",
    "shelve",
    "opinion",
    "park",
    "discard",
    "stop_waiting",
    "note",
    "finding",
    "memo_fate",
    "keep_theirs",
    "go",  # To the step in `value`.
    "edit",  # The part that `value` names.
    "drop",
    "onward",  # To whatever the draft lacks.
    "save",
    "memo",
    "undo",
    "close",
]
ENDINGS: tuple[Move, ...] = ("save", "memo", "undo", "close")
ItemKind = Literal["finding", "memo", "note", "candidate", "background", "absence", "waited", "opinion"]
MemoFate = Literal["file", "keep", "candidate"]


class Choice(Struct, frozen=True):
    label: str
    move: Move
    value: str = ""
    reason: str = ""
    account: str = ""
    """What picking it says about the action, beyond the choice itself."""
    suggestion: str = ""
    """The key of the suggestion that this choice offers."""
    projects: Marks = ()
    from_model: bool = False


class Question(Struct, frozen=True):
    text: str
    choices: tuple[Choice, ...] = ()
    details: tuple[tuple[str, str], ...] = ()
    """The read-back: a label and a text for each thing that will be written."""
    said_by_model: str = ""
    projects: Marks = ()


class Item(Struct, frozen=True):
    """One more thing for a section of the chart. For `waited` it is one less, and `opinion` names a folder."""

    kind: ItemKind
    text: str
    replaces: Entry | None = None
    projects: Marks = ()


class Opener(Struct, frozen=True):
    """The first question of the next check-in, prepared while `action` was being set."""

    action: str = ""
    question: Question = Question("")


class Draft(Struct, frozen=True):
    """All that a save would write. Any turn may amend any of it."""

    step: Step
    asked: Entry | None = None
    """The next action when the check-in began."""
    theirs: Entry | None = None
    """The next action on disk, which differs from `asked` once somebody else has changed it."""
    needs_action: bool = True
    """False in a talk, which may end with the next action left as it is."""
    outcome: Outcome | None = None
    outcome_picked: bool = False
    """By the user, and not read from their words by a model."""
    account: str = ""
    account_projects: Marks = ()
    action: str | None = None
    """The new next action. Empty is nothing for now; None is undecided."""
    action_projects: Marks = ()
    own_words: str = ""
    """What was typed, where a model has worded the action."""
    park: bool | None = None
    keep_theirs: bool = False
    items: tuple[Item, ...] = ()
    memo_fates: dict[int, MemoFate] = {}
    """By position among the memos that were shown. The rest are filed."""
    lines: tuple[Entry, ...] = ()
    """Every typed line. Only the machine adds to these, and only the user drops one."""
    loose: str = ""
    """Typed text that has no place yet."""
    editing: str = ""
    asked_for_candidates: bool = False
    opener: Opener | None = None
    farewell: str = ""

    @property
    def is_settled(self) -> bool:
        """Whether the old action needs no more of the user's work for now."""
        return self.outcome in ("done", "running")

    @property
    def leaves_unfinished(self) -> bool:
        return self.asked is not None and self.action not in (None, self.asked.body) and not self.is_settled


class Turn(Struct, frozen=True):
    draft: Draft
    """As it was before this turn, for stepping back."""
    question: Question
    said: str
    choice: Choice
    """What the answer was taken to mean."""
    typed: bool
    """Whether it was more than a pick."""


class Digest(Struct, frozen=True):
    lines: tuple[str, ...]
    until: datetime


class CheckIn(Struct, frozen=True):
    at: datetime
    draft: Draft
    question: Question = Question("")
    turns: tuple[Turn, ...] = ()
    memos: tuple[Entry, ...] = ()
    """Those that the greeting shows."""
    carried: tuple[str, ...] = ()
    """What was typed in a check-in that was then skipped."""
    digest: Digest | None = None
    answered_at: datetime | None = None
    """When the user first answered after the greeting."""

    @property
    def touched(self) -> bool:
        return bool(self.turns)


def merged(*marks: Marks) -> Marks:
    return tuple(dict.fromkeys(project for each in marks for project in each))


def joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
