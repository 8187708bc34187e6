"""Reading many sources at once, without waiting for one that hangs."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tui.base.problem import Problem, file_problem, naming
from tui.base.threads import in_background
from tui.base.words import tr

T = TypeVar("T")
TIMEOUT = 6.0
# Enough to work while git does. Dozens of threads at once spend half their time passing the interpreter's lock.
_TURNS = threading.Semaphore(2)
_WAIT_FOR_A_TURN = 1.0


def start_read(source: Path, read: Callable[[], T], otherwise: T, problems: list[str]) -> Callable[[], T]:
    """Start reading, and give a function that waits for the result.

    For a source that fails or is late, the result is `otherwise`, and one line is added to `problems`.
    """
    deadline = time.monotonic() + TIMEOUT

    def run() -> T:
        has_turn = _TURNS.acquire(timeout=_WAIT_FOR_A_TURN)  # Sources that hang must not hold up the rest.
        try:
            with naming(source):
                return read()
        finally:
            if has_turn:
                _TURNS.release()

    result = in_background(run)

    def wait() -> T:
        try:
            return result.result(max(0, deadline - time.monotonic()))
        except Problem as problem:
            problems.append(str(problem))
        except TimeoutError:
            late = tr("too slow to read, so left out", "読み込みに時間がかかるため省きました")
            problems.append(str(file_problem(source, late)))
        return otherwise

    return wait
