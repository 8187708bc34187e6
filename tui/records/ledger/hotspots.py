"""The files that agents keep coming back to."""

import os
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.problem import Problem
from tui.base.project import Project
from tui.records.ledger.read import FileEdit, HistoryEdits, Tail, no_history
from tui.records.ledger.report import by_file
from tui.records.location import locator
from tui.records.scope import Scope

_RECORD_IN_PROJECT = re.compile(
    r"ops/(active|archive)/cowork-[^/]*\.md|(docs/)?(plans?\.md|feature_list\.json|claude-progress\.txt|progress\.md)",
    re.IGNORECASE,
)


class Hotspot(NamedTuple):
    project: Project
    path: str
    """Relative to the project, in NFC."""
    file: Path
    """The copy that was edited last."""
    count: int  # type: ignore[assignment]
    last: datetime

    @property
    def key(self) -> tuple[Path, str]:
        return self.project.main, self.path


class Ranking:
    """Edit counts by file, with one file's worktree copies and Unicode spellings merged. `most` keeps only the top."""

    def __init__(self, most: int | None = None) -> None:
        self._most = most
        self._spots: dict[tuple[Path, str], Hotspot] = {}
        self._top: list[Hotspot] = []
        self._locate = locator()
        folders = (places.logs_home(), places.ledger_folder(), places.state_folder())
        self._record_folders = tuple(f"{name}/" for folder in folders for name in (folder, os.path.realpath(folder)))

    def add(self, edits: Iterable[FileEdit]) -> list[Hotspot]:
        """Count more edits, and return the ranking: most edits first, then the latest."""
        # Counts only grow, so the new top is among the old top and what has just been touched.
        candidates = {spot.key: spot for spot in self._top}
        for row in by_file(edits):
            project, path = self._locate(row.file)
            if self._is_record(row.file, path):
                continue
            last = datetime.fromisoformat(row.last).astimezone()
            spot = Hotspot(project, unicodedata.normalize("NFC", path), Path(row.file), row.edits, last)
            if old := self._spots.get(spot.key):
                spot = (spot if spot.last >= old.last else old)._replace(count=old.count + spot.count)
            self._spots[spot.key] = candidates[spot.key] = spot
        self._top = sorted(candidates.values(), key=_rank)[: self._most]
        return self._top

    def _is_record(self, file: str, path: str) -> bool:
        return (
            os.path.basename(file) in (places.CHART, places.ARCHIVE)
            or file.startswith(self._record_folders)
            or _RECORD_IN_PROJECT.fullmatch(path) is not None
        )


def _rank(spot: Hotspot) -> tuple[int, float, str, Path]:
    return -spot.count, -spot.last.timestamp(), spot.path, spot.project.main


def hotspots(edits: Iterable[FileEdit], most: int | None = None) -> list[Hotspot]:
    return Ranking(most).add(edits)


class TodaysHotspots:
    """The top of today's ranking, for the side pane. A refresh costs only what was appended since the last."""

    def __init__(self, scope: Scope, most: int = 50, history: HistoryEdits = no_history) -> None:
        self._tail = Tail(scope, history)
        self._most = most
        self._ranking = Ranking(most)

    @property
    def bad_lines(self) -> int:
        return self._tail.bad_lines

    @property
    def problems(self) -> list[Problem]:
        """Ledger files that the last refresh could not read."""
        return self._tail.problems

    def refresh(self, now: datetime) -> list[Hotspot]:
        afresh, edits = self._tail.read(now.astimezone().date())
        if afresh:
            self._ranking = Ranking(self._most)
        return self._ranking.add(edits)
