"""The PostToolUse hook: one ledger line for each file that a tool changed. `start_edit.py` is the quick way in."""

import time

from tui.agents.hooks.payload import field, read_payload, text
from tui.records.ledger.append import append, ledger_folder


def changed_files(payload: dict[str, object]) -> list[str]:
    if named := text(payload, "tool_input", "file_path") or text(payload, "tool_input", "notebook_path"):
        return [] if payload.get("tool_name") == "Read" else [named]
    diff = field(payload, "tool_response", "bashEditDiff")
    lists = (field(diff, key) for key in ("changedFiles", "createdFiles", "deletedFiles"))
    files = (file for found in lists if isinstance(found, list) for file in found if file and isinstance(file, str))
    return list(dict.fromkeys(files))


def main() -> None:
    try:
        payload = read_payload()
        if files := changed_files(payload):
            session, tool = text(payload, "session_id") or "unknown", text(payload, "tool_name") or "unknown"
            append(ledger_folder(), time.time(), session, text(payload, "agent_id") or "main", tool, files)
    except Exception as error:
        _note(error)


def _note(error: Exception) -> None:
    from contextlib import suppress

    with suppress(Exception):
        import site

        site.main()  # We started without site-packages, and need them only now.
        from tui.agents import failures

        failures.note("PostToolUse", error)


if __name__ == "__main__":
    main()
