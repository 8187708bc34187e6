"""What a running `claude` prints: JSON lines, of which we know three kinds and pass over the rest."""

from contextlib import suppress
from typing import Any, NamedTuple

from tui.agents.claude_code.run import ClaudeRun
from tui.base.nesting import parse_json
from tui.base.problem import Problem
from tui.base.words import tr


class Requesting(NamedTuple):
    """It is about to send a request. One turn can have several."""


class ApiEvent(NamedTuple):
    """One event of the Messages API's stream. They come only with `--include-partial-messages`."""

    event: dict[str, Any]


class TurnResult(NamedTuple):
    """The last line of a turn."""

    text: str
    """The answer or, if it failed, the reason."""
    structured: Any
    """None without `--json-schema`, and also when the model answered in prose."""
    failed: bool
    """Not told by `subtype`, which is `success` after an API error."""
    subtype: str
    stop_reason: str
    http_status: int | None


def read_line(line: bytes) -> Requesting | ApiEvent | TurnResult | None:
    """None for any other line. JSON that is broken or too deep is a Problem."""
    if not line.startswith(b"{"):  # A wrapper script may print lines of its own.
        return None
    match fields := parse_json(line.decode(errors="replace"), "claude"):
        case {"type": "system", "status": "requesting"}:
            return Requesting()
        case {"type": "stream_event", "event": dict(event)}:
            return ApiEvent(event)
        case {"type": "result"}:
            failed, status = bool(fields.get("is_error")), fields.get("api_error_status")
            return TurnResult(
                text=str(fields.get("result") or (failed and fields.get("errors")) or ""),
                structured=fields.get("structured_output"),
                failed=failed,
                subtype=str(fields.get("subtype") or ""),
                stop_reason=str(fields.get("stop_reason") or ""),
                http_status=status if isinstance(status, int) else None,
            )
    return None


def final_answer(run: ClaudeRun, text: str) -> str:
    """Send one turn, and block until its answer. Closing the run ends the wait with a Problem."""
    assert run.process.stdout
    run.send(text)
    for line in run.process.stdout:
        found = None
        with suppress(Problem):  # An hour's work is not lost to one odd line.
            found = read_line(line)
        if isinstance(found, TurnResult):
            if (answer := found.text.strip()) and not found.failed:
                return answer
            raise run.no_answer(answer or tr("it gave no answer", "回答がありませんでした"))
    raise run.no_answer()
