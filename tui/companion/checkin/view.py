"""Everything that a front end shows of the chart, the schedule and the check-in, as plain data."""

from datetime import datetime

from msgspec import Struct

from tui.base.words import Language
from tui.records.chart.entries import Entry
from tui.records.chart.history import Past
from tui.records.chart.vanished import Vanished
from tui.schedule.journal import Mark


class Slot(Struct, frozen=True):
    at: datetime
    """A wall-clock time with no zone."""
    mark: Mark | None


class Option(Struct, frozen=True):
    label: str
    reason: str = ""


class Exchange(Struct, frozen=True):
    question: str
    said: str


class Conversation(Struct, frozen=True):
    """The fields are in the order in which they are shown."""

    at: datetime
    greeting: str
    notes: tuple[str, ...]
    """Quiet lines: the digest, what is waited for, sources that were left out, and what the model is not told."""
    memos: tuple[Entry, ...]
    """A save files them as read, so show them where a small pane cuts last."""
    earlier: tuple[Exchange, ...]
    recalled: tuple[str, ...]
    """Quiet lines about the last answer."""
    question: str
    details: tuple[tuple[str, str], ...]
    """The read-back: a label and a text for each thing that will be written."""
    options: tuple[Option, ...]
    """Numbered from 1. Late suggestions are added at the end, so that no number changes."""
    hint: str
    """What the text box takes."""
    usage: str
    id: str
    """Stands for the question and these options, in an Answer or a Pick."""


class View(Struct, frozen=True):
    now: datetime
    language: Language | None
    """The setting's, or else the chart's."""
    readable: bool
    action: Entry | None
    waiting: tuple[Entry, ...]
    """The jobs and people that the user waits for."""
    memos: tuple[Entry, ...]
    slots: tuple[Slot, ...]
    """Today's."""
    is_asking: bool
    """Whether a check-in is open, perhaps behind a talk."""
    next_slot: datetime | None
    coming: str
    """`next_slot` as a sentence."""
    away_until: datetime | None
    today: tuple[Past, ...]
    """Today's history, oldest first."""
    conversation: Conversation | None
    problems: tuple[str, ...]
    vanished: tuple[Vanished, ...] = ()
    """Entries of ours that an outside save has dropped, as of the last tick."""


class StepResult(Struct, frozen=True):
    view: View
    notice: str = ""
    returned: str = ""
    """Text to put in the text box: an answer that was taken back, or one that is to be edited."""
    arrived: bool = False
    """A slot or a reminder has just come, and the caller is the one to announce it. Only `tick` says so."""
    model_is_next: bool = False
    """Call `hear`, and show neither the question nor its options until it has ended."""
    work_is_due: bool = False
    """Call `catch_up`, once this has been shown."""
