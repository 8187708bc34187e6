"""Timing things side by side, in a scratch home."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.home import scratch_environment

PYTHON = [sys.executable, "-c", "pass"]


class Row(NamedTuple):
    what: str
    value: float
    unit: str = "ms"
    baseline: str = ""
    baseline_value: float = 0
    most: float | None = None
    """The target: the highest ratio to the baseline or, with no baseline, the highest value."""


@contextmanager
def scratch_home():
    outer, cwd = dict(os.environ), os.getcwd()
    with tempfile.TemporaryDirectory(prefix="itako-bench") as folder:
        home = Path(folder).resolve()
        wanted = scratch_environment(home)
        os.environ.clear()
        os.environ.update(wanted)
        os.chdir(home)
        time.tzset()
        try:
            yield home
        finally:
            os.chdir(cwd)
            os.environ.clear()
            os.environ.update(outer)
            time.tzset()


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def process(command, input=b"", **options):
    """Something to time: one whole run of a command."""
    command = [str(word) for word in command]
    return lambda: subprocess.run(command, input=input, stdout=subprocess.DEVNULL, check=True, **options)


def side_by_side(*jobs, rounds=11):
    """Median milliseconds of each job, taking turns so that a busy moment hits them all. One warm-up is dropped."""
    times = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken[1:]) for taken in times]
