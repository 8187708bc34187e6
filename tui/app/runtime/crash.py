"""A crash report with no private text: where it happened, and neither values nor the error's message."""

import platform
import traceback
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from tui import __version__
from tui.base import clock, places
from tui.base.files import make_private_folder
from tui.base.problem import Problem, tilde
from tui.base.words import tr


def report(error: BaseException) -> str:
    """Write the report, and give the line to print."""
    error = getattr(error, "error", error)  # What a failed worker wraps.
    lines = [f"itako-tui {__version__}, textual {version('textual')}, Python {platform.python_version()}"]
    for frame in traceback.extract_tb(error.__traceback__):
        lines.append(f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}")
    name = type(error).__name__
    path = places.state_folder() / f"crash-{clock.now():%Y%m%d-%H%M%S}.txt"
    with suppress(OSError, Problem):
        make_private_folder(path.parent)
        path.write_text("\n".join([*lines, name, ""]))
        return tr(
            f"stopped by an unexpected {name}; your answers are kept, and {tilde(path)} has a report to send us",
            f"想定外のエラー {name} で終了しました。入力は保存されています。報告用の記録: {tilde(path)}",
        )
    return f"{name}:{lines[-1]}"
