"""A crash report with no private text: where it happened, and neither values nor the error's message."""

import platform
import traceback
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from tui import __version__
from tui.base import clock, places
from tui.base.files import free_name, make_private_folder
from tui.base.problem import Problem, tilde
from tui.base.words import tr


def trace_of(error: BaseException) -> str:
    error = getattr(error, "error", error)  # What a failed worker wraps.
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}" for frame in frames]
    return "\n".join([*lines, type(error).__name__])


def write_report(trace: str) -> str:
    """Gives the words that lead to it, or the place of the error when no report can be written."""
    versions = f"itako-tui {__version__}, textual {version('textual')}, Python {platform.python_version()}"
    with suppress(OSError, Problem):
        path = free_name(make_private_folder(places.state_folder()) / f"crash-{clock.now():%Y%m%d-%H%M%S}.txt")
        path.write_text(f"{versions}\n{trace}\n", errors="replace")
        return tr(f"{tilde(path)} has a report to send us", f"報告用の記録: {tilde(path)}")
    return " ".join(map(str.strip, trace.split("\n")[-2:]))
