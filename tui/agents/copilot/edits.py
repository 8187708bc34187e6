"""The files that a PostToolUse payload says were changed. As part of the edit hook, it imports next to nothing."""

from tui.agents.patches import files_in_patch, whole_path
from tui.agents.payload import text

TOOLS = ("Write", "Edit")
_TAIL = 256 * 1024


def edited(payload: dict[str, object]) -> tuple[str, str, str, list[str]]:
    """A subagent's payload has its own id as the session's."""
    tool, parent = text(payload, "tool_name"), text(payload, "parent_agent_id")
    files = files_of(payload.get("tool_input"), text(payload, "cwd")) if tool in TOOLS else []
    session = _main_session(parent) if parent and files else text(payload, "session_id")
    return session or "unknown", text(payload, "agent_id") or "main", tool, files


def files_of(given: object, cwd: str) -> list[str]:
    """Of the input of a tool that edits. For some models that is a patch."""
    if patch := text(given) or text(given, "input") or text(given, "patch"):
        return files_in_patch(patch, cwd)
    return [whole_path(path, cwd)] if (path := text(given, "path")) and text(given, "command") != "view" else []


def _main_session(parent: str) -> str:
    """Where the parent is a subagent too, only the histories tell whose it is."""
    import os

    from tui.agents.copilot.folders import events_file, sessions_folder

    if os.path.exists(events_file(parent)) or not os.path.isdir(sessions_folder()):
        return parent
    paths = {name: path for name in os.listdir(sessions_folder()) if os.path.isfile(path := events_file(name))}
    for name in sorted(paths, key=lambda name: os.path.getmtime(paths[name]), reverse=True)[:10]:
        with open(paths[name], "rb") as file:
            file.seek(max(0, os.path.getsize(paths[name]) - _TAIL))
            if f'"agentId":"{parent}"'.encode(errors="replace") in file.read():
                return name
    return parent
