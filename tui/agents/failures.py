"""A hook never disturbs the agent, so what goes wrong in one is noted here for `doctor` and the app."""

from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from tui.agents.payload import BadPayload
from tui.base import clock, places
from tui.base.plain import one_line
from tui.base.problem import Problem, naming
from tui.base.state import StateFile
from tui.base.words import Phrase, short_day, tr

RECENT = timedelta(days=1)
_KEPT = 20


class _Failure(msgspec.Struct, frozen=True):
    at: datetime
    hook: str
    cause: Phrase


def path() -> Path:
    """The file to watch."""
    return places.state_folder() / "hook-failures.json"


def note(hook: str, error: Exception) -> None:
    """A failure that repeats is kept once, with its latest time."""
    new = _Failure(clock.now(), one_line(hook, 40), Phrase(*(one_line(words, 400) for words in _cause(error))))
    StateFile(path(), list[_Failure]).update(
        lambda old: [new, *(each for each in old if (each.hook, each.cause) != (new.hook, new.cause))][:_KEPT]
    )


def recent(now: datetime) -> list[str]:
    """One line for each failure of the last day, newest first."""
    return [
        tr(f"{each.hook} hook, ", f"{each.hook} フック ") + f"{short_day(at.date())} {at:%H:%M}: {each.cause}"
        for each in StateFile(path(), list[_Failure]).read()
        if now - (at := each.at.astimezone()) < RECENT
    ]


def _cause(error: Exception) -> Phrase:
    try:
        with naming(getattr(error, "filename", None) or places.ledger_folder()):
            raise error
    except Problem as problem:
        return Phrase(str(problem), str(problem))
    except BadPayload as bad:
        return Phrase(*bad.args)
    except OverflowError:
        return Phrase("the line would pass the limit of 1 MB", "行が上限の 1 MB を超えます")
    except Exception:
        # Only the kind: the text of an unexpected error could quote the payload, which holds file contents.
        return Phrase(f"unexpected {type(error).__name__}", f"想定外のエラー {type(error).__name__}")
