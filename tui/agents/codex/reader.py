"""A rollout of any version of Codex, turned into facts."""

import re
import zlib
from typing import Literal

import msgspec

from tui.agents.adapter import Sign, Status
from tui.agents.codex.calls import Calls
from tui.agents.codex.rollout import DECODER, Item, Line, Payload, parts_of, text_of
from tui.agents.jsonl import Cursor, count_unknown, error_in, last_records, resumed, seconds_in, tokens_in
from tui.agents.payload import field, text
from tui.agents.signs import sign_of
from tui.records.sessions.facts import Outline, Reading, Source, Usage
from tui.records.sessions.session import Ending, Turn
from tui.records.sessions.text import captured_line, names_chart

_FROM_AN_EDITOR, _REQUEST = "# Context from my IDE setup:", "## My request for Codex:"
_CWD = re.compile(r"<cwd>([^<\n]+)</cwd>|Current working directory: ([^\n]+)")


class _Cursor(Cursor):
    calls: Calls = msgspec.field(default_factory=Calls)
    has_header: bool = False
    is_bare: bool = False
    started: float = 0
    cwd: str = ""
    turn: str = ""
    """Its id, which a copy in a fork shares. A version without turns marks neither their start nor their end."""
    said: int = 0
    tokens: int = 0


def read_on(source: Source, stored: bytes, thread: str) -> Reading:
    if source.path.endswith(".zst"):
        return Reading(Outline(unknown_lines=source.size), size=source.size)
    cursor, lines, reading = resumed(source.path, stored, lambda: _Cursor(Outline(thread)), DECODER)
    reader = _Reader(cursor, reading)
    for line in lines:
        reader.take(line, seconds_in(line.timestamp) or cursor.outline.last_at or cursor.started or source.changed)
    count_unknown(reading, len(lines))
    cursor.calls.put_aside()
    reading.cursor = msgspec.json.encode(cursor)
    return reading


def last_sign(path: str, status: Status) -> Sign:
    """While it asks about one command, others of the same call may end: only the call's own output counts."""
    cursor = _Cursor(Outline(), has_header=True, turn="begun earlier")
    reader = _Reader(cursor, Reading(cursor.outline))
    for line in last_records(path, DECODER):
        reader.take(line, seconds_in(line.timestamp) or 0)
    sign = sign_of(cursor.outline)
    return sign._replace(at=reader.answered) if status.state == "waiting" and sign.state == "working" else sign


class _Reader:
    def __init__(self, cursor: _Cursor, reading: Reading) -> None:
        self.answered = 0.0
        self._cursor = cursor
        self._reading = reading
        self._outline = cursor.outline

    def take(self, line: Line, at: float) -> None:
        cursor, payload = self._cursor, line.payload or line
        if line.type == "event_msg":
            self._event(payload, at)
        elif line.type == "turn_context":
            cursor.cwd = payload.cwd or cursor.cwd
        elif line.type == "session_meta" or not (line.type or cursor.has_header):
            if payload.id and not cursor.has_header:  # A fork goes on with its parent's.
                self._header(payload, at, is_bare=not line.type)
        elif payload.type in ("function_call", "custom_tool_call"):
            cursor.calls.made(payload, at, cursor.cwd, self._reading)
            self._active(at, "open")
        elif payload.type in ("function_call_output", "custom_tool_call_output"):
            cursor.calls.answered(payload, at, self._reading)
            self._active(at, self._outline.ending, self._outline.error)
            self.answered = at
        elif payload.type == "message" and cursor.is_bare:
            self._bare_message(payload.role, text_of(payload.content), at)

    def _header(self, meta: Payload, at: float, *, is_bare: bool) -> None:
        cursor, outline, own = self._cursor, self._outline, meta.id or ""
        cursor.has_header, cursor.is_bare, cursor.started = True, is_bare, at
        outline.cwd = cursor.cwd = meta.cwd or ""
        outline.branch = text(meta.git, "branch")
        parent = meta.parent_thread_id or text(meta.source, "subagent", "thread_spawn", "parent_thread_id")
        root = meta.session_id if parent and meta.session_id not in (None, own) else parent
        is_subagent = parent or field(meta.source, "subagent") or field(meta.source, "internal")
        outline.session, outline.subagent = root or own, own if is_subagent else ""

    def _event(self, event: Payload, at: float) -> None:
        cursor, kind = self._cursor, event.type
        if kind == "token_count":
            self._count(event, at)
        elif kind == "item_completed" and event.item:
            self._item(event.item, (event.started_at_ms or 0) / 1000, at)
        elif kind == "user_message":
            self._said("prompt", text(event.message) or "[Image]", at)
        elif kind == "agent_message":
            self._said("reply", text(event.message), at)
        elif kind == "patch_apply_end" and event.success:
            cursor.calls.changed(event.call_id or "", event, at, cursor.cwd, self._reading)
        elif kind == "task_started":
            cursor.turn, cursor.said = event.turn_id or f"{self._outline.session} {at}", 0
            self._active(at, "open")
        elif kind == "task_complete" and event.error:
            error = error_in(text(event.error, "message") or text(event.error)) or "?"
            self._said("error", error, at)
            self._active(at, "failed", captured_line(error))
        elif kind in ("task_complete", "turn_aborted"):
            self._active(at, "finished" if kind == "task_complete" else "cut")

    def _item(self, item: Item, started: float, at: float) -> None:
        cursor = self._cursor
        if item.type == "UserMessage":
            has_image = any("image" in (part.type or "") for part in parts_of(item.content))
            self._said("prompt", text_of(item.content) or "[Image]" * has_image, at)
        elif item.type == "AgentMessage":
            self._said("reply", text_of(item.content), at)
        elif item.type == "FileChange" and item.status == "completed":
            cursor.calls.changed(item.id or "", item, at, cursor.cwd, self._reading)
        elif item.type == "CommandExecution" and item.status != "declined":
            cursor.calls.ran(item, started if cursor.started <= started <= at else at, at, cursor.cwd, self._reading)

    def _bare_message(self, role: str | None, words: str, at: float) -> None:
        if role == "assistant":
            self._said("reply", words, at)
        elif role == "user" and words.startswith("<environment_context>"):
            self._cursor.cwd = named[1] or named[2] if (named := _CWD.search(words)) else self._cursor.cwd
            self._outline.cwd = self._outline.cwd or self._cursor.cwd
        elif role == "user" and not words.startswith("<user_instructions>"):
            self._said("prompt", words, at)

    def _said(self, role: Literal["prompt", "reply", "error"], words: str, at: float) -> None:
        cursor, outline = self._cursor, self._outline
        if role == "prompt" and words.startswith(_FROM_AN_EDITOR):
            outline.saw_chart |= names_chart(words)  # The editor adds the text that is selected.
            words = words.partition(_REQUEST)[2] or words
        if words := words.strip():
            cursor.said += 1
            key = f"{cursor.turn or outline.session} {cursor.said} {zlib.crc32(words.encode())}"
            self._reading.turns += [] if outline.subagent else [Turn(key, at, role, words)]
            self._active(at, "finished" if role == "reply" and not cursor.turn else "open")

    def _active(self, at: float, ending: Ending, error: str = "") -> None:
        outline = self._outline
        outline.last_at, outline.ending, outline.error = max(outline.last_at, at), ending, error
        outline.question = outline.question if ending == "open" else None

    def _count(self, event: Payload, at: float) -> None:
        """The same counts come again with each change in the rate limits."""
        cursor, info = self._cursor, event.info
        if info and (total := info.total_token_usage) and (last := info.last_token_usage):
            tokens = tokens_in(total.input_tokens, total.output_tokens)
            if tokens != cursor.tokens:
                key, cursor.tokens = f"{cursor.turn or self._outline.session} {tokens}", tokens
                self._reading.usage.append(Usage(key, at, tokens_in(last.input_tokens), tokens_in(last.output_tokens)))
