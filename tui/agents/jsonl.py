"""Reading on in another program's JSON Lines file, which may be huge, torn, or rewritten since the last look."""

import codecs
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO, Generic, NamedTuple, TypeVar

import msgspec

from tui.base.files import MB
from tui.base.plain import encodable
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import tr
from tui.records.sessions.facts import Outline, Reading, Source

T = TypeVar("T")
LINE_LIMIT = 16 * MB
"""A longer line is passed over."""
_STEP = 2 * MB
_MARK = 256
_USUAL_LINE = 500
_MOST_TOKENS = 2**40
_TAIL = 64 * 1024
_EARLIEST, _LATEST = 1e9, 4e9
_UNREADABLE = (ValueError, RecursionError, msgspec.MsgspecError)


class Place(msgspec.Struct, frozen=True, array_like=True):
    offset: int = 0
    checksum: int = 0


class Cursor(msgspec.Struct):
    """An adapter's own adds what else it must remember between steps."""

    outline: Outline
    place: Place = Place()


C = TypeVar("C", bound=Cursor)


class Lines(NamedTuple, Generic[T]):
    records: list[T]
    place: Place
    size: int
    afresh: bool
    """The file no longer goes on from the given place, so these are from its start."""
    more: bool


def seconds_in(stamp: object) -> float | None:
    """Of an ISO 8601 text. None for anything else, and for a time at which no session can have run."""
    try:
        seconds = datetime.fromisoformat(stamp).timestamp()  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if _EARLIEST < seconds < _LATEST else None


def tokens_in(*counts: object) -> int:
    """Their sum. A count of another shape must not cost the reply that it came with."""
    return sum(int(count) for count in counts if isinstance(count, int | float) and 0 < count < _MOST_TOKENS)


def error_in(text: str) -> str:
    """The words of an API's error, which an agent may pass on as the whole JSON response."""
    with suppress(ValueError):
        if found := re.search(r'"message": ?("(?:[^"\\]|\\.){1,4000}")', text):
            return error_in(msgspec.json.decode(found[1], type=str))
    return text


def names_in(place: str) -> list[str]:
    try:
        return os.listdir(place)
    except (OSError, ValueError):
        return []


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
        records = _decoded_lines(data if start else data.removeprefix(codecs.BOM_UTF8), decoder)
        return Lines(records, _place(file, end), end - start, afresh, not at_end)


def resumed(
    path: str, stored: bytes, start: Callable[[], C], decoder: "msgspec.json.Decoder[T]"
) -> tuple[C, list[T], Reading]:
    """One step on from a stored cursor: it moved on, the records, and a reading for the adapter to fill."""
    cursor = start()
    with suppress(ValueError):
        cursor = msgspec.json.decode(stored, type=type(cursor)) if stored else cursor
    lines = read_lines(path, cursor.place, decoder)
    cursor = start() if lines.afresh else cursor
    cursor.place = lines.place
    return cursor, lines.records, Reading(cursor.outline, size=lines.size, more=lines.more, afresh=lines.afresh)


def count_unknown(reading: Reading, records: int = 0) -> None:
    """For `doctor`, while nothing of a source has been understood. In a new format no line may even decode."""
    if not reading.outline.last_at:
        reading.outline.unknown_lines += records or reading.size // _USUAL_LINE


def all_records(path: str, decoder: "msgspec.json.Decoder[T]") -> Iterator[T]:
    """As far as it can be read."""
    place, more = Place(), bool(path) and "\0" not in path
    with suppress(Problem):
        while more:
            records, place, _, _, more = read_lines(path, place, decoder)
            yield from records


def last_records(path: str, decoder: "msgspec.json.Decoder[T]") -> list[T]:
    """A few whole lines from its end, however long they are. None of a file that cannot be read."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                size, length = os.fstat(file.fileno()).st_size, _TAIL
                while (data := os.pread(file.fileno(), length, max(0, size - length))).count(b"\n") < 6:
                    if length >= min(size, LINE_LIMIT):
                        break
                    length *= 16
            return _decoded_lines(data.partition(b"\n")[2] if length < size else data, decoder)
    return []


def _place(file: BinaryIO, offset: int) -> Place:
    length = min(offset, _MARK)
    ends = (os.pread(file.fileno(), length, at) for at in (0, offset - length))
    return Place(offset, zlib.crc32(b"".join(ends)))


def _is_json(line: bytes) -> bool:
    with suppress(*_UNREADABLE):
        return bool(msgspec.json.decode(line, type=msgspec.Raw))
    return False


def _decoded_lines(data: bytes, decoder: "msgspec.json.Decoder[T]") -> list[T]:
    with suppress(*_UNREADABLE):
        return decoder.decode_lines(data)
    return [record for line in data.split(b"\n") if (record := decoded(line, decoder)) is not None]


def decoded(data: bytes, decoder: "msgspec.json.Decoder[T]") -> T | None:
    """One value. None if it is no JSON, or has another shape."""
    try:
        return decoder.decode(data)
    except msgspec.ValidationError:
        return None
    except _UNREADABLE:
        with suppress(*_UNREADABLE):
            return decoder.decode(_mended(data))
    return None


def _mended(line: bytes) -> bytes:
    """msgspec refuses half an emoji, and bytes that are not UTF-8, even in a field that it would skip."""
    import json

    return encodable(json.dumps(json.loads(line.decode(errors="replace")), ensure_ascii=False)).encode()
