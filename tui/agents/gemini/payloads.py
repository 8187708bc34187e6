"""What Gemini CLI's hooks are sent, and what they answer."""

import json
import os
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from tui.agents import events
from tui.agents.events import Event, session_start_reply
from tui.agents.gemini.chat import DECODER, as_typed
from tui.agents.gemini.folders import subagents
from tui.agents.jsonl import all_records, seconds_in
from tui.agents.payload import text as field_text
from tui.base.plain import encodable
from tui.base.words import tr
from tui.records.sessions.text import names_chart

reply = session_start_reply
DELEGATING = "invoke_agent"
_PLAIN: dict[str, type[Event]] = {"SessionStart": events.Started, "SessionEnd": events.Ended}


def events_of(payload: dict[str, object]) -> list[Event]:
    def text(*keys: str) -> str:
        return encodable(field_text(payload, *keys))

    name = text("hook_event_name")
    where: dict[str, Any] = {"session": text("session_id"), "cwd": text("cwd"), "history": text("transcript_path")}
    if name == "BeforeAgent":
        return [events.TurnStarted(as_typed(text("prompt")), **where)]
    if name == "AfterAgent":
        return [_turn_end(text("prompt_response"), where)]
    if name == "Notification" and text("notification_type") == "ToolPermission":
        asked = {
            "exec": (text("details", "command"), "Shell"),
            "edit": (text("details", "filePath").removeprefix(f"{text('cwd')}/"), "Edit"),
            "mcp": (text("details", "toolName"), text("details", "serverName")),
            "ask_user": (tr("Asks a question", "質問しています"), ""),
        }
        return [events.Waiting(*asked.get(text("details", "type"), (text("details", "title"), "")), **where)]
    if name == "AfterTool" and text("tool_name") == DELEGATING:
        report = _unwrapped(text("tool_response", "returnDisplay", "result"))
        return [_with_chat(events.SubagentReport(text("tool_input", "agent_name") or "agent", "", report, **where))]
    return [_PLAIN[name](**where)] if name in _PLAIN else []


def _turn_end(response: str, where: dict[str, Any]) -> Event:
    """The payload runs all the turn's messages together, and tells nothing of an error."""
    from tui.agents.gemini.reader import end_of

    end = end_of(where["history"])
    if end.outline.ending == "failed":
        return events.TurnFailed(end.outline.error, **where)
    if end.outline.ending == "cut":
        return events.Interrupted(**where)
    last = end.turns[-1].text if end.turns and end.outline.ending == "finished" else response
    return events.TurnEnded("" if last == "[no response text]" else last, **where)


def _unwrapped(result: str) -> str:
    with suppress(ValueError, RecursionError):
        return encodable(field_text(json.loads(result), "response")) or result
    return result


def _with_chat(event: events.SubagentReport) -> events.SubagentReport:
    """The payload does not say which subagent it was: the one that wrote last has just finished."""
    from tui.agents.gemini.reader import output_of

    chats = subagents(os.path.dirname(event.history), os.path.basename(event.session))
    path = max(chats, key=lambda source: source.changed, default=None)
    started, written, saw_chart = None, [], False
    for line in all_records(path.path if path else "", DECODER):
        started = started or seconds_in(line.timestamp)
        for call in line.tool_calls or ():
            command = field_text(call.args and call.args.command)
            saw_chart |= names_chart(f"{call.file} {command}")
            if "logs save" in command or (call.name or "").endswith("save_log"):
                written.append(output_of(call))
    subagent = os.path.basename(path.path).removesuffix(".jsonl") if path else ""
    return replace(event, subagent=encodable(subagent), started=started, written=tuple(written), saw_chart=saw_chart)
