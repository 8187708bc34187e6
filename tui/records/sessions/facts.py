"""What an adapter reads from its agent's history. Times are seconds since the epoch.

A fact's `key` is the same in every copy of it, as in a fork and its parent. The earliest copy counts, and on a tie the
one in the smaller source.
"""

from typing import NamedTuple

from msgspec import Struct

from tui.records.sessions.session import Ending, Turn


class Source(NamedTuple):
    """A file, or one session's part of a database."""

    path: str
    version: str
    """Changes whenever there is more to read."""
    changed: float
    size: int
    """In bytes, or a guess at them, for the progress."""
    session: str = ""
    """If it can be told without reading."""
    part: str = ""


class Question(Struct, frozen=True):
    """What the user would be asked if the session is waiting."""

    at: float
    text: str
    tool: str = ""
    """The one that needs permission, with `text` as what it would do. Empty for a question in words."""


class Outline(Struct):
    """All that a source has said so far about its session as a whole."""

    session: str = ""
    """A subagent's source has its parent's. Nothing is kept of a source while this is empty."""
    subagent: str = ""
    cwd: str = ""
    """The first."""
    branch: str = ""
    title: str = ""
    last_at: float = 0
    ending: Ending = "open"
    error: str = ""
    question: Question | None = None
    saw_chart: bool = False
    """Whether `names_chart` held for a prompt or for a tool's input."""
    unknown_lines: int = 0
    """How many were read before anything was understood. `doctor` tells of a format that yields nothing."""


class Edit(NamedTuple):
    key: str
    at: float
    file: str
    tool: str
    subagent: str = "main"
    since: float | None = None
    """For a file that only changed while a command ran: its start. Another's edit in that time takes the credit."""


class Shell(NamedTuple):
    """A shell command that was run. Give it again with the same key when more is known."""

    key: str
    at: float
    until: float | None
    """None while it runs in the background."""
    cwd: str
    commits: bool
    """Whether its text says so."""
    amends: bool = False
    sha: str = ""
    """With the subject, of a commit that its output names."""
    subject: str = ""


class Usage(NamedTuple):
    """Of one request. Given again with the same key, the larger counts stay."""

    key: str
    at: float
    input: int
    output: int


class Reading(Struct):
    """One step through a source, of a few megabytes at most."""

    outline: Outline
    cursor: bytes = b""
    """The adapter's own note of where to go on from. It is stored, so it holds nothing unmasked."""
    size: int = 0
    more: bool = False
    afresh: bool = False
    """The source was rewritten, and what it gave before is void."""
    turns: list[Turn] = []
    edits: list[Edit] = []
    shells: list[Shell] = []
    usage: list[Usage] = []
    marks: list[tuple[str, float]] = []
    """Places in this session, each with its time, that `titles` may point at."""
    titles: list[tuple[str, str]] = []
    """A mark, and a title for whichever session holds it."""
