"""Getting a request's line onto the clipboard, where the terminal's own way (OSC 52) is not enough."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress

PATIENCE = 3.0


def copy_line(line: str) -> None:
    """Hand the line to tmux and to this machine's clipboard. Send OSC 52 as well: over bare SSH only that arrives."""
    if "TMUX" in os.environ:
        # By default tmux drops a program's OSC 52, but sends its own for `-w`, which came with 3.2.
        any(_feed(["tmux", "load-buffer", *flag, "-"], line.encode()) for flag in (["-w"], []))
    if "SSH_CONNECTION" not in os.environ:
        any(_feed(command, line.encode(encoding)) for command, encoding in _clipboards())


def _clipboards() -> Iterator[tuple[list[str], str]]:
    yield ["pbcopy"], "utf-8"
    yield ["clip.exe"], "utf-16-le"
    if "WAYLAND_DISPLAY" in os.environ:
        yield ["wl-copy"], "utf-8"
    if "DISPLAY" in os.environ:
        yield ["xclip", "-selection", "clipboard"], "utf-8"
        yield ["xsel", "--clipboard", "--input"], "utf-8"


def _feed(command: list[str], data: bytes) -> bool:
    quiet = subprocess.DEVNULL
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(command, input=data, stdout=quiet, stderr=quiet, timeout=PATIENCE).returncode == 0
    return False
