"""The index's tables for agent sessions."""

import os
from collections.abc import Callable
from contextlib import suppress
from zlib import crc32

from tui.base.files import signature
from tui.base.json_text import to_exact_json
from tui.base.matching import fold
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.index.database import Database, Tables, writing
from tui.records.sessions.session import Session, Turn
from tui.records.sessions.store import Key, Store, files_in

_FACT = "key INTEGER UNIQUE, at REAL, rank INTEGER, session INTEGER, source INTEGER"
TABLES = Tables(
    "session_",
    f"""
    CREATE TABLE session_rows (
        key INTEGER PRIMARY KEY, agent TEXT, id TEXT, listed INTEGER DEFAULT 0, project BLOB, tree BLOB, in_git INTEGER,
        started REAL, last_at REAL, words TEXT, record BLOB);
    CREATE INDEX session_rows_by_time ON session_rows (last_at);
    CREATE INDEX session_rows_by_project ON session_rows (project, last_at);
    CREATE TABLE session_sources (
        key INTEGER PRIMARY KEY, agent TEXT, path BLOB, version TEXT, session INTEGER, cursor BLOB, outline BLOB);
    CREATE INDEX session_sources_by_session ON session_sources (session);
    CREATE TABLE session_days (
        session INTEGER, day TEXT, stale INTEGER, since REAL, ledger_size INTEGER, not_in_ledger INTEGER DEFAULT 0,
        PRIMARY KEY (session, day)) WITHOUT ROWID;
    CREATE INDEX session_days_stale ON session_days (day) WHERE stale;
    CREATE INDEX session_days_not_in_ledger ON session_days (day) WHERE not_in_ledger;
    CREATE TABLE session_turns ({_FACT}, role TEXT, words TEXT, text TEXT);
    CREATE INDEX session_turns_by_session ON session_turns (session, role, at);
    CREATE TABLE session_edits ({_FACT}, file TEXT, tool TEXT, subagent TEXT, since REAL, not_in_ledger INTEGER);
    CREATE INDEX session_edits_by_session ON session_edits (session, at);
    CREATE INDEX session_edits_by_time ON session_edits (at);
    CREATE TABLE session_shells (
        {_FACT}, until REAL, cwd TEXT, commits INTEGER, amends INTEGER, sha TEXT, subject TEXT);
    CREATE INDEX session_shells_by_session ON session_shells (session, at);
    CREATE INDEX session_shells_committing ON session_shells (at) WHERE commits;
    CREATE TABLE session_usage ({_FACT}, input INTEGER, output INTEGER);
    CREATE INDEX session_usage_by_session ON session_usage (session, at);
    CREATE TABLE session_marks (session INTEGER, key INTEGER, at REAL, PRIMARY KEY (session, key)) WITHOUT ROWID;
    CREATE INDEX session_marks_by_key ON session_marks (key);
    CREATE TABLE session_titles (key INTEGER PRIMARY KEY, source INTEGER, title TEXT);
    CREATE TABLE session_flags (name TEXT PRIMARY KEY)
    """,
)
"""`session_rows` copies the records in the state folder. `session_days` says which of them must be worked out again."""
FACT_TABLES = ("session_turns", "session_edits", "session_shells", "session_usage")
NO_DAY = ""
KEPT_TEXT = 0
"""The source of turns whose history has been deleted."""


def number(*words: str) -> int:
    """A row's key, of 63 bits. Numbers keep the indexes small, and a hook has no time to load `hashlib`."""
    data = " ".join(words).encode(errors="replace")
    return crc32(data) << 31 ^ crc32(data[::-1])


def put_row(database: Database, session: Session) -> None:
    listed = bool(session.cwd and (session.prompt or session.message or session.did_work))
    subjects = (commit.subject for commit in session.made)
    words = fold(encodable("\n".join((session.title, session.prompt, session.message, *subjects))))
    place = (os.fsencode(session.main), os.fsencode(session.tree), session.in_git)
    times = (session.started, session.last_at)
    database.execute(
        "INSERT OR REPLACE INTO session_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (number(*session.key), *session.key, listed, *place, *times, words, to_exact_json(session)),
    )


def add_row(database: Database, key: Key) -> int:
    row = number(*key)
    database.execute("INSERT OR IGNORE INTO session_rows (key, agent, id) VALUES (?, ?, ?)", (row, *key))
    return row


def mark_stale(database: Database, row: int, day: str = NO_DAY, since: float | None = None) -> None:
    """`since` is when its commits must be looked for from."""
    database.execute(
        """INSERT INTO session_days (session, day, stale, since) VALUES (?, ?, 1, ?)
        ON CONFLICT (session, day) DO UPDATE
        SET stale = stale + 1, since = coalesce(min(since, excluded.since), since, excluded.since)""",
        (row, day, since),
    )


def turn_row(agent: str, turn: Turn, rank: int, row: int, source: int) -> tuple[object, ...]:
    return number(agent, turn.key), turn.at, rank, row, source, turn.role, fold(turn.text), turn.text


def has_flag(database: Database, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM session_flags WHERE name = ?", [name]).fetchall())


def set_flag(database: Database, name: str) -> None:
    database.execute("INSERT OR IGNORE INTO session_flags VALUES (?)", [name])


def restore(database: Database, out_of_time: Callable[[], bool] = lambda: False) -> None:
    """Gives a new index the lasting records, newest first."""
    if has_flag(database, "restored"):
        return
    store = Store()
    paths = sorted(files_in(store.records), key=lambda path: (signature(path) or (0, 0, 0))[2], reverse=True)
    for start in range(0, len(paths), 100):
        if start and out_of_time():
            return
        with writing(database):
            for path in paths[start : start + 100]:
                with suppress(Problem):
                    if (session := StateFile(path, Session).read()).id:
                        _restore(database, store, session)
    set_flag(database, "restored")


def _restore(database: Database, store: Store, session: Session) -> None:
    row = number(*session.key)
    put_row(database, session)
    if session.history and not os.path.exists(session.history):
        turns = [
            (int(turn.key), *turn_row(session.agent, turn, 0, row, KEPT_TEXT)[1:])
            for turn in store.text(session.key).read()
        ]
        database.executemany("INSERT OR IGNORE INTO session_turns VALUES (?, ?, ?, ?, ?, ?, ?, ?)", turns)
        if session.message:
            mark_stale(database, row)
