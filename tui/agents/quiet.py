"""Telling that no agent has written anything, without looking at every history."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui.records.sessions.facts import Source

_LASTS = 3600
"""Seconds. An old session that is taken up again with no hooks may change none of the paths."""
_RECENT = 2 * 86400
_COARSE_CLOCK = 2


class Quiet(NamedTuple):
    since: float = 0
    """When the last look at every history began."""
    paths: frozenset[str] = frozenset()

    def holds(self) -> bool:
        return 0 <= time.time() - self.since < _LASTS and not any(map(self._has_changed, self.paths))

    def _has_changed(self, path: str) -> bool:
        with suppress(OSError):
            return os.stat(path).st_mtime > self.since - _COARSE_CLOCK
        return False


def telling_paths(folder: Path, sources: Iterable[Source]) -> set[str]:
    """One agent's latest sessions, which may go on, and the folders above them, in which a new one would appear."""
    by_age = sorted(sources, key=lambda source: source.changed, reverse=True)
    files = {source.path for source in by_age if source is by_age[0] or source.changed > time.time() - _RECENT}
    folders = {each for file in files for each in Path(file).parents if each.is_relative_to(folder)}
    # A database's writes go to a log beside it.
    return {*files, *(f"{file}-wal" for file in files), *map(str, (*folders, folder, folder.parent))}
