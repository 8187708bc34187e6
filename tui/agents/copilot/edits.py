"""The files that a PostToolUse payload says were changed. As part of the edit hook, it imports next to nothing."""

import posix

from tui.agents.patches import files_in_patch, whole_path
from tui.agents.payload import text

TOOLS = ("Write", "Edit")
_TAIL = 256 * 1024


def edited(payload: dict[str, object]) -> tuple[str, str, str, list[str]]:
    """A subagent's payload has its own id as the session's."""
    tool, own = text(payload, "tool_name"), text(payload, "session_id")
    files = files_of(payload.get("tool_input"), text(payload, "cwd")) if tool in TOOLS else []
    session = _main_session(text(payload, "parent_agent_id") or own) if files else own
    if session is None:  # Better counted from the history than filed under a session that does not exist.
        return own, own, tool, []
    return session or "unknown", "main" if session == own else own, tool, files


def files_of(given: object, cwd: str) -> list[str]:
    """Of the input of a tool that edits. For some models that is a patch."""
    if patch := text(given) or text(given, "input") or text(given, "patch"):
        return files_in_patch(patch, cwd)
    return [whole_path(path, cwd)] if (path := text(given, "path")) and text(given, "command") != "view" else []


def _main_session(parent: str) -> str | None:
    """Where the parent is a subagent too, or an older version names none, only a history tells, once it is written."""
    home = posix.environ.get(b"COPILOT_HOME") or posix.environ.get(b"HOME", b"") + b"/.copilot"  # Without `os`.
    top = home.decode(errors="surrogateescape") + "/session-state"
    if not posix.access(top, posix.F_OK) or posix.access(f"{top}/{parent}", posix.F_OK):
        return parent
    import os

    paths = {name: path for name in os.listdir(top) if os.path.isfile(path := f"{top}/{name}/events.jsonl")}
    for name in sorted(paths, key=lambda name: os.path.getmtime(paths[name]), reverse=True)[:10]:
        with open(paths[name], "rb") as file:
            file.seek(max(0, os.path.getsize(paths[name]) - _TAIL))
            if f'"agentId":"{parent}"'.encode(errors="replace") in file.read():
                return name
    return None
