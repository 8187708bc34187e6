"""The lines of Codex's rollouts. The format is internal, so every field is optional and the rest ignored."""

from typing import Any

import msgspec
from msgspec import Raw, Struct


class Tokens(Struct, gc=False):
    input_tokens: Any = None
    """With those read from the cache."""
    output_tokens: Any = None


class Info(Struct, gc=False):
    total_token_usage: Tokens | None = None
    last_token_usage: Tokens | None = None


class Part(Struct, gc=False):
    type: str | None = None
    text: str | None = None


class FileChange(Struct, gc=False):
    move_path: str | None = None


class Item(Struct, gc=False):
    """Something that a turn did, as newer versions record it."""

    type: str | None = None
    id: str | None = None
    status: str | None = None
    content: Raw = Raw()
    changes: dict[str, FileChange] | None = None
    command: list[str] | str | None = None
    cwd: str | None = None
    aggregated_output: Raw = Raw()
    tool: str | None = None
    result: Raw = Raw()


class Payload(Item, gc=False):
    """Of any line. The long texts stay undecoded until they are wanted."""

    item: Item | None = None
    turn_id: str | None = None
    started_at_ms: float | None = None
    session_id: str | None = None
    parent_thread_id: str | None = None
    source: Any = None
    git: Any = None
    role: str | None = None
    message: Any = None
    error: Any = None
    info: Info | None = None
    name: str | None = None
    call_id: str | None = None
    arguments: Raw = Raw()
    input: Raw = Raw()
    output: Raw = Raw()
    success: bool | None = None


class Line(Payload, gc=False):
    """Before September 2025 there was no envelope, and a line was its own payload."""

    timestamp: str | None = None
    payload: Payload | None = None


DECODER = msgspec.json.Decoder(Line)
_TEXT = msgspec.json.Decoder(str | list[Part])


def parts_of(raw: Raw) -> list[Part]:
    try:
        value = _TEXT.decode(raw)
    except ValueError:
        return []
    return [Part("text", value)] if isinstance(value, str) else value


def text_of(raw: Raw) -> str:
    return "\n".join(part.text for part in parts_of(raw) if part.text)


def json_in(text: str) -> object:
    """Arguments, and some outputs, are JSON inside a string."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return None


def command_text(command: object) -> str:
    """Without the shell that was started for it."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [word for word in command if isinstance(word, str)]
    if words[:1] in (["apply_patch"], ["applypatch"]):
        return "\n".join(words)
    return words[2] if len(words) == 3 and words[1] in ("-lc", "-c") else " ".join(words)
