"""A transcript and a status file as Claude Code would leave them, for the demo's scratch home."""

import json
import re
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from tui.agents.claude_code import history, status
from tui.base.files import make_private_folder, write_atomic
from tui.records.sessions.process import lineage
from tui.records.sessions.session import State

_stand_ins: list["subprocess.Popen[bytes]"] = []


class MadeUp(NamedTuple):
    id: str
    cwd: Path
    title: str
    prompt: str
    start: datetime
    end: datetime
    state: State
    last_words: str
    """Its last message; or the error, or the command that it wants to run."""


def write_session(session: MadeUp) -> None:
    def record(kind: str, at: datetime, **fields: object) -> str:
        stamp, number = at.astimezone(UTC).isoformat(), f"{session.id}-{kind}"
        known = {"type": kind, "uuid": number, "timestamp": stamp, "cwd": str(session.cwd), "sessionId": session.id}
        return json.dumps(known | {"gitBranch": "main"} | fields, separators=(",", ":")) + "\n"

    block: dict[str, object] = {"type": "text", "text": session.last_words}
    is_busy, minutes = session.state in ("waiting", "working"), (session.end - session.start).seconds // 60
    if session.state == "waiting":
        block = {"type": "tool_use", "id": session.id, "name": "Bash", "input": {"command": session.last_words}}
    usage = {"input_tokens": 2100 * minutes, "output_tokens": 95 * minutes}
    reply = {"id": session.id, "content": [block], "stop_reason": "tool_use" if is_busy else "end_turn", "usage": usage}
    lines = (
        record("user", session.start, message={"role": "user", "content": session.prompt}, promptSource="typed"),
        record("ai-title", session.start, aiTitle=session.title),
        record("assistant", session.end, message=reply, isApiErrorMessage=session.state == "failed"),
    )
    folder = make_private_folder(history.folder() / re.sub("[^A-Za-z0-9]", "-", str(session.cwd)))
    write_atomic(folder / f"{session.id}.jsonl", "".join(lines).encode())
    if session.state != "ended":
        _write_status(session)


def _write_status(session: MadeUp) -> None:
    """A live session needs a process. This one waits on a pipe that only we hold, and so ends with us."""
    _stand_ins.append(process := subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
    born = next(lineage(process.pid))[0].born
    fields = {
        "sessionId": session.id,
        "cwd": str(session.cwd),
        "status": {"working": "busy", "waiting": "waiting"}.get(session.state, "idle"),
        "waitingFor": "permission prompt" if session.state == "waiting" else None,
        "statusUpdatedAt": session.end.timestamp() * 1000,
        "procStart": born,
        # Without Linux's own number for it, a process that is younger than its session is taken for another.
        "startedAt": (session.start.timestamp() if born.isdecimal() else time.time()) * 1000,
    }
    write_atomic(make_private_folder(status.folder()) / f"{process.pid}.json", json.dumps(fields).encode())
