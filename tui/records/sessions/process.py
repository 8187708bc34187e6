"""Telling a session that was killed from one that is still running."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

_SHELLS = frozenset(("sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "env"))


class Process(Struct, frozen=True):
    pid: int
    born: str
    """Its start time, since numbers are used again."""
    space: str
    """Where that number holds: a home folder may be shared with other machines and containers."""


class _Row(NamedTuple):
    name: str
    state: str
    parent: int
    born: str


def _space() -> str:
    with suppress(OSError):
        return f"{os.uname().nodename} {os.readlink('/proc/self/ns/pid')}"
    return os.uname().nodename


def _from_proc(pid: int) -> _Row | None:
    with suppress(OSError):
        name, _, rest = Path(f"/proc/{pid}/stat").read_text(errors="replace").partition("(")[2].rpartition(")")
        fields = rest.split()
        return _Row(name, fields[0], int(fields[1]), fields[19])
    return None


def _from_ps(pid: int) -> _Row | None:
    import subprocess

    command = ["ps", "-o", "state=,ppid=,lstart=,comm=", "-p", str(pid)]
    environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
    fields = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment).stdout.split()
    if len(fields) < 8:
        return None
    return _Row(os.path.basename(fields[-1]), fields[0], int(fields[1]), " ".join(fields[2:7]))


def _look_up(pid: int) -> _Row | None:
    return _from_proc(pid) if os.path.exists("/proc/self/stat") else _from_ps(pid)


def calling_agent() -> Process | None:
    """The program that ran this hook, looking past any shell in between."""
    pid = os.getppid()
    with suppress(OSError):
        while pid > 0 and (row := _look_up(pid)):
            if row.name not in _SHELLS:
                return Process(pid, row.born, _space())
            pid = row.parent
    return None


def is_running(process: Process | None) -> bool | None:
    """None when that cannot be known from here."""
    with suppress(OSError):
        if process and process.space == _space():
            row = _look_up(process.pid)
            return bool(row and row.born == process.born and not row.state.startswith(("Z", "X")))
    return None
