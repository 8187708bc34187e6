"""Running each call in a process of its own, which `call.py` is the other end of.

So the server that every session keeps stays small whatever a call read, and each call meets the settings, and the
installed version, as they are then.
"""

import math
import select
import subprocess
import sys
import time
from contextlib import suppress

import msgspec

from tui.base.json_text import to_json
from tui.base.problem import Problem, naming
from tui.base.words import tr
from tui.mcp.protocol import Call

_PROGRESS_SECONDS = 20
_TIME_TO_FINISH = 15
"""After a cancellation. It is longer than a save waits for a lock."""


def run_in_process(name: str, arguments: msgspec.Struct, call: Call, call_seconds: int) -> str:
    """The end of its input tells the process to stop waiting, and comes even if the server is killed."""
    command = [sys.executable, "-EP", "-m", "tui.mcp.call", name, str(call_seconds)]
    pause = min(_PROGRESS_SECONDS, call_seconds / 4)
    next_progress, kill_at = time.monotonic() + pause, math.inf
    with naming(sys.executable):
        # In a session of its own, so that a signal meant for the agent does not cut a save short.
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    with process:
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(to_json(arguments) + b"\n")
            process.stdin.flush()
        while not select.select([process.stdout], [], [], 0.25)[0]:
            if call.cancelled.is_set() and not process.stdin.closed:
                process.stdin.close()
                kill_at = time.monotonic() + _TIME_TO_FINISH
            if time.monotonic() > kill_at:
                process.kill()
            if time.monotonic() > next_progress:
                call.progress()
                next_progress = time.monotonic() + pause
        output = process.stdout.read()
    try:
        failed, text = msgspec.json.decode(output, type=tuple[bool, str])
    except msgspec.DecodeError:
        cause = tr(
            f"`{name}` ended with status {process.returncode} and no answer; run `itako-tui doctor`",
            f"`{name}` が応答せず終了しました ({process.returncode})。`itako-tui doctor` で確認してください",
        )
        raise Problem(cause) from None
    if failed:
        raise Problem(text)
    return text
