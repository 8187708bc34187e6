"""Small answers that take long to work out, kept until what they were worked out from changes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tui import __version__
from tui.base.json_text import from_json, to_exact_json
from tui.index.database import Database, Tables, with_index, writing
from tui.records.scope import Scope

T = TypeVar("T")

_KEPT_FOR_EACH = 6
_TABLES = Tables(
    "memo",
    f"""CREATE TABLE memos (about BLOB, question TEXT, version TEXT, answer BLOB, UNIQUE (about, question))
    -- Another version than {__version__} may answer otherwise.""",
)


def remembered(
    about: Path, question: str, version: str, kind: type[T], work_out: Callable[[], T], scope: Scope | None = None
) -> T:
    """`about` is a folder, whose answers go when it is deleted or excluded.

    With an empty `version`, nothing is kept.
    """
    if not version:
        return work_out()
    key = os.fsencode(about), question
    select = "SELECT answer FROM memos WHERE about = ? AND question = ? AND version = ?"
    for (answer,) in with_index(_TABLES, lambda database: database.execute(select, [*key, version]).fetchall()):
        return from_json(answer, kind)
    found = work_out()

    def keep(database: Database) -> None:
        latest = f"SELECT rowid FROM memos WHERE about = ?1 ORDER BY rowid DESC LIMIT {_KEPT_FOR_EACH}"
        with writing(database):
            database.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?, ?)", [*key, version, to_exact_json(found)])
            database.execute(f"DELETE FROM memos WHERE about = ?1 AND rowid NOT IN ({latest})", key[:1])
            folders = database.execute("SELECT DISTINCT about FROM memos").fetchall()
            gone = (
                row for row in folders if not os.path.isdir(row[0]) or (scope and scope.excludes(os.fsdecode(row[0])))
            )
            database.executemany("DELETE FROM memos WHERE about = ?", gone)

    with_index(_TABLES, keep, timeout=0.2)
    return found
