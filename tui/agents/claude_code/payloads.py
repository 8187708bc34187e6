"""What Claude Code's hooks are sent, and what they answer."""

import re
from typing import Any

from msgspec.structs import replace

from tui.agents import events
from tui.agents.events import Event, session_start_reply
from tui.agents.payload import text as field_text
from tui.base.plain import encodable
from tui.records.sessions.text import names_chart

reply = session_start_reply
_PLAIN: dict[str, type[Event]] = {
    "SessionStart": events.Started,
    "PreCompact": events.Checkpoint,
    "SessionEnd": events.Ended,
}


def events_of(payload: dict[str, object]) -> list[Event]:
    def text(key: str) -> str:
        return encodable(field_text(payload, key))

    name, message = text("hook_event_name"), text("last_assistant_message")
    where: dict[str, Any] = {"session": text("session_id"), "cwd": text("cwd"), "history": text("transcript_path")}
    if name == "Stop":
        return [events.TurnEnded(message, **where)]
    if name == "StopFailure":
        return [events.TurnFailed(message or text("error"), **where)]
    if name == "SubagentStop" and text("agent_type"):  # Compaction sends one without.
        report = events.SubagentReport(text("agent_type"), text("agent_id"), message, **where)
        return [_with_transcript(report, text("agent_transcript_path"))]
    return [_PLAIN[name](**where)] if name in _PLAIN else []


def _with_transcript(event: events.SubagentReport, path: str) -> events.SubagentReport:
    """When the subagent started, what it handed back through a tool, and the logs that its tools wrote."""
    from tui.agents.claude_code.transcript import DECODER, Input
    from tui.agents.jsonl import all_records

    started, report, written, saves, saw_chart = None, event.report, [], set(), False
    for record in all_records(path, DECODER):
        started = started or record.at
        for block in record.blocks:
            given = block.input if isinstance(block.input, Input) else Input()
            saw_chart |= names_chart(given.subject)
            if block.name == "SubagentHandback" and isinstance(given.message, str) and given.message.strip():
                report = given.message
            elif block.name == "Write":
                written.append(given.file)
            elif (block.name or "").endswith("__save_log") or re.search(r"logs save|save-file", given.subject):
                saves.add(block.id)
            elif block.tool_use_id and block.tool_use_id in saves:
                written.append(block.output)
    return replace(event, report=report, started=started, written=tuple(written), saw_chart=saw_chart)
