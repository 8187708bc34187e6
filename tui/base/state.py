"""Small typed JSON files in the state and cache folders."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from tui.base.files import locked, make_private_folder, write_atomic
from tui.base.json_text import from_json, to_exact_json
from tui.base.problem import Problem, naming

T = TypeVar("T")


class StateFile(Generic[T]):
    """A missing or damaged file reads as `kind()`. A damaged one is kept as NAME.damaged, which `doctor` reports."""

    def __init__(self, path: Path, kind: type[T], lock_timeout: float | None = None) -> None:
        self.path = path
        self._kind = kind
        self._lock_timeout = lock_timeout

    def read(self) -> T:
        """One that cannot be opened reads as `kind()` too."""
        with suppress(Problem):
            return self._load()
        return self._kind()

    def write(self, value: T) -> None:
        with self._locked():
            self._store(value)

    def update(self, change: Callable[[T], T]) -> T:
        """Read, change and write under the folder's lock. `change` returns a new value and leaves the old alone."""
        with self._locked():
            old = self._load()  # Not `read`: a file that could not be opened just now must not be replaced.
            new = change(old)
            if new != old:
                self._store(new)
            return new

    def remove(self) -> None:
        with naming(self.path):
            self.path.unlink(missing_ok=True)

    def _locked(self) -> AbstractContextManager[None]:
        return locked(make_private_folder(self.path.parent), self._lock_timeout)

    def _load(self) -> T:
        with naming(self.path), suppress(FileNotFoundError):
            try:
                return from_json(self.path.read_bytes(), self._kind)
            except (ValueError, RecursionError):
                with suppress(OSError):
                    os.replace(self.path, f"{self.path}.damaged")
        return self._kind()

    def _store(self, value: T) -> None:
        write_atomic(self.path, to_exact_json(value), private=True)


class KeptState(StateFile[T]):
    """For the app, which must go on when the disk is full: what cannot be written is held in memory until it can."""

    problem: Problem | None = None
    _held: T

    def read(self) -> T:
        return self._held if self.problem else super().read()

    def write(self, value: T) -> None:
        try:
            super().write(value)
            self.problem = None
        except Problem as problem:
            self._held, self.problem = value, problem

    def update(self, change: Callable[[T], T]) -> T:
        if not self.problem:
            with suppress(Problem):
                return super().update(change)
        old = self.read()
        if (new := change(old)) != old or self.problem:
            self.write(new)
        return new
