"""Small answers that take long to work out, kept until what they were worked out from changes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tui import __version__
from tui.base.json_text import from_json, to_exact_json
from tui.index.database import Database, Tables, forget_folders, with_index, writing
from tui.records.scope import Scope

T = TypeVar("T")

_KEPT_FOR_EACH = 6
_TABLES = Tables(
    "memo",
    f"""CREATE TABLE memos (folder BLOB, question TEXT, version TEXT, answer BLOB, UNIQUE (folder, question))
    -- Another version than {__version__} may answer otherwise.""",
)


def forget_answers(scope: Scope) -> None:
    """Those about folders that were deleted or excluded."""
    forget_folders(_TABLES, ["memos"], scope.excludes)


def remembered(folder: Path, question: str, version: str, kind: type[T], work_out: Callable[[], T]) -> T:
    """The answer to a question about that folder. With an empty `version`, nothing is kept."""
    if not version:
        return work_out()
    key = os.fsencode(folder), question
    select = "SELECT answer FROM memos WHERE folder = ? AND question = ? AND version = ?"
    for (answer,) in with_index(_TABLES, lambda database: database.execute(select, [*key, version]).fetchall()):
        return from_json(answer, kind)
    found = work_out()

    def keep(database: Database) -> None:
        latest = f"SELECT rowid FROM memos WHERE folder = ?1 ORDER BY rowid DESC LIMIT {_KEPT_FOR_EACH}"
        with writing(database):
            database.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?, ?)", [*key, version, to_exact_json(found)])
            database.execute(f"DELETE FROM memos WHERE folder = ?1 AND rowid NOT IN ({latest})", key[:1])

    with_index(_TABLES, keep, timeout=0.2)
    return found
