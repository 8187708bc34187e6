"""`sessions/PID.json`, which Claude Code keeps for each running session. Its fields are undocumented."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from tui.agents.adapter import Status
from tui.base import places
from tui.base.files import read_bytes
from tui.base.json_text import from_json
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.base.words import Phrase
from tui.records.sessions.process import Process, has_run_since, is_running, this_space
from tui.records.sessions.session import State
from tui.records.sessions.text import captured_line

_AGENT = "claude-code"
# `shell`: the turn has ended, and a command runs on in the background.
_STATES: dict[str, State] = {"busy": "working", "waiting": "waiting", "idle": "idle", "shell": "idle"}
_OPENED_BY_THE_USER = "dialog open"
_QUESTIONS = {
    "permission prompt": Phrase("Asks for permission", "許可を求めています"),
    "input needed": Phrase("Asks a question", "質問しています"),
}
_LATEST = 2**42


class _File(msgspec.Struct, frozen=True, rename="camel"):
    session_id: str
    cwd: str
    pid: int | None = None
    started_at: float | None = None
    proc_start: str | int | None = None
    pid_domain: str | None = None
    entrypoint: str | None = None
    tmux: str | None = None
    name: str | None = None
    name_source: str | None = None
    status: str | None = None
    waiting_for: str | None = None
    status_updated_at: float | None = None


_last_good: dict[str, _File] = {}
"""The file is rewritten in place, so a read may find half of it."""


def folder() -> Path:
    return places.claude_config_folder() / "sessions"


def statuses() -> Iterator[Status]:
    global _last_good
    place, names = folder(), []
    with suppress(OSError):  # Private keys lie here too.
        names = [name for name in os.listdir(place) if re.fullmatch(r"[1-9]\d{0,8}\.json", name)]
    files = {
        name: _read(place / name) or _last_good.get(f"{place}/{name}") or _read_again(place / name) for name in names
    }
    _last_good = {f"{place}/{name}": file for name, file in files.items() if file}
    for name, file in files.items():
        pid = int(name.removesuffix(".json"))
        yield _status(file, pid) if file else Status(_AGENT, "", alive=None if os.path.exists(place / name) else False)


def _read(path: Path) -> _File | None:
    with suppress(Problem, ValueError, RecursionError):
        file = from_json(read_bytes(path, 1024 * 1024), _File)
        return file if file.session_id and os.path.isabs(file.cwd) and "\0" not in file.cwd else None
    return None


def _read_again(path: Path) -> _File | None:
    time.sleep(0.002)
    return _read(path)


def _status(file: _File, pid: int) -> Status:
    started, changed = (at / 1000 if at and 0 < at < _LATEST else 0 for at in (file.started_at, file.status_updated_at))
    state = "idle" if file.waiting_for == _OPENED_BY_THE_USER else _STATES.get(file.status or "", "unknown")
    place = re.fullmatch(r"(.*):@\d+\.(%\d+)", file.tmux or "")
    has_title = file.name and file.name_source != "derived"
    return Status(
        *(_AGENT, encodable(file.session_id), encodable(file.cwd), state, changed or started, started),
        alive=_is_alive(file, pid, started),
        pid=pid,
        pane=place[2] if place else "",
        tmux_session=place[1] if place else "",
        title=captured_line(file.name or "") if has_title else "",
        question=str(_QUESTIONS.get(file.waiting_for or "") or captured_line(file.waiting_for or "")),
        needs_history=(file.entrypoint or "").startswith("sdk"),
    )


def _is_alive(file: _File, pid: int, started: float) -> bool | None:
    if str(file.proc_start).isdecimal() and os.path.exists("/proc/self/stat"):
        # The same number with the same start is no coincidence, whatever the file calls the machine.
        alive = is_running(Process(pid, str(file.proc_start), this_space()))
    else:
        alive = has_run_since(pid, started) if started else None
    is_elsewhere = (file.pid_domain or "").startswith("linux:") and not _is_here(file.pid_domain or "")
    return None if is_elsewhere and not alive else alive


@cache
def _is_here(domain: str) -> bool:
    with suppress(OSError):
        machine = Path("/etc/machine-id")
        own = machine.read_text(errors="replace").strip() if machine.exists() else ""
        return domain.endswith(f"{own}:{os.readlink('/proc/self/ns/pid')}")
    return False
