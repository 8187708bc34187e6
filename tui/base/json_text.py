"""JSON that may hold a file name which is not UTF-8.

Python keeps each undecodable byte of a name as half a surrogate pair. msgspec refuses those both ways, so the rare
value that has one takes the slower `json`.
"""

from typing import TypeVar

import msgspec

from tui.base.plain import encodable

T = TypeVar("T")


def to_json(value: object) -> bytes:
    """For other programs, many of which refuse half a pair: it becomes U+FFFD. A Path is written as text."""
    try:
        return msgspec.json.encode(value, enc_hook=str)
    except UnicodeEncodeError:
        return encodable(_with_halves(value)).encode()


def to_exact_json(value: object) -> bytes:
    """For our own files: `from_json` gives the same names back."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return _with_halves(value).encode(errors="backslashreplace")


def from_json(data: bytes, kind: type[T]) -> T:
    """Raises ValueError or RecursionError for what is not JSON of that kind."""
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError:
        if b"\\ud" not in data:
            raise
    import json

    return msgspec.convert(json.loads(data), kind, str_keys=True)


def _with_halves(value: object) -> str:
    import json

    plain = msgspec.to_builtins(value, enc_hook=str, str_keys=True)
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":"))
