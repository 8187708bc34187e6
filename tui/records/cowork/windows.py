"""Under WSL the desktop app runs on Windows: it knows only Windows paths, and cannot open the Linux side's folders."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from tui.base.words import tr


def for_the_desktop(path: Path, tree: Path) -> str:
    """A folder that the app cannot open keeps its Linux path, which serves a worker inside WSL."""
    folder = _on_windows(tree)
    if not re.match(r"[A-Za-z]:\\", folder) or not path.is_relative_to(tree):
        return str(path)
    return "\\".join([folder.rstrip("\\"), *path.relative_to(tree).parts])


def from_the_desktop(named: str, tree: Path) -> str:
    """A path that a worker wrote, relative to the project if it is the Windows name of something there."""
    if not re.search(r"\\|^[A-Za-z]:/", named) or os.path.lexists(tree / named):
        return named
    path, folder = (each.replace("\\", "/") for each in (named, _on_windows(tree).rstrip("\\") + "\\"))
    return path[len(folder) :] if folder != "/" and path.lower().startswith(folder.lower()) else path


def closed_to_the_desktop(tree: Path) -> str:
    """Why the desktop app cannot work on this project, or an empty string."""
    if not _on_windows(tree).startswith("\\\\"):
        return ""
    return tr(
        "the Claude desktop app cannot open a folder inside WSL; use `cowork run`, or keep the project under /mnt/c",
        "Claude デスクトップアプリは WSL 内のフォルダを開けません。"
        "`cowork run` を使うか、プロジェクトを /mnt/c の下に置いてください",
    )


@cache
def _on_windows(tree: Path) -> str:
    """Empty where there is no `wslpath`, which is everywhere but in WSL."""
    import subprocess

    with suppress(OSError, subprocess.SubprocessError):
        return os.fsdecode(
            subprocess.check_output(["wslpath", "-w", tree], stderr=subprocess.DEVNULL, timeout=2)
        ).strip()
    return ""
