"""What a voice is given, and what it may give back. A voice finds words; it has no way to write or to confirm."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from tui.checkin.state import Answers, CheckIn, Choice, Opener
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry
from tui.records.persona import Persona


class Scene(NamedTuple):
    chart: Chart
    persona: Persona
    unread: tuple[Entry, ...] = ()
    suggestions: tuple[Choice, ...] = ()
    opener: Opener = Opener()
    workplace: str = ""
    """The working tree in which to ask for a second opinion."""


class Reply(NamedTuple):
    """A model's turn. Its answers differ from the machine's only in what the read-back will show."""

    answers: Answers
    say: str
    choices: tuple[Choice, ...] = ()


class Voice(Protocol):
    """Words the question after the user's last turn. The built-in one is already in place, and stays on failure."""

    async def prepare(self, check_in: CheckIn | None) -> None:
        """Get ready for the coming answer, without sending anything."""

    async def reply(self, check_in: CheckIn, scene: Scene, preview: Callable[[str], None]) -> Reply:
        """Raises a Problem that names the cause."""

    async def rest(self) -> None: ...
