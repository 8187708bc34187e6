"""The app as a process in tmux, on a wall clock that the test sets."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.charts import at
from tests.support.home import write

_LAUNCHER = Path(__file__).with_name("at_time.py")


class Running:
    def __init__(self, tmux, root, now, size=(100, 30), python=sys.executable):
        self._clock = write(Path.home() / "clock", at(now).isoformat())
        tmux.start(python, "-P", _LAUNCHER, self._clock, "--root", root, size=size)
        self.pid = int(tmux.ask("pane_pid"))

    def move_to(self, now):
        write(self._clock, at(now).isoformat())
        os.kill(self.pid, signal.SIGUSR1)


def alive(pid):
    """A zombie that nobody has collected is not."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")
