"""Reading on in another program's JSON Lines file, which may be huge, torn, or rewritten since the last look."""

import codecs
import os
import zlib
from contextlib import suppress
from typing import BinaryIO, Generic, NamedTuple, TypeVar

import msgspec

from tui.base.files import MB
from tui.base.plain import encodable
from tui.base.problem import file_problem, naming
from tui.base.words import tr
from tui.records.sessions.facts import Source

T = TypeVar("T")
LINE_LIMIT = 16 * MB
"""A longer line is passed over."""
_STEP = 2 * MB
_MARK = 256
_UNREADABLE = (ValueError, RecursionError, msgspec.MsgspecError)


class Place(msgspec.Struct, frozen=True, array_like=True):
    offset: int = 0
    checksum: int = 0


class Lines(NamedTuple, Generic[T]):
    records: list[T]
    place: Place
    size: int
    afresh: bool
    """The file no longer goes on from the given place, so these are from its start."""
    more: bool


def file_source(path: str, session: str = "") -> Source | None:
    """None if it has gone."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    return Source(path, f"{info.st_size} {info.st_mtime_ns}", info.st_mtime, info.st_size, session)


def read_lines(path: str, place: Place, decoder: "msgspec.json.Decoder[T]") -> Lines[T]:
    """One step. A line that does not decode is left out, and an unfinished last line is left for later."""
    if not os.path.isfile(path) and os.path.exists(path):  # Opening a named pipe would wait for a writer.
        raise file_problem(path, tr("not an ordinary file", "通常のファイルではありません"))
    with naming(path), open(path, "rb") as file:
        afresh = place.offset > 0 and _place(file, place.offset) != place
        start, size = 0 if afresh else place.offset, os.fstat(file.fileno()).st_size
        file.seek(start)
        data = file.read(min(_STEP, max(size - start, 0)))
        rest = b"" if data.endswith(b"\n") else file.readline(LINE_LIMIT)
        at_end = file.tell() >= size
        if rest.endswith(b"\n") or not (rest or data) or data.endswith(b"\n"):
            data, end = data + rest, file.tell()
        else:
            whole = data.rfind(b"\n") + 1
            if len(rest) == LINE_LIMIT:  # What is left of it will not decode either.
                data, end = data[:whole], file.tell()
            elif _is_json(data[whole:] + rest):
                data, end = data + rest, file.tell()
            else:
                data, end = data[:whole], start + whole
        records = _decoded(data if start else data.removeprefix(codecs.BOM_UTF8), decoder)
        return Lines(records, _place(file, end), end - start, afresh, not at_end)


def _place(file: BinaryIO, offset: int) -> Place:
    length = min(offset, _MARK)
    ends = (os.pread(file.fileno(), length, at) for at in (0, offset - length))
    return Place(offset, zlib.crc32(b"".join(ends)))


def _is_json(line: bytes) -> bool:
    with suppress(*_UNREADABLE):
        return bool(msgspec.json.decode(line, type=msgspec.Raw))
    return False


def _decoded(data: bytes, decoder: "msgspec.json.Decoder[T]") -> list[T]:
    with suppress(*_UNREADABLE):
        return decoder.decode_lines(data)
    records = []
    for line in data.split(b"\n"):
        try:
            records.append(decoder.decode(line))
        except msgspec.ValidationError:
            continue
        except _UNREADABLE:
            with suppress(*_UNREADABLE):
                records.append(decoder.decode(_mended(line)))
    return records


def _mended(line: bytes) -> bytes:
    """msgspec refuses half an emoji, and bytes that are not UTF-8, even in a field that it would skip."""
    import json

    return encodable(json.dumps(json.loads(line.decode(errors="replace")), ensure_ascii=False)).encode()
