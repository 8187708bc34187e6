"""`python at_time.py FILE ARGUMENTS` runs the command with its wall clock set to the ISO time in FILE.

It stands still until SIGUSR1, which reads the file again and lets it run.
The monotonic clock is left alone, which is what a laptop's sleep looks like.
"""

import signal
import sys
from datetime import datetime
from pathlib import Path

import time_machine

from tui.cli import main

clock_file = Path(sys.argv.pop(1))


def wanted():
    return datetime.fromisoformat(clock_file.read_text()).timestamp()


traveller = time_machine.travel(wanted(), tick=False).start()
# It runs from the first time that it is read.
signal.signal(signal.SIGUSR1, lambda *_: (traveller.move_to(wanted(), tick=True), datetime.now()))
main()
