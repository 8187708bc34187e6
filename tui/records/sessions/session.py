"""A session as plain data. Times are seconds since the epoch, and every text from an agent is already masked."""

import math
from collections import Counter
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tui.base.project import Project
from tui.base.words import Phrase, tr

State = Literal["working", "waiting", "idle", "failed", "ended", "killed", "unknown"]
STATES: dict[State, Phrase] = {
    "working": Phrase("working", "作業中"),
    "waiting": Phrase("needs you", "応答待ち"),
    "idle": Phrase("idle", "待機中"),
    "failed": Phrase("failed", "失敗"),
    "ended": Phrase("ended", "終了"),
    "killed": Phrase("killed", "強制終了"),
    "unknown": Phrase("unknown", "不明"),
}
Ending = Literal["open", "finished", "cut", "failed", "killed"]
"""Of the last turn. `open`: no end was seen. `cut`: interrupted, or out of turns. `failed`: by an API error."""


class SessionCommit(Struct, frozen=True, array_like=True):
    sha: str
    """Only its start, if all that we have is what the agent was told."""
    at: float
    subject: str
    files: tuple[str, ...] = ()
    """Relative to the working tree. Of a large commit, only some."""
    parent: str = ""
    amends: bool = False


class Spent(Struct, frozen=True, array_like=True):
    seconds: float = 0
    """At work on a turn. A long silence, as when it waits for the user, counts for ten minutes at most."""
    input: int = 0
    """Tokens, with those read from or written to a cache."""
    output: int = 0


class Turn(NamedTuple):
    """Of the main agent and the user only."""

    key: str
    at: float
    role: Literal["prompt", "reply", "error"]
    text: str


class Hooked(Struct, frozen=True):
    """What lasts of a session's hooks."""

    first: float
    last: float
    ended: bool = False
    answered: float = 0
    """When a turn last ended, well or badly."""
    edits_then: int = -1
    report: str = ""
    logs: tuple[str, ...] = ()
    """Its subagents' reports."""


class Clash(Struct, frozen=True):
    """A file that another live session has edited too."""

    file: str
    task: str


class Live(Struct, frozen=True):
    since: float
    """When it came to its present state."""
    question: str = ""
    pane: str = ""
    """As the agent gave it. It may have gone, or be on another tmux server."""
    tmux_session: str = ""
    pid: int = 0
    clashes: tuple[Clash, ...] = ()
    pane_title: str = ""
    """A regular expression that finds its pane, where its process is shared and so `pid` is 0."""


class Session(Struct, frozen=True, omit_defaults=True):
    agent: str = ""
    id: str = ""
    cwd: str = ""
    main: str = ""
    tree: str = ""
    in_git: bool = False
    branch: str = ""
    title: str = ""
    """The agent's own, or the name that the user gave."""
    prompt: str = ""
    """The start of the first."""
    started: float = 0
    prompted: float = 0
    """The last prompt."""
    last_at: float = 0
    ending: Ending = "open"
    message: str = ""
    """The agent's last."""
    error: str = ""
    edits: dict[str, dict[str, int]] = {}
    """By UTC day, then by absolute path, so that a day can be counted again by itself."""
    made: tuple[SessionCommit, ...] = ()
    """Oldest first, with those that were amended later. Show `commits`."""
    spent: dict[int, Spent] = {}
    """By the start of each quarter of an hour. Empty where there was no history to tell."""
    saw_chart: bool = False
    history: str = ""
    """The agent's own file, once it has been read. It may have been deleted since."""
    killed_at: float = 0
    hooked: Hooked | None = None
    state: State = "ended"
    """True to the moment only when the session comes from `agents.sessions`, as is `live`."""
    live: Live | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.agent, self.id

    @property
    def project(self) -> Project:
        return Project(Path(self.main), Path(self.tree), self.in_git)

    @property
    def task(self) -> str:
        """What to call it."""
        return self.title or self.prompt or (self.made[-1].subject if self.made else tr("(no title)", "(無題)"))

    def spent_between(self, start: float = 0, end: float = math.inf) -> Spent:
        """In the quarters of an hour that begin in that time."""
        parts = [each for at, each in self.spent.items() if start <= at < end]
        return Spent(*(sum(getattr(each, name) for each in parts) for name in Spent.__struct_fields__))

    @property
    def files(self) -> Counter[str]:
        files: Counter[str] = Counter()
        for day in self.edits.values():
            files.update(day)
        return files

    @property
    def commits(self) -> list[SessionCommit]:
        kept: list[SessionCommit] = []
        for commit in self.made:
            if commit.amends and kept and (kept[-1].parent == commit.parent or not (kept[-1].parent and commit.parent)):
                kept.pop()
            kept.append(commit)
        return kept

    @property
    def did_work(self) -> bool:
        return bool(self.made or any(self.edits.values()))

    @property
    def needs_user(self) -> bool:
        return self.live is not None and self.state in ("waiting", "failed")

    @property
    def report(self) -> str:
        """Its log's path, if it was given one. The user may have deleted it."""
        return self.hooked.report if self.hooked else ""


def in_project(session: Session, project: Project) -> Session:
    return replace(session, main=str(project.main), tree=str(project.tree), in_git=project.in_git)


def utc_day(seconds: float) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()
