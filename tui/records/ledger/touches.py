"""Who touched each file, and when, over some days."""

import unicodedata
from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tui.base.project import Project
from tui.records.ledger.read import HistoryEdits, Tail, no_history, skipped
from tui.records.location import locator
from tui.records.scope import Scope


class Touches(NamedTuple):
    """The edits of one copy of a file by one agent with one tool."""

    file: str
    agent: str
    session: str
    tool: str
    seconds: Sequence[float]


class Touched(NamedTuple):
    """One file, with its worktree copies and Unicode spellings."""

    project: Project
    path: str
    """Relative to the project, in NFC."""
    touches: Sequence[Touches]

    @property
    def key(self) -> tuple[Path, str]:
        return self.project.main, self.path

    @property
    def edits(self) -> int:
        return sum(len(each.seconds) for each in self.touches)

    @property
    def last(self) -> float:
        return max(max(each.seconds) for each in self.touches)

    @property
    def file(self) -> Path:
        """The copy that was edited last."""
        return Path(max(self.touches, key=lambda each: max(each.seconds)).file)


class TouchedFiles:
    """A refresh of the same days reads only what was appended. Each edit is kept as one number."""

    def __init__(self, scope: Scope, history: HistoryEdits = no_history) -> None:
        self.scope = scope
        self._tail = Tail(scope, history)
        self._locate = locator()
        self._seconds: dict[tuple[str, str, str, str], array[float]] = {}
        self._files: dict[tuple[Path, str], tuple[Project, list[Touches]]] = {}

    @property
    def problems(self) -> list[str]:
        bad = self._tail.bad_lines
        return [*map(str, self._tail.problems), *([skipped(bad)] if bad else [])]

    def refresh(self, first: date, days: int) -> list[Touched]:
        afresh, edits = self._tail.read(first, days)
        if afresh:
            self._seconds, self._files = {}, {}
        new: dict[str, list[Touches]] = defaultdict(list)
        for edit in edits:
            who = edit.file, edit.agent, edit.session, edit.tool
            if (seconds := self._seconds.get(who)) is None:
                seconds = self._seconds[who] = array("d")
                new[edit.file].append(Touches(*who, seconds))
            seconds.append(datetime.fromisoformat(edit.ts).timestamp())
        for file, touches in new.items():
            project, path = self._locate(file)
            key = project.main, unicodedata.normalize("NFC", path)
            self._files.setdefault(key, (project, []))[1].extend(touches)
        return [Touched(project, path, touches) for (_, path), (project, touches) in self._files.items()]


def edits_from(starts: Sequence[datetime], files: Iterable[Touched]) -> list[int]:
    """How many edits lie between each of these moments and the next."""
    seconds = chain.from_iterable(each.seconds for file in files for each in file.touches)
    after = Counter(map(partial(bisect, [start.timestamp() for start in starts]), seconds))
    return [after[index + 1] for index in range(len(starts))]
