"""How the parts of the app meet: the messages that live parts post, and what a screen may call."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from textual.message import Message

from tui.app.actions import Keys
from tui.app.runtime.base_app import BaseApp
from tui.app.runtime.refresh import Refresher
from tui.base import words
from tui.base.problem import Problem
from tui.base.settings import Settings

if TYPE_CHECKING:
    from tui.base.project import Project
    from tui.companion.checkin.commands import Command
    from tui.companion.checkin.view import Conversation, View
    from tui.records.cowork.request import Request
    from tui.records.ledger.hotspots import Hotspot
    from tui.records.scope import Scope
    from tui.records.sessions.session import Session

HistoryReader = Literal["the board", "a read", "the end of the first read"]
"""The board reads only the histories of running sessions."""
DraftKind = Literal["answer", "memo"]


class Seen(NamedTuple):
    """How much had happened by itself when the user typed. They cannot have been answering what came later."""

    arrivals: int = 0
    """Check-ins that came while none was open."""
    replies: int = 0
    """Turns of a model that have ended, well or not."""


@dataclass(eq=False, repr=False)
class ViewChanged(Message):
    view: "View"
    preview: str | None
    """As much as a model has said of a question that is still coming."""
    seen: Seen
    by_itself: bool
    notice: str
    arrived: bool


@dataclass(eq=False, repr=False)
class HotspotsChanged(Message):
    spots: "Sequence[Hotspot]"
    bad_lines: int


@dataclass(eq=False, repr=False)
class RequestsChanged(Message):
    """Also when only their ages have."""

    requests: "Sequence[tuple[Request, Project]]"
    now: datetime


@dataclass(eq=False, repr=False)
class BoardChanged(Message):
    """Also when only their ages have."""

    live: "Sequence[Session]"
    finished: "Sequence[Session]"
    """Today's."""
    now: datetime


@dataclass(eq=False, repr=False)
class HistoriesChanged(Message):
    """The index has news of sessions and their edits."""

    by: HistoryReader


@dataclass(eq=False, repr=False)
class ProgressChanged(Message):
    """In bytes, of a long read of the histories. It ends with a total of 0."""

    done: int
    total: int


@dataclass(eq=False, repr=False)
class ProblemsChanged(Message):
    source: str
    lines: Sequence[str]


@dataclass(eq=False, repr=False)
class OffersChanged(Message):
    lines: Sequence[str]


@dataclass(eq=False, repr=False)
class Announced(Message):
    """News that the main screen shows by itself, and that has to be said on any other."""

    text: str


class SettingsChanged(Message):
    """Or the language."""


class TextReturned(Message):
    """`Drafts.take_returned` has some."""


class BellWanted(Message):
    pass


class Follower(Protocol):
    def __call__(self, topic: str, paths: Iterable[Path], wake: Callable[[], None]) -> None:
        """From any thread. Replaces what the topic follows. `wake` is called on the UI thread."""


class Context:
    """What every live part, screen and tab is given."""

    follow: Follower
    """There once `running` is set, and for the live parts that start with the clock."""

    def __init__(self, root: Path, settings: Settings, app: BaseApp, post: Callable[[Message], object]) -> None:
        self.root, self.post = root, post
        self.settings, self.keys = settings, Keys({})
        self._scope: Scope | None = None
        self.start, self.say, self.guarded = app.start, app.say, app.guarded
        self.running = asyncio.Event()

    @property
    def scope(self) -> "Scope":
        """The user's own. It is the same object until the settings change."""
        from tui.records.scope import Scope

        if self._scope is None or self._scope.settings is not self.settings:
            self._scope = Scope(self.settings)
        return self._scope

    def take_settings(self, settings: Settings, language: words.Language | None = None) -> None:
        self.settings = settings
        words.speak(language or settings.language or words.language())
        self.read_keys()
        self.post(SettingsChanged())

    def read_keys(self) -> None:
        problems = []
        try:
            self.keys = Keys(self.settings.keys)
        except Problem as problem:
            problems.append(str(problem))
        self.post(ProblemsChanged("keys", problems))

    def keep_running(self, *refreshers: Refresher) -> None:
        """Run each now, and again whenever it is woken. A run that fails does not stop the next."""
        for refresher in refreshers:
            refresher.wake()
            self.start(refresher.keep_running(self.guarded))


class LivePart:
    """Keeps one thing up to date. `main.py` makes it after the first paint, and calls these on the UI thread."""

    def settings_changed(self) -> None:
        pass

    def view_changed(self, view: "View") -> None:
        pass

    def time_passed(self, now: datetime) -> None:
        """At each slot, and whenever the minute has changed."""

    def histories_changed(self, by: HistoryReader) -> None:
        pass

    def stop(self) -> None:
        pass


class CheckIns(Protocol):
    """Each call waits for those before it. A Problem means that nothing was changed."""

    async def apply(self, command: "Command") -> None: ...

    async def answer(self, text: str, seen: Seen, taken: Callable[[], None]) -> None:
        """`taken` is called once the answer is stored."""

    async def pick(self, shown: "Conversation", index: int) -> None: ...

    async def step_back(self) -> None:
        """Or stop a model's reply."""

    def engage(self) -> None:
        """The user is at the keyboard, so it is worth getting ready for their answer."""

    def prompt(self) -> str:
        """On a thread."""


class Drafts(Protocol):
    """Typed text is a draft on disk until it is stored somewhere better."""

    def keep(self, kind: DraftKind, text: str) -> None:
        """What the main screen's box holds."""

    def holding(self, kind: DraftKind, text: str) -> AbstractContextManager[Callable[[str], None]]:
        """Keep a text that is elsewhere. It gives a function that replaces the text. After an error it is returned."""

    def give_back(self, kind: DraftKind, text: str) -> None: ...

    def take_returned(self, kind: DraftKind) -> str:
        """Text for the box: a draft of an earlier run, or an answer that was refused or taken back."""

    async def take_up(self) -> None:
        """Look for drafts that a command or a closed app has left."""
