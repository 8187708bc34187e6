"""The files that our plugin says were changed. As part of the edit hook, it imports next to nothing."""

from tui.agents.payload import field, listed, text

TOOLS = ("write", "edit", "apply_patch")


def edited(payload: dict[str, object]) -> tuple[str, str, str, list[str]]:
    session, subagent = text(payload, "session") or "unknown", text(payload, "subagent") or "main"
    tool = text(payload, "tool")
    if tool == "bash":
        return session, subagent, tool, _by_commands(payload, session, subagent)
    return session, subagent, tool, files_of(tool, payload.get("metadata"))


def files_of(tool: str, metadata: object) -> list[str]:
    """Of a call that succeeded, with both ends of a move."""
    patched = (text(each, key) for each in listed(field(metadata, "files")) for key in ("filePath", "movePath"))
    named = (text(metadata, "filepath"), text(metadata, "filediff", "file"), *patched)
    return list(dict.fromkeys(filter(None, named))) if tool in TOOLS else []


def _by_commands(payload: dict[str, object], session: str, subagent: str) -> list[str]:
    """OpenCode lists all that changed in the working tree during a step, from before the model began to answer."""
    import os
    import time

    from tui.agents.shell_edits import own_work

    def changed_since_then(file: str) -> bool:
        try:
            return os.lstat(file).st_ctime >= start - 1  # Some file systems keep whole seconds.
        except (OSError, ValueError):
            return True

    step = listed(payload.get("step"))
    starts = [at / 1000 for call in step if isinstance(at := field(call, "started"), float)]
    start = min(starts, default=time.time())
    by_tools = {file for call in step for file in files_of(text(call, "tool"), field(call, "metadata"))}
    changed = (file for file in listed(payload.get("changed")) if isinstance(file, str) and file not in by_tools)
    files, commands = list(filter(changed_since_then, changed)), "\n".join(text(call, "command") for call in step)
    return files and own_work(files, commands, time.time() - start, session, subagent)
