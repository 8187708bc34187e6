"""Reading the ledger by time. Its files are named by the UTC date, so a local day spans two of them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from pathlib import Path

from tui.base import clock, places
from tui.base.files import exists
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import count, tr
from tui.records.ledger.index import blocks_between, overlaps
from tui.records.ledger.lines import Block, Bookmark, FileEdit, LedgerFile
from tui.records.scope import Scope

__all__ = [
    "Edits",
    "FileEdit",
    "HistoryEdits",
    "Tail",
    "edits_between",
    "existing",
    "file_of",
    "files_between",
    "no_history",
    "skipped",
]

Span = tuple[datetime, datetime]
HistoryEdits = Callable[[datetime, datetime], Mapping[int, FileEdit]]
"""Gives the edits of that time that are known only from an agent's history, each under a lasting number."""


def no_history(_start: datetime, _end: datetime) -> Mapping[int, FileEdit]:
    return {}


def file_of(utc_day: date) -> Path:
    return places.ledger_folder() / f"{utc_day}.jsonl"


def existing(paths: Iterable[Path]) -> list[Path]:
    """Behind a folder that cannot be entered, only the first: reading it names the cause."""
    found = []
    for path in paths:
        try:
            found += [path] if exists(path) else []
        except Problem:
            return [*found, path]
    return found


def files_between(start: datetime, end: datetime) -> list[Path]:
    """The files that exist and can hold an edit of that time, oldest first."""
    first, last = start.astimezone(UTC).date(), (end - timedelta.resolution).astimezone(UTC).date()
    if first > date.min and _runs_into(first):
        first -= timedelta(days=1)
    if (last - first).days < 40:
        days = (first + timedelta(days=n) for n in range((last - first).days + 1))
        return existing(map(file_of, days))
    folder = places.ledger_folder()
    with naming(folder):
        names = sorted(os.listdir(folder)) if exists(folder) and os.path.isdir(folder) else []
    dated = (name for name in names if re.fullmatch(r"\d{4}-\d\d-\d\d\.jsonl", name))
    return [folder / name for name in dated if str(first) <= name[:10] <= str(last)]


def _runs_into(day: date) -> bool:
    """A shell hook names its file before it waits for the lock, so its line can land in the day before."""
    with suppress(Problem), LedgerFile(file_of(day - timedelta(days=1))) as file:
        return f'"{day}T'.encode() in file.ending()
    return False


def _select(block: Block, span: Span | None, scope: Scope) -> list[FileEdit]:
    edits = block.edits
    if span and not overlaps(block.extent, *span):
        return []
    if span and not span[0].timestamp() <= block.extent.first <= block.extent.last < span[1].timestamp():
        start, end = (moment.astimezone(UTC) for moment in span)  # Moments in one zone compare many times faster.
        edits = [edit for edit in edits if start <= datetime.fromisoformat(edit.ts) < end]
    return _seen(edits, scope)


def _seen(edits: list[FileEdit], scope: Scope) -> list[FileEdit]:
    if scope.hides_anything and (hidden := set(filter(scope.hides, {edit.file for edit in edits}))):
        edits = [edit for edit in edits if edit.file not in hidden]
    return edits


def skipped(bad_lines: int) -> str:
    cause = tr(f"skipped {count(bad_lines, 'bad line')}", f"読めない {bad_lines:,} 行を飛ばしました")
    return str(file_problem(places.ledger_folder(), cause))


class Edits:
    """A stream of edits in file order. Once it has been read, `bad_lines` and `problems` say what was skipped."""

    def __init__(self, files: Iterable[Path], span: Span | None, scope: Scope, others: Iterable[FileEdit] = ()) -> None:
        self._others = list(others)
        self.files = list(files)
        self.bad_lines = 0
        self.problems: list[Problem] = []
        self._span = span
        self._scope = scope

    def __iter__(self) -> Iterator[FileEdit]:
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[FileEdit]]:
        self.bad_lines, self.problems = 0, []
        yield _seen(self._others, self._scope)
        for path in self.files:
            try:
                with LedgerFile(path) as file:
                    for block in blocks_between(file, *self._span) if self._span else file.blocks():
                        self.bad_lines += block.extent.bad_lines
                        yield _select(block, self._span, self._scope)
            except Problem as problem:
                self.problems.append(problem)


def edits_between(start: datetime, end: datetime, scope: Scope, history: HistoryEdits = no_history) -> Edits:
    """The edits with `start <= at < end`."""
    return Edits(files_between(start, end), (start, end), scope, history(start, end).values())


class Tail:
    """Follows some local days, and reads only what was appended."""

    def __init__(self, scope: Scope, history: HistoryEdits = no_history) -> None:
        self._history = history
        self._given: set[int] = set()
        self.bad_lines = 0
        self.problems: list[Problem] = []
        self._scope = scope
        self._span: Span | None = None
        self._bookmarks: dict[Path, Bookmark] = {}

    def read(self, first: date, days: int = 1) -> tuple[bool, Iterator[FileEdit]]:
        """Whether to forget the edits given so far, and the new ones, which are to be read to their end.

        They are to be forgotten for other days, and after a file was cut short, replaced or removed.
        """
        span = clock.day_range(first, days)
        others = self._history(*span)
        afresh = span != self._span or not (self._given <= others.keys() and all(map(self._only_grew, self._bookmarks)))
        if afresh:
            self._span, self._bookmarks, self._given, self.bad_lines = span, {}, set(), 0
        new = _seen([edit for number, edit in others.items() if number not in self._given], self._scope)
        self._given = set(others)
        return afresh, chain(new, chain.from_iterable(self._appended(span)))

    def _only_grew(self, path: Path) -> bool:
        try:
            with LedgerFile(path) as file:
                return file.continues(self._bookmarks[path])
        except Problem:
            return False

    def _appended(self, span: Span) -> Iterator[list[FileEdit]]:
        self.problems = []
        for path in files_between(*span):
            try:
                with LedgerFile(path) as file:
                    known = self._bookmarks.get(path)
                    for block in file.blocks(known.offset) if known else blocks_between(file, *span):
                        self._bookmarks[path] = file.bookmark(block.extent.end)
                        self.bad_lines += block.extent.bad_lines
                        yield _select(block, span, self._scope)
            except Problem as problem:
                self.problems.append(problem)
