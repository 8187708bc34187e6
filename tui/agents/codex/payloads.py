"""What Codex's hooks are sent, and what they answer."""

from typing import Any

from msgspec.structs import replace

from tui.agents import events
from tui.agents.events import Event, session_start_reply
from tui.agents.patches import files_in_patch
from tui.agents.payload import text as field_text
from tui.base.plain import encodable
from tui.records.sessions.process import arguments_of, calling_agent
from tui.records.sessions.text import names_chart

reply = session_start_reply
_PLAIN: dict[str, type[Event]] = {
    "SessionStart": events.Started,
    "Interrupt": events.Interrupted,
    "SessionEnd": events.Ended,
}


def events_of(payload: dict[str, object]) -> list[Event]:
    def text(*keys: str) -> str:
        return encodable(field_text(payload, *keys))

    name, message, cwd = text("hook_event_name"), text("last_assistant_message"), text("workspace_cwd") or text("cwd")
    where: dict[str, Any] = {"session": text("session_id"), "cwd": cwd, "history": text("transcript_path")}
    where["own_process"] = not _is_served()
    if name == "PermissionRequest":
        tool, command = text("tool_name"), text("tool_input", "command")
        if tool == "apply_patch":
            command = ", ".join(file.removeprefix(f"{cwd}/") for file in files_in_patch(command, text("cwd")))
        return [events.Waiting(command, tool, **where)]
    if name == "SubagentStop":
        report = events.SubagentReport(text("agent_type") or "default", text("agent_id"), message, **where)
        return [_with_rollout(report, text("agent_transcript_path"))]
    if text("agent_id"):
        return []
    if name == "UserPromptSubmit":
        return [events.TurnStarted(text("prompt"), **where)]
    if name == "Stop":
        return [events.TurnEnded(message, **where)]
    return [_PLAIN[name](**where)] if name in _PLAIN else []


def _is_served() -> bool:
    """By the daemon or an editor's server, either of which has the environment of whoever started it."""
    process = calling_agent()
    return process is not None and " app-server " in f"{arguments_of(process.pid)} "


def _with_rollout(event: events.SubagentReport, path: str) -> events.SubagentReport:
    """When the subagent started, the logs that it saved, and whether it or its parent read the chart."""
    from tui.agents.codex.rollout import DECODER, command_text, text_of
    from tui.agents.jsonl import all_records, seconds_in

    started, written = None, list[str]()
    inherited = (line.payload.item for line in all_records(event.history, DECODER) if line.payload)
    saw_chart = any(names_chart(command_text(item.command)) for item in inherited if item)
    for line in all_records(path, DECODER):
        started = started or seconds_in(line.timestamp)
        if item := line.payload and line.payload.item:
            command = command_text(item.command)
            saw_chart |= names_chart(command)
            written += item.changes or ()
            written += [text_of(item.aggregated_output)] if "logs save" in command else []
            written += [bytes(item.result).decode(errors="replace")] if item.tool == "save_log" else []
    return replace(event, started=started, written=tuple(written), saw_chart=saw_chart)
