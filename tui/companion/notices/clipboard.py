"""The clipboards that the terminal's own way of copying (OSC 52) may not reach."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from tui.base.plain import encodable

TIMEOUT = 3.0


def copy(text: str) -> None:
    """Hand the text to tmux and to this machine's clipboard. Send OSC 52 as well: over bare SSH only that arrives."""
    text = encodable(text)
    if "TMUX" in os.environ:
        # By default tmux drops a program's OSC 52, but sends its own for `-w`.
        _feed(["tmux", "load-buffer", "-w", "-"], text.encode())
    if "SSH_CONNECTION" not in os.environ:
        for command, encoding in _programs():
            if _feed(command, text.encode(encoding)):
                break


def _programs() -> Iterator[tuple[list[str], str]]:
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
        return subprocess.run(command, input=data, stdout=quiet, stderr=quiet, timeout=TIMEOUT).returncode == 0
    return False
