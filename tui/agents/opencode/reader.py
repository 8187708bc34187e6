"""One session of OpenCode's database, turned into facts.

Rows change in place while a step runs, so the last step is always read again. Its facts keep their keys.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from tui.agents.jsonl import count_unknown, tokens_in
from tui.agents.opencode.database import opened
from tui.agents.opencode.edits import files_of
from tui.agents.opencode.messages import GOES_ON, INTERRUPTED, Message, Part, decoded
from tui.agents.payload import text
from tui.agents.shell_command import Command
from tui.agents.shell_facts import shell_of, with_commits
from tui.base.files import MB
from tui.base.plain import encodable
from tui.records.sessions.facts import Edit, Outline, Reading, Source, Usage
from tui.records.sessions.session import Ending, Turn
from tui.records.sessions.text import captured_line, names_chart

_STEP = 2 * MB
_UNNAMED = re.compile(r"(New|Child) session - \d{4}-\d\d-\d\dT\S+")
_SUBJECTS = ("filePath", "path", "command", "pattern", "include")
_REFUSED = ("The user rejected permission to use this specific tool call.", "The user dismissed this question")


class _Cursor(msgspec.Struct):
    outline: Outline
    created: int = 0
    message: str = ""
    """With its time, the last that will not change again."""


def read_on(source: Source, stored: bytes) -> Reading:
    fresh = cursor = _Cursor(Outline(source.session, "" if source.part == source.session else source.part))
    with suppress(ValueError):
        cursor = msgspec.json.decode(stored, type=_Cursor)
    with opened(source.path) as database:
        # An undo deletes messages.
        is_undone = cursor.message and not _first(database, "SELECT 1 FROM message WHERE id = ?", cursor.message)
        cursor = fresh if is_undone else cursor
        reading = Reading(cursor.outline, afresh=bool(is_undone))
        if about := _first(database, "SELECT directory, title, time_created FROM session WHERE id = ?", source.part):
            folder, title, created = about
            cursor.outline.cwd = str(folder)
            cursor.outline.title = "" if _UNNAMED.fullmatch(str(title)) else captured_line(str(title))
            _read_messages(database, source, cursor, _Reader(reading, _seconds(created)))
    reading.cursor = msgspec.json.encode(cursor)
    return reading


def _read_messages(database: sqlite3.Connection, source: Source, cursor: _Cursor, reader: "_Reader") -> None:
    reading, before, start = reader.reading, (cursor.created, cursor.message), cursor.message
    for created, key, message in _messages(database, source.part, before):
        if message and message.role == "assistant":
            cursor.created, cursor.message = before
            if reading.size > _STEP and cursor.message != start:
                reading.more = True
                return
        parts, size = _parts(database, key)
        reading.size += size
        if message and message.role in ("user", "assistant"):
            reader.take(key, _seconds(created) or source.changed, message, parts)
        else:
            count_unknown(reading, 1)
        before = created, key


def subagents_work(path: str, session: str) -> tuple[float | None, tuple[str, ...], bool]:
    """When it started, what names the logs that it saved, and whether it read the chart."""
    with opened(path) as database:
        messages = list(_messages(database, session, (0, "")))
        parts = [part for _, key, _ in messages for part in _parts(database, key)[0]]
    saving = (part for part in parts if "save_log" in part.tool or "logs save" in text(part.state.input, "command"))
    written = (*(text(part.state.output) for part in saving), *(file for part in parts for file in _files(part)))
    return _seconds(messages[0][0]) if messages else None, written, any(map(_names_chart, parts))


def _first(database: sqlite3.Connection, query: str, key: str) -> tuple[object, ...] | None:
    return database.execute(query, [key]).fetchone()  # type: ignore[no-any-return]


def _messages(
    database: sqlite3.Connection, session: str, after: tuple[int, str]
) -> Iterator[tuple[int, str, Message | None]]:
    query = """SELECT time_created, id, CAST(data AS BLOB) FROM message WHERE session_id = ?
        AND (time_created, id) > (?, ?) AND typeof(time_created) = 'integer' ORDER BY time_created, id"""
    for created, key, data in database.execute(query, (session, *after)):
        yield created, str(key), decoded(data, Message)


def _parts(database: sqlite3.Connection, message: str) -> tuple[list[Part], int]:
    """And their size in bytes."""
    query = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
    rows = [data for (data,) in database.execute(query, [message]) if data]
    return [part for data in rows if (part := decoded(data, Part))], sum(map(len, rows))


def _seconds(milliseconds: object) -> float:
    return milliseconds / 1000 if isinstance(milliseconds, int | float) and 1e12 < milliseconds < 4e12 else 0


def _files(part: Part) -> list[str]:
    return list(map(encodable, files_of(part.tool, part.state.metadata))) if part.state.status == "completed" else []


def _names_chart(part: Part) -> bool:
    if part.type == "file":
        return names_chart(f"{part.filename} {text(part.source, 'path')}")
    if part.type != "tool" or not isinstance(given := part.state.input, dict):
        return False
    return names_chart(" ".join([str(given[key]) for key in _SUBJECTS if key in given] or _files(part)))


class _Reader:
    def __init__(self, reading: Reading, created: float) -> None:
        self.reading = reading
        self._outline = reading.outline
        self._created = created

    def take(self, key: str, at: float, message: Message, parts: list[Part]) -> None:
        self._outline.saw_chart = self._outline.saw_chart or any(map(_names_chart, parts))
        if at < self._created:  # A fork starts with a copy of its parent, under new ids.
            return
        said = "\n".join(part.text for part in parts if part.type == "text" and not part.synthetic).strip()
        if message.role == "assistant":
            self._step(key, at, message, parts, said)
        elif said or any(part.type in ("file", "subtask") for part in parts):
            self._turn(
                Turn(key, at, "prompt", said or " ".join(f"[{x.filename or x.type}]" for x in parts if not x.text))
            )
            self._active(at, "open")

    def _turn(self, turn: Turn) -> None:
        if not self._outline.subagent:
            self.reading.turns.append(turn)

    def _active(self, at: float, ending: Ending, error: str = "") -> None:
        outline = self._outline
        outline.last_at, outline.ending, outline.error = (
            max(outline.last_at, at),
            ending,
            error and captured_line(error),
        )

    def _step(self, key: str, at: float, message: Message, parts: list[Part], said: str) -> None:
        calls, tokens = [part for part in parts if part.type == "tool"], message.tokens
        moments = (message.time.completed, *(max(call.state.time.start, call.state.time.end) for call in calls))
        until = max(at, 0, *map(_seconds, moments))
        counts = (
            tokens_in(tokens.input, tokens.cache.read, tokens.cache.write),
            tokens_in(tokens.output, tokens.reasoning),
        )
        if any(counts):
            self.reading.usage.append(Usage(key, until, *counts))
        # A command that the user typed after `!` is stored as a step with no model in it.
        is_the_users = calls and not any(part.type == "step-start" for part in parts) and calls[0].tool == "bash"
        if is_the_users or (message.mode == "compaction" and not message.error):
            return
        self._calls(key, at, until, calls, parts)
        if said:
            self._turn(Turn(key, at, "reply", said))
        if (error := text(message.error, "name")) not in ("", INTERRUPTED):
            words = text(message.error, "data", "message") or error
            self._turn(Turn(f"{key} error", until, "error", words))
            self._active(until, "failed", words)
        elif error or any(text(call.state.error) in _REFUSED for call in calls):
            self._active(until, "cut")
        else:
            self._active(until, "open" if calls or message.finish in (None, *GOES_ON) else "finished")

    def _calls(self, key: str, at: float, until: float, calls: list[Part], parts: list[Part]) -> None:
        reading, who, commands = self.reading, self._outline.subagent or "main", []
        by_tools = set[str]()
        for number, call in enumerate(calls):
            state, files = call.state, _files(call)
            by_tools.update(files)
            start, end = _seconds(state.time.start) or at, _seconds(state.time.end)
            reading.edits += (Edit(f"{key} {number}", end or start, file, call.tool, who) for file in files)
            if call.tool == "bash" and state.status != "pending" and "permission" not in text(state.error):
                command, folder = text(state.input, "command"), encodable(text(state.input, "workdir"))
                cwd = os.path.normpath(os.path.join(self._outline.cwd, folder))
                reading.shells += with_commits(
                    shell_of(f"{key} {number}", start, end or None, cwd, command), text(state.output)
                )
                commands.append((start, command))
        changed = [encodable(file) for part in parts if part.type == "patch" for file in part.files]
        if commands and (changed := [file for file in changed if file not in by_tools]):
            whole = Command("\n".join(command for _, command in commands))
            named = whole.written(changed)
            for file in named if whole.moves_tree else changed:
                reading.edits.append(Edit(key, until, file, "bash", who, None if file in named else at))
