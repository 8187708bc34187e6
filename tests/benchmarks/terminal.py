"""A program on a pseudo-terminal, timed by when its output holds a text."""

import os
import pty
import re
import select
import statistics
import subprocess
import sys
import termios
import time
from pathlib import Path

ONE_LINE_APP = [
    sys.executable,
    "-c",
    "from textual.app import App\nfrom textual.widgets import Label\n"
    "class One(App):\n    def compose(self): yield Label('painted')\nOne().run()",
]
_ESCAPE = re.compile(rb"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")


class Terminal:
    def __init__(self, *command, size=(120, 36)):
        self._master, slave = pty.openpty()
        termios.tcsetwinsize(slave, size[::-1])
        self._seen, self.since = b"", time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=slave, stdout=slave, stderr=slave, start_new_session=True
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def mark(self):
        self.drain(0)
        self._seen, self.since = b"", time.perf_counter()
        return self

    def send(self, keys):
        self.mark()
        os.write(self._master, keys.encode())
        return self

    def until(self, text):
        """Milliseconds since the start, the last `mark` or the last `send`."""
        while text.encode() not in _ESCAPE.sub(b"", self._seen):
            assert select.select([self._master], [], [], 60)[0], (text, _ESCAPE.sub(b"", self._seen)[-3000:].decode())
            self._seen += os.read(self._master, 1 << 16)
        return (time.perf_counter() - self.since) * 1000

    def settled(self, seen=lambda text, milliseconds: None):
        """Milliseconds to the last output before the program falls idle. `seen` is told of each output."""
        last = self.since
        while True:
            used = self.cpu_seconds()
            if select.select([self._master], [], [], 0.5)[0]:
                output, last = os.read(self._master, 1 << 16), time.perf_counter()
                seen(_ESCAPE.sub(b"", output).decode(errors="replace"), (last - self.since) * 1000)
            elif self.cpu_seconds() - used < 0.02:
                return (last - self.since) * 1000

    def drain(self, seconds):
        deadline = time.perf_counter() + seconds
        while select.select([self._master], [], [], max(0, deadline - time.perf_counter()))[0]:
            os.read(self._master, 1 << 16)

    def cpu_seconds(self):
        """By the process's own clock, which also counts threads that have ended."""
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def share_of_a_core(self, seconds, every_five_seconds=lambda: None):
        """In per cent."""
        before = self.cpu_seconds()
        for _ in range(seconds // 5):
            every_five_seconds()
            self.drain(5)
        return (self.cpu_seconds() - before) / seconds * 100

    def megabytes(self):
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def key_times(self, count=40):
        times = []
        for code in range(count):
            times.append(self.send(letter := chr(0x3B1 + code % 24)).until(letter))
            self.drain(0.06)
            self.send("\x7f").drain(0.06)
        return times


def first_paints(*apps, rounds=11):
    """Median milliseconds for each `(command, text)`, taking turns. One warm-up is dropped."""
    times = [[] for _ in apps]
    for _ in range(rounds + 1):
        for (command, text), taken in zip(apps, times, strict=True):
            with Terminal(*command) as terminal:
                taken.append(terminal.until(text))
    return [statistics.median(taken[1:]) for taken in times]
