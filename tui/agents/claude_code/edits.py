"""The files that a PostToolUse payload says were changed. As part of the edit hook, it imports next to nothing."""

from tui.agents.payload import field, text


def edited(payload: dict[str, object]) -> tuple[str, str, str, list[str]]:
    session, subagent = text(payload, "session_id") or "unknown", text(payload, "agent_id") or "main"
    tool = text(payload, "tool_name") or "unknown"
    if named := text(payload, "tool_input", "file_path") or text(payload, "tool_input", "notebook_path"):
        return session, subagent, tool, [] if tool == "Read" else [named]
    if files := changed_meanwhile(field(payload, "tool_response", "bashEditDiff")):
        from tui.agents.shell_edits import own_work

        duration = payload.get("duration_ms")
        seconds = duration / 1000 if isinstance(duration, float) and 0 < duration < 1e9 else 0
        shared = bool(field(payload, "tool_response", "bashEditDiff", "shared"))
        files = own_work(files, text(payload, "tool_input", "command"), seconds, session, subagent, shared=shared)
    return session, subagent, tool, files


def changed_meanwhile(diff: object) -> list[str]:
    """A `bashEditDiff` lists what changed in the working tree while the command ran, whoever changed it."""
    if field(diff, "skipped") or field(diff, "unavailable"):
        return []
    lists = (field(diff, key) for key in ("changedFiles", "createdFiles", "deletedFiles"))
    files = (file for found in lists if isinstance(found, list) for file in found if file and isinstance(file, str))
    return list(dict.fromkeys(files))
