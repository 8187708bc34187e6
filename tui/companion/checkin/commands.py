"""What a front end can ask of the check-in. Each is plain data."""

from datetime import timedelta

from msgspec import Struct

from tui.records.chart.vanished import Vanished
from tui.schedule.journal import LATER


class _Command(Struct, frozen=True, tag=True):
    pass


class Talk(_Command, frozen=True):
    """Check in now, or take up the check-in that is waiting."""


class Leave(_Command, frozen=True):
    """Close the check-in that `Talk` opened, unless it has an answer."""


class Answer(_Command, frozen=True):
    """Typed text, which may be a choice's number.

    `question` is the `Conversation.id` that the user was looking at, so that an answer never lands on another.
    With none, the text begins a talk, in front of any check-in that arrived while it was being typed.
    """

    text: str
    question: str = ""


class Pick(_Command, frozen=True):
    index: int
    """From 0."""
    question: str


class Back(_Command, frozen=True):
    pass


class Skip(_Command, frozen=True):
    pass


class Later(_Command, frozen=True):
    length: timedelta = LATER


class Undo(_Command, frozen=True):
    """The last skip, or else the last save."""


class SetAction(_Command, frozen=True):
    """Offer these words as the next action. `project` is the main folder of the project that they came from."""

    text: str
    project: str = ""


class Memo(_Command, frozen=True):
    text: str
    project: str = ""


class Reword(_Command, frozen=True):
    """The next action, in place, with no history entry."""

    text: str


class SaveNext(_Command, frozen=True):
    """With no question asked. An unfinished action goes to the history and the candidates."""

    text: str


class SaveDone(_Command, frozen=True):
    """Close the next action as done, with no question asked."""

    account: str = ""


class PutBack(_Command, frozen=True):
    entry: Vanished


class LetGo(_Command, frozen=True):
    entry: Vanished


Command = (
    Talk
    | Leave
    | Answer
    | Pick
    | Back
    | Skip
    | Later
    | Undo
    | SetAction
    | Memo
    | Reword
    | SaveNext
    | SaveDone
    | PutBack
    | LetGo
)
