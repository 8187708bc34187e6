"""What the files of some folders say, kept for as long as each is unchanged. Each is opened when first asked for."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from tui.base.files import MB, read_text, signature
from tui.base.matching import fold
from tui.base.plain import encodable
from tui.base.problem import Problem, naming
from tui.index.database import Database, Tables, settled_version, with_index, writing

_LARGEST_KEPT = MB
_AT_A_TIME = 200
_SCHEMA = """
CREATE TABLE {0}_folders (folder BLOB PRIMARY KEY, version TEXT, files INT, rules TEXT);
CREATE TABLE {0} (
    folder BLOB, name BLOB, version INT, seconds REAL,
    title TEXT, about BLOB, tag TEXT, dated REAL, words BLOB -- The title is NULL until the file has been opened.
);
CREATE UNIQUE INDEX {0}_by_name ON {0} (folder, name, version);
CREATE INDEX {0}_by_time ON {0} (seconds, folder, name, version, title, about, tag, dated)
"""


class Described(NamedTuple):
    title: str = ""
    about: Path | None = None
    """A log's project, or a request's result."""
    tag: str = ""
    dated: float = 0
    words: bytes | None = b""
    """From `words_of`."""


class Indexed(NamedTuple):
    """It sorts by age."""

    seconds: float
    name: str
    folder: Path
    title: str
    about: str
    tag: str
    dated: float

    @property
    def path(self) -> Path:
        return self.folder / self.name


class Query(NamedTuple):
    condition: str
    """SQL, which may end in an order and a limit."""
    values: Sequence[object] = ()


def words_of(path: Path) -> bytes | None:
    """Each once, folded. None for a file that a search has to open: a large one, or one to report as unreadable."""
    with suppress(Problem):
        return " ".join(set(fold(read_text(path, _LARGEST_KEPT)).split())).encode()
    return None


def holding(terms: Sequence[str]) -> Query:
    return Query(" AND ".join(["may_hold(words, ?)"] * len(terms)), [encodable(term).encode() for term in terms])


class FileIndex(NamedTuple):
    table: str
    describe: Callable[[Path], Described]
    rules: Callable[[Path], str]
    """All else that `describe` goes by in this folder. When it changes, the folder is forgotten."""
    report: Callable[[Path, Problem], object]
    """Hears of a folder that cannot be listed."""
    prefix: str = ""
    """Of the names that count, in lower case."""

    def select(self, folders: Sequence[Path], query: Query, checked: Query | None = None) -> list[Indexed]:
        """Saving a file in place does not change its folder, so it is noticed only among the `checked`."""

        def job(database: Database) -> list[Indexed]:
            named = self._update(database, folders, checked or query)
            self._open(database, named, query, lambda: False)
            return self._rows(database, named, query)

        return with_index(self._tables, job)

    def scan(self, folders: Sequence[Path], *queries: Query, cancelled: Callable[[], bool]) -> list[list[Indexed]]:
        """With every file checked and opened."""

        def job(database: Database) -> list[list[Indexed]]:
            # Three times as quick as SQLite's own `instr`.
            database.create_function("may_hold", 2, lambda words, term: words is None or term in words)
            named = self._update(database, folders, None)
            self._open(database, named, Query("title IS NULL"), cancelled)
            return [[] if cancelled() else self._rows(database, named, query) for query in queries]

        return with_index(self._tables, job)

    def forget(self, paths: Sequence[Path]) -> None:
        """At once, and not at the next look."""

        def job(database: Database) -> None:
            keys = [(os.fsencode(path.parent), os.fsencode(path.name)) for path in paths]
            with writing(database):
                database.executemany(f"DELETE FROM {self.table} WHERE folder = ? AND name = ?", keys)
                database.execute(f"UPDATE {self.table}_folders SET version = ''")

        with_index(self._tables, job)

    @property
    def _tables(self) -> Tables:
        return Tables(self.table, _SCHEMA.format(self.table))

    def _update(self, database: Database, folders: Sequence[Path], checked: Query | None) -> dict[bytes, Path]:
        """Gives the folders that could be listed."""
        named, versions, noted = {os.fsencode(folder): folder for folder in folders}, {}, {}
        for key, version, files, rules in database.execute(f"SELECT * FROM {self.table}_folders").fetchall():
            if os.path.isdir(key) and rules == self.rules(Path(os.fsdecode(key))):
                versions[key], noted[key] = version, (version, files)
            else:
                self._forget(database, key)
        if checked:
            rows = database.execute(f"SELECT folder, name, version FROM {self.table} WHERE {checked[0]}", checked[1])
            for key, name, version in rows.fetchall():
                if key in named and hash(signature(os.fsdecode(key + b"/" + name))) != version:
                    versions.pop(key, None)
        for key, folder in list(named.items()):
            version = settled_version([folder])
            if not checked or not version or version != versions.get(key):
                try:
                    self._list(database, key, folder, version, noted.get(key))
                except Problem as problem:
                    self._forget(database, key)
                    self.report(named.pop(key), problem)
        return named

    def _forget(self, database: Database, key: bytes) -> None:
        with writing(database):
            database.execute(f"DELETE FROM {self.table} WHERE folder = ?", [key])
            database.execute(f"DELETE FROM {self.table}_folders WHERE folder = ?", [key])

    def _list(self, database: Database, key: bytes, folder: Path, version: str, noted: tuple[str, int] | None) -> None:
        files = self._files(folder)
        state = version, hash(tuple(file[0] for file in files))
        if (version and state == noted) or not (files or noted):
            return
        found = {(os.fsencode(name), file): seconds for file, name, seconds in files}
        rules = self.rules(folder)
        with writing(database):
            known = set(database.execute(f"SELECT name, version FROM {self.table} WHERE folder = ?", [key]))
            forget = f"DELETE FROM {self.table} WHERE folder = ? AND name = ?"
            database.executemany(forget, [(key, name) for name, _ in known - found.keys()])
            add = f"INSERT INTO {self.table} (folder, name, version, seconds) VALUES (?, ?, ?, ?)"
            database.executemany(add, [(key, *each, found[each]) for each in sorted(found.keys() - known)])
            database.execute(f"INSERT OR REPLACE INTO {self.table}_folders VALUES (?, ?, ?, ?)", [key, *state, rules])

    def _files(self, folder: Path) -> list[tuple[int, str, float]]:
        """Each with its version and time. Through a descriptor, which spares the system the whole path each time."""
        files, prefix = [], self.prefix
        with naming(folder), suppress(FileNotFoundError, NotADirectoryError), ExitStack() as stack:
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
            for entry in stack.enter_context(os.scandir(descriptor)):
                try:
                    name = entry.name
                    if (name.lower().startswith(prefix) if prefix else name[0] != ".") and entry.is_file():
                        info = entry.stat()
                        version = hash((info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns))
                        files.append((version, name, info.st_mtime))
                except OSError:  # Removed meanwhile, or a loop of links.
                    continue
        return files

    def _open(self, database: Database, named: dict[bytes, Path], query: Query, cancelled: Callable[[], bool]) -> None:
        rows = database.execute(f"SELECT folder, name, version, title FROM {self.table} WHERE {query[0]}", query[1])
        unopened = [row[:3] for row in rows if row[3] is None and row[0] in named]
        change = "title = ?, about = ?, tag = ?, dated = ?, words = ? WHERE folder = ? AND name = ? AND version = ?"
        for start in range(0, len(unopened), _AT_A_TIME):
            if cancelled():
                return
            described = []
            for key, name, version in unopened[start : start + _AT_A_TIME]:
                title, about, *rest = self.describe(named[key] / os.fsdecode(name))
                described.append((encodable(title), os.fsencode(about or ""), *rest, key, name, version))
            with writing(database):
                database.executemany(f"UPDATE {self.table} SET {change}", described)

    def _rows(self, database: Database, named: dict[bytes, Path], query: Query) -> list[Indexed]:
        columns = "seconds, name, folder, title, about, tag, dated"
        rows = database.execute(f"SELECT {columns} FROM {self.table} WHERE {query.condition}", query.values)
        found = []
        for seconds, name, key, title, about, tag, dated in rows:
            if folder := named.get(key):
                if title is None:  # Another process listed it just now.
                    title, about, tag, dated, _ = self.describe(folder / os.fsdecode(name))
                found.append(Indexed(seconds, os.fsdecode(name), folder, title, os.fsdecode(about or ""), tag, dated))
        return found
