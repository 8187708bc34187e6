"""What a voice is given, and what it may give back. A voice finds words; it has no way to write or to confirm."""

from typing import NamedTuple

from tui.checkin.state import Choice, Draft, Marks, Opener
from tui.records.chart.chart import Chart
from tui.records.persona import Persona


class Scene(NamedTuple):
    chart: Chart
    persona: Persona
    suggestions: tuple[Choice, ...] = ()
    """Next actions that the evidence points to."""
    accounts: tuple[Choice, ...] = ()
    """What the sessions since last time did, as answers to how the action went."""
    opener: Opener = Opener()
    workplace: str = ""
    """The working tree in which to ask for a second opinion."""


class Reply(NamedTuple):
    """A model's turn. Its draft differs from the machine's only in what the read-back will show."""

    draft: Draft
    say: str = ""
    choices: tuple[Choice, ...] = ()
    asks: bool = True
    """Whether `say` puts the question that the draft lacks. If not, ours follows it."""
    projects: Marks = ()
