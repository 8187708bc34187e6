"""Edits summed up by file, as the jq report does it."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from tui.base.project import Project, project_at
from tui.records.ledger.lines import FileEdit
from tui.records.location import locator


class FileSummary:
    """A plain class with slots, which Python changes faster than any other kind of record."""

    __slots__ = ("agents", "edits", "file", "last")

    def __init__(self, first: FileEdit) -> None:
        self.file = first.file
        self.edits = 1
        self.last = first.ts
        self.agents: tuple[str, ...] = (sys.intern(first.agent),)


def by_file(edits: Iterable[FileEdit]) -> list[FileSummary]:
    """Ordered by last edit and then by path, with the agents sorted."""
    rows: dict[str, FileSummary] = {}
    agents: dict[str, set[str]] = {}
    for edit in edits:
        try:
            row = rows[edit.file]
        except KeyError:
            rows[edit.file] = FileSummary(edit)
            continue
        row.edits += 1
        if edit.ts > row.last:
            row.last = edit.ts
        if edit.agent not in row.agents:
            if len(row.agents) < 8:  # A tuple is smaller and quicker for a few; a set keeps thousands linear.
                row.agents += (sys.intern(edit.agent),)
            else:
                agents.setdefault(edit.file, set()).add(edit.agent)
    for row in rows.values():
        row.agents = tuple(sorted((*row.agents, *agents.get(row.file, ()))))
    return sorted(rows.values(), key=lambda row: (row.last, row.file))


def narrowed(
    edits: Iterable[FileEdit], project: str | None, agent: str | None, session: str | None
) -> Iterable[FileEdit]:
    if agent:
        edits = (edit for edit in edits if edit.agent == agent)
    if session:
        edits = (edit for edit in edits if edit.session == session)
    if not project:
        return edits
    locate, is_wanted = locator(), project_filter(project)
    belongs = lru_cache(maxsize=50_000)(lambda file: is_wanted(locate(file)[0]))
    return (edit for edit in edits if belongs(edit.file))


def project_filter(typed: str) -> Callable[[Project], bool]:
    """For `--project`: a project's name, or a folder in it."""
    if os.sep not in typed and typed not in (".", "..", "~"):
        return lambda own: own.name == typed if own.in_git else typed in own.main.parts
    wanted = project_at(Path(os.path.expanduser(typed)))
    return lambda own: own.main == wanted.main if wanted.in_git else own.tree.is_relative_to(wanted.tree)
