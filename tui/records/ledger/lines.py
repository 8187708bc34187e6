"""One ledger file, read in blocks so that memory does not grow with it, and from wherever the last read ended."""

import codecs
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from tui.base.files import read_text
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import tr
from tui.records.ledger.append import LINE_LIMIT

_BLOCK = 128 * 1024
_MARK = 256
_FIRST_YEAR, _END_YEAR = "1970", "9000"  # Near the ends of the calendar, a change of zone overflows.


class Edit(msgspec.Struct, frozen=True, gc=False):
    ts: str
    """As it is written in the file."""
    file: str
    session: str = ""
    agent: str = ""
    tool: str = ""

    @property
    def at(self) -> datetime:
        return datetime.fromisoformat(self.ts).astimezone()


class Block(NamedTuple):
    edits: list[Edit]
    moments: dict[str, datetime]
    """Each distinct `ts` of the edits, parsed."""
    bad_lines: int
    end: int


class Bookmark(NamedTuple):
    """How far a file was read, with enough about it to tell that it has only grown since."""

    offset: int = 0
    inode: int = 0
    checksum: int = 0


_decoder = msgspec.json.Decoder(Edit)
_UNREADABLE = (ValueError, RecursionError, msgspec.MsgspecError)


class LedgerFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not os.path.isfile(path):  # Opening a named pipe would wait for a writer.
            raise file_problem(path, tr("not an ordinary file", "通常のファイルではありません"))
        with naming(path):
            self._file: BinaryIO = open(path, "rb")  # noqa: SIM115
            self._inode = os.fstat(self._file.fileno()).st_ino
            if self._file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                with suppress(Problem):  # A hook has appended UTF-8 since: those lines are still good.
                    text = read_text(path)
                    self._file.close()
                    self._file = io.BytesIO(text.encode())

    def __enter__(self) -> "LedgerFile":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def bookmark(self, offset: int) -> Bookmark:
        with naming(self._path):
            self._file.seek(0)
            head = self._file.read(min(offset, _MARK))
            self._file.seek(max(0, offset - _MARK))
            return Bookmark(offset, self._inode, zlib.crc32(head + self._file.read(min(offset, _MARK))))

    def continues(self, bookmark: Bookmark) -> bool:
        return bookmark.offset == 0 or self.bookmark(bookmark.offset) == bookmark

    def ending(self) -> bytes:
        with naming(self._path):
            self._file.seek(max(0, self._file.seek(0, os.SEEK_END) - 8192))
            return self._file.read()

    def blocks(self, offset: int = 0) -> Iterator[Block]:
        """Up to the end of the file, but for a last line that is still being written."""
        while block := self.block_at(offset):
            yield block
            offset = block.end

    def block_at(self, offset: int) -> Block | None:
        with naming(self._path):
            self._file.seek(offset)
            data = self._file.read(_BLOCK)
            if whole := data.rfind(b"\n") + 1:
                return _parse(data[:whole], offset + whole)
            data += self._file.readline(LINE_LIMIT + 1 - len(data))
            if len(data.removesuffix(b"\n")) <= LINE_LIMIT:
                block = _parse(data, offset + len(data))
                return block if block.edits or data.endswith(b"\n") else None
            while data and not data.endswith(b"\n"):
                data = self._file.readline(LINE_LIMIT)
            return Block([], {}, 1, self._file.tell()) if data else None


def _parse(data: bytes, end: int) -> Block:
    with suppress(*_UNREADABLE):
        edits = _decoder.decode_lines(data)
        stamps = set(map(attrgetter("ts"), edits))
        moments = dict(zip(stamps, map(datetime.fromisoformat, stamps), strict=True))
        complete = all(map(attrgetter("tzinfo"), moments.values())) and all(map(attrgetter("file"), edits))
        if complete and _FIRST_YEAR <= min(stamps) <= max(stamps) < _END_YEAR:
            return Block(edits, moments, 0, end)
    edits, moments = [], {}
    lines = [line for line in data.removeprefix(codecs.BOM_UTF8).split(b"\n") if line.strip()]
    for line in lines:
        try:
            edit = _decoder.decode(line)
            moment = datetime.fromisoformat(edit.ts)
        except _UNREADABLE:
            continue
        if moment.tzinfo and edit.file and _FIRST_YEAR <= edit.ts < _END_YEAR:
            edits.append(edit)
            moments[edit.ts] = moment
    return Block(edits, moments, len(lines) - len(edits), end)
