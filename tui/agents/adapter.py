"""What an adapter offers. Nothing else knows an agent's formats, folders or commands.

Each part is a module of the adapter, loaded when it is first needed: `status` and the hooks can afford only their own.
Its package also has a module `edits`, which `hooks/edit.py` describes, and an `__init__` that imports nothing.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tui.records.sessions.session import State

if TYPE_CHECKING:
    from tui.agents.events import Event
    from tui.agents.install.change import Change
    from tui.agents.launch import Launch
    from tui.agents.program import Program
    from tui.agents.worker import Worker
    from tui.base.findings import Finding
    from tui.records.sessions.facts import Reading, Source


class Status(NamedTuple):
    """What a status file, or else the hooks, say of a session."""

    agent: str
    id: str
    """Empty for a file that cannot be read just now."""
    cwd: str = ""
    state: State = "unknown"
    since: float = 0
    started: float = 0
    alive: bool | None = None
    """None when its process is on another machine, or is not known."""
    pid: int = 0
    pane: str = ""
    tmux_session: str = ""
    title: str = ""
    question: str = ""
    history: str = ""
    needs_history: bool = False
    """It may be a run of our own, which keeps none and is no session."""
    from_hooks: bool = False
    """So it may have missed an interrupt."""
    heard: float = 0
    """When the last hook ran."""
    own_process: bool = True
    """False where `pid` serves other sessions too, and so says nothing of the pane."""
    asked: str = ""
    """What it waits for permission to do, with `children` as the processes that it had by then."""
    children: tuple[int, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.agent, self.id


class Sign(NamedTuple):
    """The state that the end of a history shows."""

    at: float
    state: State
    text: str = ""
    """The question, if it is waiting."""


class Hooks(Protocol):
    def events_of(self, payload: dict[str, object], /) -> "Sequence[Event]":
        """None for a payload of another shape."""

    def reply(self, briefing: str, /) -> str:
        """What the hook prints to give a new session this text."""


class History(Protocol):
    def folder(self) -> Path:
        """All sources lie under it."""

    def sources(self, near: Sequence[Path] = (), /) -> "Iterable[Source]":
        """With `near`, a hook is waiting, and only sessions in those working trees are needed."""

    def sources_of(self, status: Status, /) -> "Iterable[Source]":
        """Those of one session, its subagents' too."""

    def read(self, source: "Source", cursor: bytes, /) -> "Reading":
        """The next step after `cursor`, which is empty at first. It may raise a Problem."""


class StatusFiles(Protocol):
    def folder(self) -> Path:
        """To watch."""

    def statuses(self) -> Iterable[Status]:
        """Those left by a killed process too."""


class Setup(Protocol):
    def is_found(self) -> bool:
        """Whether the agent's command or folder is on this machine."""

    def rival_hooks(self) -> list[str]:
        """The user's own commands that write the ledger, which `installation` can replace."""

    def installation(self, *, replace: bool) -> "Change":
        """A Problem, such as a version that does not fit, leaves this agent alone."""

    def removal(self) -> "Change": ...

    def hook_commands(self) -> list[str]:
        """Ours, as they stand in its settings."""

    def findings(self) -> "Iterable[Finding]": ...


class Adapter(Protocol):
    """Inherit from it, for the parts that most agents lack."""

    name: str
    label: str
    hooks_tell_state: bool
    """Whether its hooks send `TurnStarted` and `Waiting`, without which idle cannot be told from working."""
    reads_shared_skills: bool = False
    """Those in `~/.agents/skills`, which are then installed for it."""

    def hooks(self) -> Hooks: ...

    def history(self) -> History: ...

    def status_files(self) -> StatusFiles | None:
        return None

    def last_sign(self, status: Status) -> Sign | None:
        """Asked while the hooks say working or waiting, by `status` too, so it reads only the end of a file."""
        return None

    def pane_title(self, title: str, tree: str) -> str:
        """For a session with no process of its own: a regular expression for the title of the pane that shows it."""
        return ""

    def setup(self) -> Setup: ...

    def program(self) -> "Program": ...

    def resume_command(self, session: str) -> list[str]:
        """To run in the session's folder."""

    def opening(self, prompt: str, account: Path) -> "Launch":
        """Starts it for the user with that first prompt, and gives it the file, whose text no command line may hold."""

    def worker(self) -> "Worker | None":
        """None if it cannot be kept from writing, or from reading what is closed to a worker."""
        return None
