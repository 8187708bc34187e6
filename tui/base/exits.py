"""Hearing of the end of processes that are not our children, without polling."""

import os
import select
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack


class ExitWatcher:
    """Calls `ended()`, on its own thread, once for each followed process that ends."""

    def __init__(self, ended: Callable[[], object]) -> None:
        self._ended = ended
        self._pids: frozenset[int] | None = frozenset()
        self._woken, self._wake = os.pipe()
        threading.Thread(target=self._run, name="exits", daemon=True).start()

    def follow(self, pids: Iterable[int]) -> None:
        """Replace those that are followed."""
        if self._pids is not None and (wanted := frozenset(pids)) != self._pids:
            self._pids = wanted
            os.write(self._wake, b".")

    def close(self) -> None:
        if self._pids is not None:
            self._pids = None
            os.close(self._wake)

    def _run(self) -> None:
        told: frozenset[int] = frozenset()
        while (pids := self._pids) is not None:
            told &= pids
            if ended := self._wait(pids - told):
                told |= ended
                self._ended()
        os.close(self._woken)

    def _wait(self, pids: frozenset[int]) -> set[int]:
        with ExitStack() as held:
            signs = {}
            for pid in pids:
                try:
                    signs[_sign_of_exit(pid, held)] = pid
                except ProcessLookupError:
                    return {pid}
                except OSError:  # An old kernel, or a sandbox. The caller's next look finds it out.
                    continue
            ready = select.select([self._woken, *signs], [], [])[0]
            if self._woken in ready:
                os.read(self._woken, 1024)
            return {signs[sign] for sign in ready if sign in signs}


def _sign_of_exit(pid: int, held: ExitStack) -> int:
    """A descriptor that becomes readable when the process ends."""
    if sys.platform == "linux":
        sign = os.pidfd_open(pid)
        held.callback(os.close, sign)
        return sign
    else:  # noqa: RET505
        queue = select.kqueue()
        held.callback(queue.close)
        queue.control([select.kevent(pid, select.KQ_FILTER_PROC, fflags=select.KQ_NOTE_EXIT)], 0)
        return queue.fileno()
