"""What a hook tells, in terms that fit every agent. Edits take a quicker way, through `hooks/edit.py`."""

from msgspec import Struct

from tui.base.json_text import to_json


class Event(Struct, frozen=True, kw_only=True):
    session: str
    """The parent's, for an event of a subagent."""
    cwd: str
    history: str = ""
    """The session's history file, if the payload names it."""
    own_process: bool = True
    """False where the hook's parent process and tmux pane may be other sessions' too, as behind a daemon."""


class Started(Event, frozen=True):
    """Also on a resume, and after a compaction. It is answered with the briefing."""


class TurnStarted(Event, frozen=True):
    prompt: str = ""


class Waiting(Event, frozen=True):
    question: str = ""
    tool: str = ""
    """The one that needs permission, with `question` as what it would do."""


class Working(Event, frozen=True):
    """A sign of life in a turn, such as an answer to its question."""


class TurnEnded(Event, frozen=True):
    message: str = ""


class TurnFailed(Event, frozen=True):
    error: str = ""


class Interrupted(Event, frozen=True):
    pass


class Checkpoint(Event, frozen=True):
    """A good moment to bring the report up to date, such as before a compaction."""


class Ended(Event, frozen=True):
    pass


class SubagentReport(Event, frozen=True):
    kind: str
    subagent: str
    report: str
    started: float | None = None
    written: tuple[str, ...] = ()
    """Paths that it wrote to, and what its commands to save a log printed."""
    saw_chart: bool = False


def session_start_reply(briefing: str) -> str:
    """In the form that most agents have taken over from Claude Code."""
    return to_json({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": briefing}}).decode()
