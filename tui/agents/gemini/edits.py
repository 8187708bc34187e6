"""The file that an AfterTool payload says was changed. As part of the edit hook, it imports next to nothing."""

from tui.agents.payload import field, text

TOOLS = ("write_file", "replace")


def edited(payload: dict[str, object]) -> tuple[str, str, str, list[str]]:
    """A subagent's edits look like the main agent's."""
    tool, file = text(payload, "tool_name"), text(payload, "tool_response", "returnDisplay", "filePath")
    is_edit = tool in TOOLS and file and not field(payload, "tool_response", "error")
    return text(payload, "session_id") or "unknown", "main", tool, [file] if is_edit else []
