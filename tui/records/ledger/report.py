"""Edits summed up by file, as the jq report does it."""

from collections.abc import Iterable

import msgspec

from tui.records.ledger.lines import Edit


class FileEdits(msgspec.Struct, gc=False):
    file: str
    edits: int
    last: str
    """The latest `ts`, as it is written."""
    agents: tuple[str, ...]


def by_file(edits: Iterable[Edit]) -> list[FileEdits]:
    """Ordered by last edit and then by path, with the agents sorted."""
    rows: dict[str, FileEdits] = {}
    agents: dict[str, set[str]] = {}
    for edit in edits:
        row = rows.get(edit.file)
        if row is None:
            rows[edit.file] = FileEdits(edit.file, 1, edit.ts, (edit.agent,))
            continue
        row.edits += 1
        if edit.ts > row.last:
            row.last = edit.ts
        if edit.agent not in row.agents:
            if len(row.agents) < 8:  # A tuple is smaller and quicker for a few; a set keeps thousands linear.
                row.agents += (edit.agent,)
            else:
                agents.setdefault(edit.file, set()).add(edit.agent)
    for row in rows.values():
        row.agents = tuple(sorted((*row.agents, *agents.get(row.file, ()))))
    return sorted(rows.values(), key=lambda row: (row.last, row.file))
