"""The SubagentStop hook: file the subagent's report as a log, unless it saved one itself."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from tui.agents.hooks.payload import field, text
from tui.base import places
from tui.base.project import project_at
from tui.records.logs import logs_folder, save_report

_LOG_NAME = re.compile(r"cclogs/([\w.-]+/[^\s`'\"()<>\[\]*]{1,255}\.\w+)", re.ASCII)
_UNKNOWN_RUN = timedelta(minutes=10)
_LONGEST_LINE = 8 * 1024 * 1024


def file_report(payload: dict[str, object], now: datetime) -> Path | None:
    agent_type = text(payload, "agent_type")
    if not agent_type:  # Compaction sends one without.
        return None
    project = project_at(Path(text(payload, "cwd") or "."))
    started, handback, written = _transcript(text(payload, "agent_transcript_path"), logs_folder(project))
    report = handback.strip() or text(payload, "last_assistant_message").strip()
    named = (places.logs_home() / name for name in _LOG_NAME.findall(report))
    # A log that the report only cites is older than the subagent.
    if not report or any(_changed_since(log, started or now - _UNKNOWN_RUN) for log in (*written, *named)):
        return None
    return save_report(agent_type, text(payload, "agent_id"), report, project, now)


def _changed_since(log: Path, moment: datetime) -> bool:
    with suppress(OSError, ValueError):
        return log.stat().st_mtime >= moment.timestamp()
    return False


def _transcript(path: str, folder: Path) -> tuple[datetime | None, str, list[Path]]:
    """When the subagent started, what it handed back through a tool, and the logs that its tools wrote."""
    started, handback, written, saves = None, "", [], set()
    for entry in _entries(path):
        with suppress(ValueError):
            started = started or datetime.fromisoformat(text(entry, "timestamp"))
        content = field(entry, "message", "content")
        for part in content if isinstance(content, list) else []:
            tool, file = text(part, "name"), Path(text(part, "input", "file_path"))
            if tool == "SubagentHandback":
                handback = text(part, "input", "message")
            elif tool == "Write" and file.parent == folder:
                written.append(file)
            elif tool == "Bash" and re.search(r"logs save|save-file", text(part, "input", "command")):
                saves.add(text(part, "id"))
            elif text(part, "tool_use_id") in saves:
                written += [places.logs_home() / name for name in _LOG_NAME.findall(str(field(part, "content")))]
    return started, handback, written


def _entries(path: str) -> Iterator[object]:
    """The first lines of a transcript, and the few later ones that can matter."""
    if not os.path.isfile(path):
        return
    with suppress(OSError), open(path, "rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b"")):
            if number < 5 or any(word in line for word in (b"SubagentHandback", b"cclogs", b"logs save", b"save-file")):
                with suppress(ValueError, RecursionError, msgspec.MsgspecError):
                    yield msgspec.json.decode(line)
