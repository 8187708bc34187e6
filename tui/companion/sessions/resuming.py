"""Resuming a session from a program that has to keep its own terminal."""

import os
import shlex
import shutil
import subprocess

from tui.base.problem import file_problem, naming
from tui.base.words import tr
from tui.companion.sessions.lifecycle import Resumption


def shell_line(resumption: Resumption) -> str:
    return f"cd {shlex.quote(str(resumption.folder))} && {_command_line(resumption)}"


def open_in_tmux(resumption: Resumption) -> bool:
    """In a new window. False outside tmux, or if it refuses."""
    if "TMUX" not in os.environ:
        return False
    name, *arguments = resumption.command
    if not (program := shutil.which(name)):
        raise file_problem(name, tr("not found on PATH", "PATH に見つかりません"))
    with naming("tmux"):
        # The window starts where this client runs. A folder given with -c would be expanded as a format.
        command = ["tmux", "new-window", _command_line(resumption._replace(command=[program, *arguments]))]
        done = subprocess.run(command, cwd=resumption.folder, stdin=subprocess.DEVNULL, capture_output=True)
    return done.returncode == 0


def _command_line(resumption: Resumption) -> str:
    variables = [f"{name}={value}" for name, value in resumption.environment.items()]
    return shlex.join([*(["env", *variables] if variables else []), *resumption.command])
