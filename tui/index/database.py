"""The index: one SQLite file in the cache folder. It holds only what can be read again, so it can be deleted."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from tui.base import places
from tui.base.files import locked, make_private_folder, signature
from tui.base.problem import Problem

T = TypeVar("T")
Database = sqlite3.Connection

_OUT_OF_REACH = (
    *("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL"),
    *("SQLITE_CANTOPEN", "SQLITE_PERM", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR"),
)


class Tables(NamedTuple):
    """What one module keeps. When the schema's text changes, even in a comment, its tables start afresh."""

    prefix: str
    """Of the name of each table."""
    schema: str
    """Statements, separated by `;`. Keep paths as BLOB, from `os.fsencode`: a name need not be UTF-8."""


def index_file() -> Path:
    return places.cache_folder() / "index.sqlite"


def with_index(tables: Tables, job: Callable[[Database], T], *, timeout: float = 5.0) -> T:
    """Give `job` a connection of its own. It may be called again on empty tables, so it fills what it then reads.

    That happens when the file is damaged, and is replaced; and, in memory, when the file cannot be written or
    another process keeps it locked for `timeout` seconds.
    """
    path = index_file()
    for _ in range(2):
        try:
            with closing(_connect(path, timeout)) as database:
                if not _has(database, tables):
                    _prepare(database, path, tables)
                return job(database)
        except _Unavailable:
            break
        except sqlite3.DatabaseError as error:
            if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            if getattr(error, "sqlite_errorname", "").startswith(_OUT_OF_REACH):
                break
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.unlink(f"{path}{suffix}")
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.executescript(tables.schema)
        return job(database)


@contextmanager
def writing(database: Database) -> Iterator[None]:
    """All or nothing, and one writer at a time. Keep it short, and expect that another has just written the same."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def forget_folders(tables: Tables, names: Sequence[str], is_excluded: Callable[[str], bool]) -> None:
    """Delete the rows whose `folder` is gone or excluded. The first of the named tables has every folder."""

    def job(database: Database) -> None:
        folders = database.execute(f"SELECT DISTINCT folder FROM {names[0]}").fetchall()
        if gone := [row for row in folders if not os.path.isdir(row[0]) or is_excluded(os.fsdecode(row[0]))]:
            with writing(database):
                for name in names:
                    database.executemany(f"DELETE FROM {name} WHERE folder = ?", gone)

    with_index(tables, job, timeout=0.2)


def settled_version(paths: Iterable[Path | str]) -> str:
    """It changes when any of them does. Empty for two seconds after a change, when another may get the same time."""
    versions = list(map(signature, paths))
    return "" if any(version and version[3] / 1e9 > time.time() - 2 for version in versions) else str(versions)


class _Unavailable(Exception):
    pass


@contextmanager
def _reaching() -> Iterator[None]:
    """Tells trouble with the index's folder from a Problem that a job raises."""
    try:
        yield
    except (Problem, OSError) as error:
        raise _Unavailable from error


def _connect(path: Path, timeout: float) -> Database:
    with _reaching():
        make_private_folder(path.parent)
    return sqlite3.connect(path, timeout=timeout, isolation_level=None)


def _has(database: Database, tables: Tables) -> bool:
    # Words that were deleted or excluded must not live on in the file's free pages.
    database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'schemas'").fetchall():
        return False
    return bool(database.execute("SELECT 1 FROM schemas WHERE prefix = ? AND schema = ?", tables).fetchall())


def _prepare(database: Database, path: Path, tables: Tables) -> None:
    # SQLite does not wait for another process that is also changing the journal mode.
    with _reaching(), locked(path.parent):
        path.chmod(0o600)
        database.execute("PRAGMA page_size = 16384")  # A search reads it from end to end.
        database.execute("PRAGMA journal_mode = WAL").fetchall()
        if _has(database, tables):
            return
        _remove_replaced_caches(path.parent)
        with writing(database):
            database.execute("CREATE TABLE IF NOT EXISTS schemas (prefix TEXT PRIMARY KEY, schema TEXT)")
            old = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ? || '*' ORDER BY name"
            for (name,) in database.execute(old, [tables.prefix]).fetchall():
                database.execute(f'DROP TABLE IF EXISTS "{name}"')
            for statement in tables.schema.split(";"):
                database.execute(statement)
            database.execute("INSERT OR REPLACE INTO schemas VALUES (?, ?)", tables)


def _remove_replaced_caches(folder: Path) -> None:
    """Those of version 0.1, in which the words of deleted logs would otherwise stay for good."""
    import shutil

    for name in ("log-words", "ledger-folders"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for file in folder.glob("ledger-projects.json*"):
        file.unlink(missing_ok=True)
