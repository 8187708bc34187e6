"""The hooks at a session's start, at the end of each turn, before compaction, and at its end."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from tui.agents.hooks.language import speak_as_set
from tui.agents.hooks.payload import text as field_text
from tui.base.problem import Problem
from tui.base.project import project_at
from tui.base.settings import load_settings
from tui.records.plan.finding import find_plans, modified, read_plan
from tui.records.plan.sightings import sight
from tui.records.plan.versions import in_tree
from tui.records.scope import Scope
from tui.records.sessions.evidence import LedgerDays
from tui.records.sessions.life import Recorder
from tui.records.sessions.session import Session


def handle(payload: dict[str, Any], now: datetime) -> str:
    """Returns what the hook prints."""

    def text(key: str) -> str:
        return field_text(payload, key).encode(errors="replace").decode()

    session_id, event = text("session_id"), text("hook_event_name")
    if not session_id or not os.path.isabs(text("cwd")):
        return ""
    settings = load_settings()
    speak_as_set()
    project, evidence = project_at(Path(text("cwd"))), LedgerDays(Scope(settings), now)
    recorder = Recorder(session_id, project, text("transcript_path"), evidence)
    match event:
        case "SessionStart":
            from tui.insight.briefing import briefing

            with suppress(Problem):  # A full disk should not cost the session its briefing.
                recorder.start()
            context = briefing(project, evidence, session_id)
            output = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}}
            return msgspec.json.encode(output).decode() if context else ""
        case "Stop":
            _look_at_plans(recorder.turn_ended(text("last_assistant_message")))
        case "StopFailure":
            _look_at_plans(recorder.turn_failed(text("last_assistant_message") or text("error")))
        case "PreCompact":
            _look_at_plans(recorder.checkpoint())
        case "SessionEnd":
            _look_at_plans(recorder.end())
    return ""


def _look_at_plans(session: Session) -> None:
    """Dates the ticks that the agent has not committed."""
    tree = session.project.tree
    for path in find_plans(tree):
        if modified(path) >= int(session.resumed) and in_tree(tree, path):
            with suppress(Problem):
                sight(tree, read_plan(path), watched=session.watched)
