"""What Copilot CLI's hooks are sent, and what they answer."""

import os
from typing import Any

from msgspec.structs import replace

from tui.agents import events
from tui.agents.copilot.folders import events_file
from tui.agents.events import Event
from tui.agents.payload import text as field_text
from tui.base.json_text import to_json
from tui.base.plain import encodable
from tui.base.words import tr

_PLAIN: dict[str, type[Event]] = {
    "SessionStart": events.Started,
    "PreCompact": events.Checkpoint,
    "SessionEnd": events.Ended,
}


def events_of(payload: dict[str, object]) -> list[Event]:
    def text(key: str) -> str:
        return encodable(field_text(payload, key))

    name, session = text("hook_event_name"), text("session_id") or text("sessionId")
    if name == "SubagentStop":  # Only the history's folder names the session of a subagent's subagent.
        session = os.path.basename(os.path.dirname(text("transcript_path")))
    # A subagent has no folder, and nor has a chat in VS Code, which runs these hooks too.
    if not session or not os.path.isdir(os.path.dirname(history := events_file(session))):
        return []
    where: dict[str, Any] = {"session": session, "cwd": text("cwd"), "history": history}
    if name == "UserPromptSubmit":
        return [events.TurnStarted(text("prompt"), **where)]
    if text("notification_type") == "permission_prompt":
        tool, _, subject = text("message").partition(": ")
        return [events.Waiting(subject, tool, **where)]
    if text("notification_type") == "elicitation_dialog":
        return [events.Waiting(tr("Asks a question", "質問しています"), **where)]
    if name == "Stop":
        from tui.agents.copilot.reader import last_reply

        return [events.TurnEnded(last_reply(history), **where)]
    if name == "SubagentStop":
        from tui.agents.copilot.reader import subagents_work

        report = events.SubagentReport(text("agent_type"), text("agent_id"), text("last_assistant_message"), **where)
        started, written, saw_chart = subagents_work(history, text("agent_id"))
        return [replace(report, started=started, written=written, saw_chart=saw_chart)]
    return [_PLAIN[name](**where)] if name in _PLAIN else []


def reply(briefing: str) -> str:
    return to_json({"additionalContext": briefing}).decode()
