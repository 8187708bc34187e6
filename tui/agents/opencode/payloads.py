"""What our plugin sends the hooks, and what they answer."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from tui.agents import events
from tui.agents.events import Event
from tui.agents.opencode.folders import database_file
from tui.agents.opencode.messages import GOES_ON, INTERRUPTED
from tui.agents.payload import listed
from tui.agents.payload import text as field_text
from tui.base.plain import encodable
from tui.base.problem import Problem

_LONG_PAUSE = 60
"""Seconds. OpenCode waits out a usage limit, for hours if need be."""
_TASK_RESULT = re.compile(r"(?s)<task_result>(.*)</task_result>")


def events_of(payload: dict[str, object]) -> list[Event]:
    def text(*keys: str) -> str:
        return encodable(field_text(payload, *keys))

    def joined(key: str, *within: str) -> str:
        return encodable(" ".join(field_text(each, *within) for each in listed(payload.get(key))))

    where: dict[str, Any] = {"session": text("session"), "cwd": text("cwd"), "history": database_file()}
    where["own_process"] = not payload.get("shared")
    match text("hook_event_name"):
        case "prompt":
            started: list[Event] = [events.Started(**where)] if payload.get("first") else []
            return [*started, events.TurnStarted(text("prompt"), **where)]
        case "busy":
            return [events.Working(**where)]
        case "asking":
            question = joined("questions", "question") or joined("patterns")
            return [events.Waiting(question, text("permission"), **where)]
        case "retry" if isinstance(seconds := payload.get("seconds"), float) and seconds > _LONG_PAUSE:
            return [events.TurnFailed(text("message"), **where)]
        case "idle" if text("error", "name") not in ("", INTERRUPTED):
            return [events.TurnFailed(text("error", "message") or text("error", "name"), **where)]
        case "idle" if text("error", "name") or text("finish") in ("", *GOES_ON):
            return [events.Interrupted(**where)]
        case "idle":
            return [events.TurnEnded(text("message"), **where)]
        case "task" if (result := _TASK_RESULT.search(text("output"))) and 'state="running"' not in text("output")[:99]:
            return [_with_history(events.SubagentReport(text("kind") or "agent", text("child"), result[1], **where))]
        case "end":
            return [events.Ended(**where)]
    return []


def reply(briefing: str) -> str:
    return briefing


def _with_history(event: events.SubagentReport) -> events.SubagentReport:
    from tui.agents.opencode.reader import subagents_work

    with suppress(Problem):
        started, written, saw_chart = subagents_work(event.history, event.subagent)
        return replace(event, started=started, written=written, saw_chart=saw_chart)
    return replace(event, saw_chart=True)  # What it read cannot be known.
