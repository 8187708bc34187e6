"""The entries of the chart and its archive, parsed once for each version of the file."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from tui.base.files import read_text
from tui.base.json_text import from_json, to_exact_json
from tui.base.matching import fold
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.index.database import Database, Tables, settled_version, with_index, writing
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Placed
from tui.records.chart.marks import split_marks

_TABLES = Tables(
    "chart",
    """
    CREATE TABLE chart_files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, version TEXT);
    CREATE TABLE chart_pieces (file INT, number INT, is_entry INT, day TEXT, projects BLOB, folded BLOB, text TEXT)
    """,
)
_Row = tuple[int, bool, str | None, bytes, bytes, str]


class Piece(NamedTuple):
    """An entry, or what lies between two."""

    number: int
    """Of its first line, from 1."""
    is_entry: bool
    day: date | None
    projects: tuple[str, ...]
    text: str
    """As it is in the file, but for its marks."""


def pieces_holding(path: Path, terms: Sequence[str], report: Callable[[Problem], object]) -> list[Piece]:
    """In file order. A chart with a sync conflict is reported, and comes as one piece."""
    key, wanted = os.fsencode(path), [encodable(term).encode() for term in terms]

    def job(database: Database) -> list[_Row]:
        version = settled_version([path])
        known = dict(database.execute("SELECT path, version FROM chart_files"))
        if version and known.get(key) == version:
            found = " AND ".join(["instr(folded, ?)"] * len(terms))
            columns, file = "number, is_entry, day, projects, folded, text", "SELECT id FROM chart_files WHERE path = ?"
            select = f"SELECT {columns} FROM chart_pieces WHERE file = ({file}) AND {found} ORDER BY number"
            return database.execute(select, [key, *wanted]).fetchall()
        rows, is_whole = _parsed(path, report)
        if (version and is_whole and rows) or key in known:
            with writing(database):
                for old in [old for old in known if old == key or not os.path.exists(old)]:
                    database.execute("DELETE FROM chart_files WHERE path = ?", [old])
                database.execute("DELETE FROM chart_pieces WHERE file NOT IN (SELECT id FROM chart_files)")
                if version and is_whole and rows:
                    _keep(database, key, version, rows)
        return [row for row in rows if all(map(row[4].__contains__, wanted))]

    return [
        Piece(number, is_entry, date.fromisoformat(day) if day else None, from_json(projects, tuple[str, ...]), text)
        for number, is_entry, day, projects, _, text in with_index(_TABLES, job)
    ]


def _keep(database: Database, key: bytes, version: str, rows: list[_Row]) -> None:
    added = database.execute("INSERT OR IGNORE INTO chart_files (path, version) VALUES (?, ?)", [key, version])
    if added.rowcount:  # Else another process was quicker.
        database.executemany(f"INSERT INTO chart_pieces VALUES ({added.lastrowid}, ?, ?, ?, ?, ?, ?)", rows)


def _parsed(path: Path, report: Callable[[Problem], object]) -> tuple[list[_Row], bool]:
    text, entries, is_whole = "", list[Placed](), False
    try:
        text = read_text(path) if os.path.lexists(path) else ""
        chart = Chart(text, path)
        parts = sorted(chart.sections, key=lambda part: chart.sections[part].start)
        entries, is_whole = [placed for part in parts for placed in chart.placed(part)], True
    except Problem as problem:
        report(problem)
    rows, number = list[_Row](), 1
    for piece, placed in _pieces(text, entries):
        plain, projects = split_marks(piece)
        if plain.strip():
            stamp = placed.entry.last_stamp if placed else None
            day = str(stamp.at.date()) if stamp else None
            rows.append((number, bool(placed), day, to_exact_json(projects), fold(plain).encode(), plain))
        number += piece.count("\n")
    return rows, is_whole


def _pieces(text: str, entries: list[Placed]) -> Iterator[tuple[str, Placed | None]]:
    offset = 0
    for placed in entries:
        if offset < placed.start:
            yield text[offset : placed.start], None
        yield text[placed.start : placed.end], placed
        offset = placed.end
    yield text[offset:], None
