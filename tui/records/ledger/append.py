"""Adding lines to the ledger.

This runs after every edit that an agent makes, so it imports only what is built into Python: `posix` in place of
`os`, and the C half of `json`. Their usual wrappers would double the time.
"""

import _signal  # type: ignore[import-not-found]
import fcntl
import posix
import time
from _json import encode_basestring

LINE_LIMIT = 1024 * 1024
LOCK_TIMEOUT = 0.8
"""Seconds. With the start-up, a stuck lock costs the agent less than one."""


def ledger_folder() -> str:
    """The same folder as `places.ledger_folder`, which takes too long to import."""
    folder = posix.environ.get(b"CLAUDE_LEDGER_DIR") or posix.environ.get(b"HOME", b"~") + b"/.claude/ledger"
    name = folder.decode(errors="surrogateescape")
    if name.startswith("~"):
        import os

        return os.path.expanduser(name)
    return name


def append(
    folder: str, seconds: float, session: str, agent: str, tool: str, files: list[str], harness: str = "claude-code"
) -> None:
    """Add a line for each file. Raises OSError, or OverflowError for a line past the limit. Main thread only."""
    ts = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
    start = f'{{"ts":"{ts}","session":{_quoted(session)},"agent":{_quoted(agent)},"tool":{_quoted(tool)}'
    lines = [f'{start},"file":{_quoted(file)},"harness":{_quoted(harness)}}}\n'.encode() for file in files]
    if max(map(len, lines)) > LINE_LIMIT:
        raise OverflowError
    lock = _open(folder, ".lock")
    try:
        _wait_for(lock)
        _write(_open(folder, f"{ts[:10]}.jsonl"), b"".join(lines))
    finally:
        posix.close(lock)


def _quoted(text: str) -> str:
    if not text.isascii():  # Half a surrogate pair has no UTF-8; jq also writes U+FFFD for it.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return encode_basestring(text)


def _open(folder: str, name: str) -> int:
    flags = posix.O_RDWR | posix.O_APPEND | posix.O_CREAT | posix.O_NONBLOCK
    try:
        return posix.open(f"{folder}/{name}", flags, 0o600)
    except FileNotFoundError:
        import os

        os.makedirs(folder, 0o700, exist_ok=True)
        return posix.open(f"{folder}/{name}", flags, 0o600)


def _give_up(*_: object) -> None:
    raise TimeoutError


def _wait_for(lock: int) -> None:
    """Without the lock we still write: one appending `write` is not split, and a lost record would be worse."""
    _signal.signal(_signal.SIGALRM, _give_up)
    try:
        _signal.setitimer(_signal.ITIMER_REAL, LOCK_TIMEOUT)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
        finally:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
    except OSError:  # Stuck, or a file system without locks.
        pass


def _write(ledger: int, data: bytes) -> None:
    try:
        size = posix.fstat(ledger).st_size
        if size and posix.pread(ledger, 1, size - 1) != b"\n":
            data = b"\n" + data
        while data:  # A short write means a full disk, which the next one then reports.
            data = data[posix.write(ledger, data) :]
    finally:
        posix.close(ledger)
