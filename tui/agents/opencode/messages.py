"""The JSON in the `data` of OpenCode's messages and their parts: the fields that we know."""

from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from tui.base.json_text import from_json

T = TypeVar("T")
INTERRUPTED = "MessageAbortedError"
GOES_ON = ("tool-calls", "unknown")
"""Reasons for the end of a step that are not the end of the turn."""


class Times(Struct, frozen=True, gc=False):
    """In milliseconds."""

    created: float = 0
    completed: float = 0
    start: float = 0
    end: float = 0


class Cache(Struct, frozen=True, gc=False):
    read: object = 0
    write: object = 0


class Tokens(Struct, frozen=True, gc=False):
    input: object = 0
    """Without the cached."""
    output: object = 0
    """Without the reasoning."""
    reasoning: object = 0
    cache: Cache = Cache()


class Message(Struct, gc=False):
    role: str
    time: Times = Times()
    tokens: Tokens = Tokens()
    finish: str | None = None
    error: object = None
    mode: str | None = None


class Call(Struct, frozen=True, gc=False):
    status: str = ""
    input: object = None
    metadata: object = None
    error: object = None
    output: object = None
    time: Times = Times()


class Part(Struct, gc=False):
    type: str
    text: str = ""
    synthetic: bool | None = None
    """Added by OpenCode, such as the text of a file that the prompt names."""
    tool: str = ""
    state: Call = Call()
    files: list[str] = []
    filename: str | None = None
    source: object = None


def decoded(data: object, kind: type[T]) -> T | None:
    with suppress(ValueError, RecursionError):
        return from_json(data, kind) if isinstance(data, bytes) else None
    return None
