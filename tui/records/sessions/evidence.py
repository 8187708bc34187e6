"""The ledger, a day at a time."""

import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property

from tui.base.project import Project
from tui.base.settings import Settings
from tui.records.ledger.read import Edits, FileEdit, HistoryEdits, file_of, no_history
from tui.records.scope import Scope
from tui.records.sessions.session import utc_day

_RECENT_DAYS = 31
_RECENT_EDITS = 8_000


def day_span(day: date) -> tuple[datetime, datetime]:
    start = datetime.combine(day, time.min, UTC)
    return start, start + timedelta(days=1)


def ledger_size(day: date) -> int:
    try:
        return os.path.getsize(file_of(day))
    except OSError:
        return 0


class LedgerDay:
    """One file of the ledger. Nothing is excluded here: that is done later, to the few files that are left."""

    def __init__(self, day: date) -> None:
        self.size = ledger_size(day)
        self.edits = list(Edits([file_of(day)], None, Scope(Settings()))) if self.size else []

    @cached_property
    def by_session(self) -> dict[str, list[FileEdit]]:
        return self._by("session")

    @cached_property
    def by_file(self) -> dict[str, list[FileEdit]]:
        return self._by("file")

    def _by(self, field: str) -> dict[str, list[FileEdit]]:
        groups = defaultdict(list)
        for edit in self.edits:
            groups[getattr(edit, field)].append(edit)
        return dict(groups)


class LedgerDays:
    """The ledger as of `now`. Each day is read once, however many plans ask about it."""

    def __init__(self, scope: Scope, now: datetime, history: HistoryEdits = no_history) -> None:
        self.scope = scope
        self.now = now
        self._history = history
        self._days: dict[date, list[FileEdit]] = {}

    def _edits_on(self, day: date) -> list[FileEdit]:
        if day not in self._days:
            self._days[day] = [*LedgerDay(day).edits, *self._history(*day_span(day)).values()]
        return self._days[day]

    def recent_edits(self, project: Project, since: float = 0) -> Iterator[list[FileEdit]]:
        """Edits in the working tree, a day at a time, newest day first. A hook has no time for a whole busy month."""
        inside, nested, read = os.path.join(project.tree, ""), os.path.join(project.tree, ".claude/worktrees/"), 0
        for back in range(_RECENT_DAYS):
            day = utc_day(self.now.timestamp()) - timedelta(days=back)
            if day < utc_day(since) or (read > _RECENT_EDITS and back > 1):
                return
            edits = self._edits_on(day)
            read += len(edits)
            yield [edit for edit in edits if edit.file.startswith(inside) and not edit.file.startswith(nested)]
