"""OpenCode's database, which also holds its logins. We only read it, and SQLite lets us see only three tables."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tui.base.problem import file_problem
from tui.base.words import tr

_TABLES = ("session", "message", "part")


def _authorise(action: int, table: str | None, *_: str | None) -> int:
    is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
    is_allowed |= action == sqlite3.SQLITE_READ and table in _TABLES
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


@contextmanager
def opened(path: str) -> Iterator[sqlite3.Connection]:
    if not os.path.isfile(path):  # Opening a named pipe would wait for a writer.
        raise file_problem(path, tr("not an ordinary file", "通常のファイルではありません"))
    # With no log beside it nobody has it open, and even a reader would create the log and leave it behind.
    mode = "mode=ro" if os.path.exists(f"{os.path.realpath(path)}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?{mode}", 0.2, uri=True)) as database:
            database.set_authorizer(_authorise)
            database.text_factory = lambda raw: raw.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        cause = tr(
            f"OpenCode's sessions cannot be read ({error}); it is damaged, or newer than this itako-tui",
            f"OpenCode のセッションを読めません ({error})。壊れているか、この itako-tui より新しい形式です",
        )
        raise file_problem(path, cause) from error
