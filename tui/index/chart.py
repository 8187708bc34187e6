"""The entries of the chart and its archive, parsed once."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from tui.base.files import read_text
from tui.base.json_text import from_json, to_exact_json
from tui.base.matching import fold
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.index.database import Database, Tables, forget_folders, settled_version, with_index, writing
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Placed
from tui.records.chart.layout import Part
from tui.records.chart.marks import split_marks

_TABLES = Tables(
    "chart",
    """
    CREATE TABLE chart_files (folder BLOB, name TEXT, version TEXT, PRIMARY KEY (folder, name));
    CREATE TABLE chart_stretches (folder BLOB, name TEXT, number INT, digest BLOB);
    CREATE TABLE chart_pieces (
        folder BLOB, name TEXT, digest BLOB,
        offset INT, is_entry INT, day TEXT, projects BLOB, folded BLOB, text TEXT
    );
    CREATE INDEX chart_pieces_by_stretch ON chart_pieces (folder, name, digest)
    """,
)
_MONTH = re.compile(r"\n- (\d{4}-\d\d)-\d\d\(")
_OF_FILE = "folder = ? AND name = ?"


class _Stretch(NamedTuple):
    """A month of one section's entries, or what lies between two sections."""

    start: int
    end: int
    part: Part | None = None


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
    key, found = (os.fsencode(path.parent), path.name), " AND ".join(["instr(folded, ?)"] * len(terms))
    select = f"""SELECT number + offset, is_entry, day, projects, text FROM chart_stretches
        JOIN chart_pieces USING (folder, name, digest) WHERE {_OF_FILE} AND {found} ORDER BY 1"""

    def job(database: Database) -> list[tuple[int, bool, str | None, bytes, str]]:
        version = settled_version([path])
        if (
            not version
            or [(version,)] != database.execute(f"SELECT version FROM chart_files WHERE {_OF_FILE}", key).fetchall()
        ):
            _update(database, key, version, _opened(path, report))
        return database.execute(select, [*key, *(encodable(term).encode() for term in terms)]).fetchall()

    return [
        Piece(number, is_entry, date.fromisoformat(day) if day else None, from_json(projects, tuple[str, ...]), text)
        for number, is_entry, day, projects, text in with_index(_TABLES, job)
    ]


def forget_charts() -> None:
    """Those of roots that were deleted."""
    forget_folders(_TABLES, ["chart_files", "chart_stretches", "chart_pieces"], lambda _: False)


def _opened(path: Path, report: Callable[[Problem], object]) -> Chart:
    """One that cannot be read has no sections."""
    text = ""
    try:
        text = read_text(path) if os.path.lexists(path) else ""
        return Chart(text, path)
    except Problem as problem:
        report(problem)
        return Chart(text, path, {})


def _update(database: Database, key: tuple[bytes, str], version: str, chart: Chart) -> None:
    """Each check-in adds to the archive, and years of it take seconds to parse. So only changed stretches are."""
    from hashlib import blake2b

    stretches, places, number = dict[bytes, _Stretch](), [], 1
    for stretch in _stretches(chart):
        text = chart.text[stretch.start : stretch.end]
        digest = blake2b(f"{stretch.part} {text}".encode(), digest_size=12).digest()
        stretches[digest] = stretch
        places.append((*key, number, digest))
        number += text.count("\n")
    held = f"SELECT digest FROM chart_stretches WHERE {_OF_FILE}"
    known = {digest for (digest,) in database.execute(held, key)}
    parsed = {digest: _parsed(chart, stretches[digest]) for digest in stretches.keys() - known}
    with writing(database):
        known = {digest for (digest,) in database.execute(held, key)}  # Another process may have been here since.
        for digest in known - stretches.keys():
            database.execute(f"DELETE FROM chart_pieces WHERE {_OF_FILE} AND digest = ?", [*key, digest])
        for digest in stretches.keys() - known:
            rows = [(*key, digest, *row) for row in parsed.get(digest) or _parsed(chart, stretches[digest])]
            database.executemany("INSERT INTO chart_pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        database.execute(f"DELETE FROM chart_stretches WHERE {_OF_FILE}", key)
        database.executemany("INSERT INTO chart_stretches VALUES (?, ?, ?, ?)", places)
        # With no version, a file that cannot be read is read, and reported, again.
        is_sound = chart.sections or not os.path.lexists(chart.path)
        database.execute("INSERT OR REPLACE INTO chart_files VALUES (?, ?, ?)", [*key, version if is_sound else ""])


def _stretches(chart: Chart) -> Iterator[_Stretch]:
    """All of the text."""
    offset = 0
    for part, section in sorted(chart.sections.items(), key=lambda item: item[1].start):
        yield _Stretch(offset, section.start)
        months = groupby(_MONTH.finditer(chart.text, section.start, section.end), lambda head: head[1])
        starts = [section.start, *(next(heads).start() + 1 for _, heads in months), section.end]
        yield from (_Stretch(start, end, part) for start, end in pairwise(starts))
        offset = section.end
    yield _Stretch(offset, len(chart.text))


def _parsed(chart: Chart, stretch: _Stretch) -> list[tuple[int, bool, str | None, bytes, bytes, str]]:
    text, part = chart.text[stretch.start : stretch.end], stretch.part
    alone = Chart(text, chart.path, {part: chart.sections[part]._replace(start=0, end=len(text))} if part else {})
    rows, offset = [], 0
    for piece, placed in _pieces(text, alone.placed(part) if part else ()):
        plain, projects = split_marks(piece)
        if plain.strip():
            stamp = placed.entry.last_stamp if placed else None
            day = str(stamp.at.date()) if stamp else None
            rows.append((offset, bool(placed), day, to_exact_json(projects), fold(plain).encode(), plain))
        offset += piece.count("\n")
    return rows


def _pieces(text: str, entries: Iterable[Placed]) -> Iterator[tuple[str, Placed | None]]:
    offset = 0
    for placed in entries:
        if offset < placed.start:
            yield text[offset : placed.start], None
        yield text[placed.start : placed.end], placed
        offset = placed.end
    yield text[offset:], None
