"""The files that a PostToolUse payload says were changed. As part of the edit hook, it imports next to nothing."""

from tui.agents.patches import files_in_patch
from tui.agents.payload import text


def edited(payload: dict[str, object]) -> tuple[str, str, str, list[str]]:
    """From the patch, since the response leaves out a move's source. No hook runs for a patch that failed."""
    tool, cwd = text(payload, "tool_name"), text(payload, "cwd")
    is_here = tool == "apply_patch" and cwd and not payload.get("tool_target_is_remote")
    files = files_in_patch(text(payload, "tool_input", "command"), cwd) if is_here else []
    return text(payload, "session_id") or "unknown", text(payload, "agent_id") or "main", tool, files
