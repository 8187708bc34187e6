"""Typed text that has not been sent yet. Each open app has its own, and the next one to look takes up the rest."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.base.files import locked, make_private_folder, try_lock
from tui.base.problem import Problem, naming
from tui.base.state import KeptState, StateFile


class Drafts(Struct, frozen=True):
    answer: str = ""
    memo: str = ""

    def __add__(self, other: "Drafts") -> "Drafts":
        return Drafts(joined(self.answer, other.answer), joined(self.memo, other.memo))


def joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def drafts_of(root: Path) -> KeptState[Drafts]:
    """Those that no app holds."""
    return KeptState(places.root_state(root) / "drafts.json", Drafts)


class OwnDrafts:
    """`drafts/NAME.json`, which is this app's for as long as it holds the lock on `drafts/NAME.lock`."""

    def __init__(self, root: Path) -> None:
        self._unheld = StateFile(drafts_of(root).path, Drafts)
        self._file = StateFile(places.root_state(root) / f"drafts/{os.urandom(8).hex()}.json", Drafts)
        self._lock: int | None = None
        self._one_thread = threading.RLock()
        self.stored = self._unclaimed = Drafts()

    def write(self, drafts: Drafts) -> None:
        with self._one_thread:
            if drafts != self.stored:
                make_private_folder(self._file.path.parent)
                self._lock = self._lock or _take_lock(self._file.path)
                self._file.write(drafts)
                self.stored = drafts

    def take_up(self) -> None:
        """What a command, a closed app or a killed one has left. It is written here before it is removed there."""

        def take(file: StateFile[Drafts]) -> None:
            self.write(self.stored + (left := file.read()))
            self._unclaimed += left
            file.remove()

        with self._one_thread, suppress(Problem, OSError):  # What cannot be moved stays for the next look.
            if self._unheld.path.exists():
                with locked(self._unheld.path.parent):
                    take(self._unheld)
            for path in sorted(self._file.path.parent.glob("*.json")):
                if path != self._file.path and (lock := _take_lock(path)):
                    try:
                        take(StateFile(path, Drafts))
                        path.with_suffix(".lock").unlink(missing_ok=True)
                    finally:
                        os.close(lock)

    def claim(self) -> Drafts:
        """What has been taken up. From now on it is the caller's to pass to `write` and `close`."""
        found, self._unclaimed = self._unclaimed, Drafts()
        return found

    def close(self, drafts: Drafts) -> None:
        with self._one_thread:
            if (drafts := drafts + self._unclaimed) == Drafts():
                self._file.remove()
                with naming(self._file.path):
                    self._file.path.with_suffix(".lock").unlink(missing_ok=True)
            else:
                self.write(drafts)
            if self._lock:
                os.close(self._lock)
                self._lock = None


def _take_lock(path: Path) -> int | None:
    with naming(path):
        descriptor = os.open(path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
        if try_lock(descriptor):
            return descriptor
    os.close(descriptor)
    return None
