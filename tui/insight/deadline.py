"""Reading many sources at once, without waiting for one that hangs."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tui.base.problem import Problem, file_problem, naming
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
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        has_turn = _TURNS.acquire(timeout=_WAIT_FOR_A_TURN)  # Sources that hang must not hold up the rest.
        try:
            with naming(source):
                results.append(read())
        except Exception as error:  # Raised again on the caller's thread, unless it is a Problem.
            errors.append(error)
        if has_turn:
            _TURNS.release()

    # A daemon, unlike a pool's worker: a read from a dead network mount must not keep the program from ending.
    thread = threading.Thread(target=run, name="source", daemon=True)
    thread.start()

    def wait() -> T:
        thread.join(max(0, deadline - time.monotonic()))
        if results:
            return results[0]
        if errors and not isinstance(errors[0], Problem):
            raise errors[0]
        late = file_problem(source, tr("too slow to read, so left out", "読み込みに時間がかかるため省きました"))
        problems.append(str(errors[0] if errors else late))
        return otherwise

    return wait
