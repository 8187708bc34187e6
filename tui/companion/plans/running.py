"""Running a shell script so that nothing of it outlives us."""

import codecs
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tui.base.plain import visible
from tui.base.problem import naming

_GRACE = 2
_POLL = 0.1
_CHUNK = 64 * 1024
_CONTROL = re.compile(r"\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b\([0-B]")
_UNFINISHED = re.compile(r"(?:\x1b(?:\[[0-?]{0,40}|\()?|\r)\Z")
# We hold the other end of this shell's input and never write to it, so `read` returns when we die, even by SIGKILL.
# The watcher is in the script's process group but is not its child, which `wait` would wait for.
_WATCHED = (
    f"({{ trap '' TERM; read -r; kill -TERM 0; sleep {_GRACE}; kill -KILL 0; }} <&3 >/dev/null 2>&1 &) 3<&0; "
    'exec bash -c "$0" </dev/null'
)


def run_script(script: str, tree: Path, output: Callable[[str], object], stop: Callable[[], bool]) -> int | None:
    """The exit status, or None if it was stopped. Nothing that it started is left running.

    Output loses its colours, and each redrawing of a progress bar becomes a line.
    """
    decoder, held = codecs.getincrementaldecoder("utf-8")(errors="replace"), ""
    with naming("bash"):
        process = subprocess.Popen(
            ["bash", "-c", _WATCHED, script],
            cwd=tree,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    assert process.stdout
    pipe = process.stdout.fileno()

    def relay(wait: float) -> bool:
        nonlocal held
        chunk = os.read(pipe, _CHUNK) if select.select([pipe], [], [], wait)[0] else b""
        text = held + decoder.decode(chunk)
        held = unfinished[0] if (unfinished := _UNFINISHED.search(text)) else ""
        if text := _CONTROL.sub("", text.removesuffix(held)):
            output(visible(re.sub(r"\r\n?", "\n", text)))
        return bool(chunk)

    with process:
        try:
            while (status := process.poll()) is None and not stop():
                if not relay(_POLL):
                    time.sleep(_POLL / 10)  # It may have closed its output and still be running.
        finally:
            _end_group(process)
        while relay(0) and not stop():
            pass
    return status if status is None or status >= 0 else 128 - status


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    for request in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, request)
            process.wait(_GRACE)
