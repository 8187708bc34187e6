"""One ledger file, read in blocks so that memory does not grow with it, and from wherever the last read ended."""

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple

import msgspec

from tui.base.files import exists, read_bytes
from tui.base.problem import file_problem, naming
from tui.base.words import tr
from tui.records.ledger.append import LINE_LIMIT

_BLOCK = 128 * 1024
_MARK = 256
# Near the ends of the calendar, a change of zone overflows.
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class FileEdit(msgspec.Struct, frozen=True, gc=False):
    ts: str
    """In UTC, so that the texts sort by time: as it is written in the file, unless that has an offset."""
    file: Annotated[str, msgspec.Meta(min_length=1)]
    session: str = ""
    agent: str = ""
    tool: str = ""
    harness: str = "claude-code"

    @property
    def at(self) -> datetime:
        return datetime.fromisoformat(self.ts).astimezone()


class Extent(NamedTuple):
    """Where a block ends in its file, and the times of its earliest and latest edit in seconds."""

    end: int
    first: float
    last: float
    bad_lines: int


class Block(NamedTuple):
    edits: list[FileEdit]
    extent: Extent


class Bookmark(NamedTuple):
    """How far a file was read, with enough about it to tell that it has only grown since."""

    offset: int = 0
    inode: int = 0
    checksum: int = 0


_decoder = msgspec.json.Decoder(FileEdit)
# What jq writes for a field that a payload lacks.
_UNKNOWN = re.compile(rb'("(?:session|agent|tool|harness)": ?)null')
_UNREADABLE = (ValueError, TypeError, RecursionError, msgspec.MsgspecError)  # TypeError: a time with no zone.


class LedgerFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        if exists(path) and not os.path.isfile(path):  # Opening a named pipe would wait for a writer.
            raise file_problem(path, tr("not an ordinary file", "通常のファイルではありません"))
        with naming(path):
            self._file: BinaryIO = open(path, "rb")  # noqa: SIM115
            self._inode = os.fstat(self._file.fileno()).st_ino
            if self._file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                self._file.close()
                self._file = io.BytesIO(_as_utf8(read_bytes(path)))

    def __enter__(self) -> "LedgerFile":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def bookmark(self, offset: int) -> Bookmark:
        with naming(self.path):
            self._file.seek(0)
            head = self._file.read(min(offset, _MARK))
            self._file.seek(max(0, offset - _MARK))
            return Bookmark(offset, self._inode, zlib.crc32(head + self._file.read(min(offset, _MARK))))

    def continues(self, bookmark: Bookmark) -> bool:
        return bookmark.offset == 0 or self.bookmark(bookmark.offset) == bookmark

    def ending(self) -> bytes:
        with naming(self.path):
            self._file.seek(max(0, self._file.seek(0, os.SEEK_END) - 8192))
            return self._file.read()

    def blocks(self, offset: int = 0, end: int = sys.maxsize) -> Iterator[Block]:
        """Up to `end` or the end of the file, but for a last line that is still being written."""
        while offset < end and (block := self._block_at(offset, min(_BLOCK, end - offset))):
            yield block
            offset = block.extent.end

    def _block_at(self, offset: int, size: int) -> Block | None:
        with naming(self.path):
            self._file.seek(offset)
            data = self._file.read(size)
            if whole := data.rfind(b"\n") + 1:
                return _parse(data[:whole], offset + whole)
            data += self._file.readline(LINE_LIMIT + 1 - len(data))
            if len(data.removesuffix(b"\n")) <= LINE_LIMIT:
                block = _parse(data, offset + len(data))
                return block if block.edits or data.endswith(b"\n") else None
            while data and not data.endswith(b"\n"):
                data = self._file.readline(LINE_LIMIT)
            # Also when it is unfinished: it cannot become good, and would be read again at every look.
            return _checked([], 1, self._file.tell())


def _as_utf8(raw: bytes) -> bytes:
    """A file that an editor saved as UTF-16, and to which hooks may have appended UTF-8 since."""
    saved, start, appended = raw.partition(b'{"ts"')
    text = saved[: len(saved) // 2 * 2].decode("utf-16", "replace")
    return text.encode() + b"\n" + start + appended


def _parse(data: bytes, end: int) -> Block:
    with suppress(*_UNREADABLE):
        return _checked(_decoder.decode_lines(data), 0, end)
    edits = []
    lines = [line for line in data.removeprefix(codecs.BOM_UTF8).split(b"\n") if line.strip()]
    for line in lines:
        try:
            edit = _decoder.decode(_UNKNOWN.sub(rb'\1""', line) if b"null" in line else line)
            if _EARLIEST <= datetime.fromisoformat(edit.ts) < _LATEST:
                edits.append(edit)
        except _UNREADABLE:
            continue
    return _checked(edits, len(lines) - len(edits), end)


def _in_utc(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _checked(edits: list[FileEdit], bad_lines: int, end: int) -> Block:
    stamps = [edit.ts for edit in edits]
    # Sorting what is nearly in order is quicker than `min` and `max`.
    moments = sorted(map(datetime.fromisoformat, stamps)) or [_EARLIEST]
    if not _EARLIEST <= moments[0] <= moments[-1] < _LATEST:
        raise ValueError
    if "".join(stamps).count("Z") != len(stamps):
        edits = [
            edit if edit.ts.endswith("Z") else msgspec.structs.replace(edit, ts=_in_utc(edit.ts)) for edit in edits
        ]
    return Block(edits, Extent(end, moments[0].timestamp(), moments[-1].timestamp(), bad_lines))
