"""The end of Claude Code's own transcript. Its format is undocumented, so what cannot be read is simply not known."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime

import msgspec

_TAIL = 1024 * 1024
_OWN_PACE = ("Agent", "Task")


class _Input(msgspec.Struct):
    run_in_background: object = False


class _Block(msgspec.Struct):
    text: str = ""
    id: str = ""
    name: str = ""
    input: _Input | None = None
    tool_use_id: str = ""


class _Message(msgspec.Struct):
    content: list[_Block]


class _Entry(msgspec.Struct, rename="camel"):
    type: str
    message: _Message
    timestamp: datetime | None = None
    is_sidechain: bool = False
    is_api_error_message: bool = False

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.message.content).strip()


def _entries(transcript: str) -> Iterator[_Entry]:
    """Newest first."""
    lines = []
    with suppress(OSError):
        if os.path.isfile(transcript):
            with open(transcript, "rb") as file:
                file.seek(max(0, os.path.getsize(transcript) - _TAIL))
                lines = file.read(_TAIL).split(b"\n")
    for line in reversed(lines):
        with suppress(ValueError, RecursionError, msgspec.MsgspecError):
            yield msgspec.json.decode(line, type=_Entry)


def last_words(transcript: str) -> str:
    """For a turn that never reached a Stop hook."""
    for entry in _entries(transcript):
        if entry.text and entry.type == "assistant" and not (entry.is_sidechain or entry.is_api_error_message):
            return entry.text
    return ""


def closing_error(transcript: str) -> str:
    """The API error that the transcript ends with, if any. `claude -p` exits without waiting for StopFailure hooks."""
    last = next(_entries(transcript), None)
    return last.text if last and last.is_api_error_message else ""


def idleness(transcript: str) -> Callable[[float], bool]:
    """Tells whether the agent certainly had no tool running in a given second, and so made no commit in it."""
    ended: dict[str, float] = {}
    calls, known_from = [], math.inf
    for entry in _entries(transcript):
        if entry.timestamp:
            known_from = entry.timestamp.timestamp()
            for block in entry.message.content:
                ended[block.tool_use_id] = known_from
                if block.name:
                    lingers = block.name in _OWN_PACE or (block.input and block.input.run_in_background)
                    calls.append((int(known_from), math.inf if lingers else ended.get(block.id, math.inf)))
    return lambda second: second > known_from and not any(start <= second <= end for start, end in calls)
