"""Telling a session that was killed from one that is still running."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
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


def this_space() -> str:
    with suppress(OSError):
        return f"{os.uname().nodename} {os.readlink('/proc/self/ns/pid')}"
    return os.uname().nodename


def _from_proc(pid: int) -> _Row | None:
    with suppress(OSError, IndexError):
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            name, _, rest = file.read(2048).decode(errors="replace").partition("(")[2].rpartition(")")
        fields = rest.split()
        return _Row(name, fields[0], int(fields[1]), fields[19])
    return None


def _output(*command: str) -> str:
    import subprocess

    environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
    return subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment).stdout


def _has_proc() -> bool:
    return os.path.exists("/proc/self/stat")


def _from_ps(pid: int) -> _Row | None:
    fields = _output("ps", "-o", "state=,ppid=,lstart=,comm=", "-p", str(pid)).split()
    if len(fields) < 8:
        return None
    return _Row(os.path.basename(fields[-1]), fields[0], int(fields[1]), " ".join(fields[2:7]))


def _look_up(pid: int) -> _Row | None:
    return _from_proc(pid) if _has_proc() else _from_ps(pid)


def _read(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(65536).decode(errors="replace")
    return ""


def arguments_of(pid: int) -> str:
    """With spaces between them."""
    with suppress(OSError):
        if _has_proc():
            return _read(f"/proc/{pid}/cmdline").replace("\0", " ")
        return _output("ps", "-ww", "-o", "args=", "-p", str(pid))
    return ""


def children_of(pid: int) -> tuple[int, ...]:
    with suppress(OSError):
        if _has_proc():
            listed = " ".join(_read(f"/proc/{pid}/task/{each}/children") for each in os.listdir(f"/proc/{pid}/task"))
        else:
            listed = _output("pgrep", "-P", str(pid))
        return tuple(map(int, listed.split()))
    return ()


def lineage(pid: int) -> Iterator[tuple[Process, str]]:
    """A process and those above it, each with its name."""
    with suppress(OSError):
        while pid > 0 and (row := _look_up(pid)):
            yield Process(pid, row.born, this_space()), row.name
            pid = row.parent


def calling_agent() -> Process | None:
    """The program that ran this hook, looking past any shell in between."""
    return next((process for process, name in lineage(os.getppid()) if name not in _SHELLS), None)


def is_running(process: Process | None) -> bool | None:
    """None when that cannot be known from here."""
    with suppress(OSError):
        if process and process.space == this_space():
            row = _look_up(process.pid)
            return bool(row and row.born == process.born and _lives(row))
    return None


def has_run_since(pid: int, seconds: float) -> bool | None:
    """For a number whose process is known only to have been running at that time."""
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return _began_by(pid, seconds)


@lru_cache(maxsize=200)
def _began_by(pid: int, seconds: float) -> bool | None:
    from datetime import UTC, datetime

    with suppress(OSError, ValueError):
        row = _from_ps(pid)
        born = row and datetime.strptime(row.born, "%a %b %d %H:%M:%S %Y").replace(tzinfo=UTC).timestamp()
        return bool(row and born and _lives(row) and born <= seconds + 2)
    return None


def _lives(row: _Row) -> bool:
    return not row.state.startswith(("Z", "X"))
