"""Putting what a history said into the index, and taking it out again. Call these inside `writing`."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from tui.base.json_text import to_exact_json
from tui.index.database import Database
from tui.index.session_tables import FACT_TABLES, KEPT_TEXT, add_row, mark_stale, number, turn_row
from tui.records.sessions.facts import Reading, Source
from tui.records.sessions.session import utc_day
from tui.records.sessions.store import Store
from tui.records.sessions.text import TURN_LIMIT, captured, captured_line

UNFINISHED = ""
"""The version of a source that has been read only in part."""


class Step(NamedTuple):
    """A reading made ready to be stored, so that the index is locked for as short a time as can be."""

    agent: str
    source: Source
    cursor_before: bytes
    reading: Reading
    rows: dict[str, list[Any]]


def source_number(agent: str, source: Source) -> int:
    return number(agent, ascii(source.path), source.part)


def prepared(agent: str, source: Source, cursor_before: bytes, reading: Reading) -> Step:
    """Every text is masked here, so that no adapter can forget to."""
    outline = reading.outline
    owner = source.size, number(agent, outline.session), source_number(agent, source)
    turns = (turn._replace(text=captured(turn.text, TURN_LIMIT)) for turn in reading.turns)
    rows: dict[str, list[Any]] = {
        "session_turns": [turn_row(agent, turn, *owner) for turn in turns],
        "session_edits": [
            (number(agent, e.key, e.file), e.at, *owner, e.file, e.tool, e.subagent, e.since, 0) for e in reading.edits
        ],
        "session_shells": [
            (number(agent, s.key), s.at, *owner, *s[2:7], s.subject and captured_line(s.subject))
            for s in reading.shells
        ],
        "session_usage": [(number(agent, u.key), u.at, *owner, u.input, u.output) for u in reading.usage],
        "session_marks": [(owner[1], number(agent, key), at) for key, at in reading.marks],
        "session_titles": [(number(agent, key), owner[2], captured_line(title)) for key, title in reading.titles],
    }
    question = outline.question and replace(outline.question, text=captured_line(outline.question.text))
    outline = replace(
        outline, title=captured_line(outline.title), error=captured_line(outline.error), question=question
    )
    return Step(agent, source, cursor_before, replace(reading, outline=outline, turns=[]), rows)


def cursor_of(database: Database, agent: str, source: Source) -> bytes:
    found = database.execute("SELECT cursor FROM session_sources WHERE key = ?", [source_number(agent, source)])
    return bytes((found.fetchone() or [b""])[0])


def store_step(database: Database, step: Step, store: Store) -> bool:
    """False if another process has read this part meanwhile."""
    agent, source, reading = step.agent, step.source, step.reading
    if cursor_of(database, agent, source) != step.cursor_before:
        return False
    key, outline = source_number(agent, source), reading.outline
    forgotten = store.is_forgotten((agent, outline.session))
    row = add_row(database, (agent, outline.session)) if outline.session and not forgotten else None
    kept = (b"", None) if forgotten else (reading.cursor, to_exact_json(outline))
    version = UNFINISHED if reading.more and not forgotten else source.version
    database.execute(
        "INSERT OR REPLACE INTO session_sources VALUES (?, ?, ?, ?, ?, ?, ?)",
        (key, agent, os.fsencode(source.path), version, row, *kept),
    )
    if row is not None:
        if reading.afresh:
            _drop_facts(database, row, key, FACT_TABLES)
            database.execute("UPDATE session_days SET stale = stale + 1 WHERE session = ?", [row])
        _store_facts(database, row, step)
    return not forgotten


def _store_facts(database: Database, row: int, step: Step) -> None:
    for table in FACT_TABLES:
        _insert(database, table, step.rows[table])
    database.executemany("INSERT OR IGNORE INTO session_marks VALUES (?, ?, ?)", step.rows["session_marks"])
    for title in step.rows["session_titles"]:
        database.execute("INSERT OR REPLACE INTO session_titles VALUES (?, ?, ?)", title)
        for (named,) in database.execute("SELECT session FROM session_marks WHERE key = ?", title[:1]).fetchall():
            mark_stale(database, named)
    days = {fact[1] // 86400 for table in FACT_TABLES for fact in step.rows[table]}
    since = min((shell.at for shell in step.reading.shells), default=None)
    for day in [str(utc_day(day * 86400)) for day in days] or [""]:
        mark_stale(database, row, day, since)


def _insert(database: Database, table: str, rows: Sequence[Any]) -> None:
    if not rows:
        return
    values = f"INTO {table} VALUES ({', '.join('?' * len(rows[0]))})"
    if database.executemany(f"INSERT OR IGNORE {values}", rows).rowcount == len(rows):
        return
    for new in rows:
        old = database.execute(f"SELECT * FROM {table} WHERE key = ?", new[:1]).fetchone()
        if old[3] == new[3] and table == "session_usage":
            new = (new[0], min(old[1], new[1]), *new[2:5], max(old[5], new[5]), max(old[6], new[6]))
        elif old[3] == new[3] and table == "session_edits":
            new = (new[0], min(old[1], new[1]), *new[2:-1], old[-1])
        elif old[3] != new[3]:
            if old[1:3] <= new[1:3]:
                continue
            mark_stale(database, old[3], str(utc_day(old[1])))
        if old != new:
            database.execute(f"INSERT OR REPLACE {values}", new)


def _drop_facts(database: Database, row: int, source: int, tables: Sequence[str]) -> None:
    for table in tables:
        database.execute(f"DELETE FROM {table} WHERE session = ? AND source = ?", (row, source))


def drop_source(database: Database, source: int, *, keep_text: bool) -> None:
    """The agent has deleted or moved it. Its edits stay, as they would in the ledger."""
    for (row,) in database.execute("SELECT session FROM session_sources WHERE key = ?", [source]).fetchall():
        database.execute("DELETE FROM session_sources WHERE key = ?", [source])
        if row is not None:
            if keep_text:
                kept = "UPDATE session_turns SET source = ? WHERE session = ? AND source = ?"
                database.execute(kept, (KEPT_TEXT, row, source))
            _drop_facts(database, row, source, ("session_turns", "session_shells", "session_usage"))
            mark_stale(database, row)


def drop_session(database: Database, row: int) -> None:
    sources = "SELECT key FROM session_sources WHERE session = ?1"
    marks = "SELECT key FROM session_marks WHERE session = ?1"
    database.execute(f"DELETE FROM session_titles WHERE key IN ({marks}) OR source IN ({sources})", [row])
    for table in (*FACT_TABLES, "session_marks", "session_days"):
        database.execute(f"DELETE FROM {table} WHERE session = ?", [row])
    database.execute("UPDATE session_sources SET session = NULL, cursor = x'', outline = NULL WHERE session = ?", [row])
    database.execute("DELETE FROM session_rows WHERE key = ?", [row])
