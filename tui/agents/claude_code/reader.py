"""A transcript of any version of Claude Code, turned into facts."""

import os
import re
from functools import lru_cache

import msgspec

from tui.agents.claude_code.calls import Calls
from tui.agents.claude_code.transcript import DECODER, Block, Message, Record
from tui.agents.jsonl import Cursor, count_unknown, resumed
from tui.base.plain import encodable
from tui.records.sessions.facts import Outline, Reading, Source, Usage
from tui.records.sessions.session import Ending, Turn
from tui.records.sessions.text import captured_line, names_chart

_INTERRUPT = "[Request interrupted by user"
_NOTICE = "<task-notification>"
_ECHOES = ("<command-name>", "<local-command-", "<bash-")
_ADDED = ("<ide_opened_file>", "<ide_selection>", "<system-reminder>")
_COMMAND_PART = re.compile(r"(?s)<command-(name|args)>(.*?)</command-\1>")
_LAST_WITH_SUMMARIES = [2, 1, 114]


class _Cursor(Cursor):
    calls: Calls = msgspec.field(default_factory=Calls)
    is_renamed: bool = False
    has_prompt: bool = False
    has_own_reply: bool = False


def read_on(source: Source, stored: bytes) -> Reading:
    cursor, records, reading = resumed(source.path, stored, lambda: _start(source), DECODER)
    reader = _Reader(cursor, reading, source.changed)
    for record in records:
        reader.take(record)
    if not reader.understood:
        count_unknown(reading, len(records))
    question = cursor.calls.put_aside()
    cursor.outline.question = question and msgspec.structs.replace(question, text=captured_line(question.text))
    reader.reading.usage, reader.reading.cursor = list(reader.usage.values()), msgspec.json.encode(cursor)
    return reader.reading


def _start(source: Source) -> _Cursor:
    name = encodable(os.path.basename(source.path).removesuffix(".jsonl"))
    return _Cursor(Outline(source.session, name.removeprefix("agent-") if name.startswith("agent-") else ""))


class _Reader:
    def __init__(self, cursor: _Cursor, reading: Reading, changed: float) -> None:
        self._changed = changed
        self.reading = reading
        self.usage: dict[str, Usage] = {}
        self.understood = False
        self._cursor = cursor
        self._outline = cursor.outline
        self._calls = cursor.calls

    def take(self, record: Record) -> None:
        kind, outline = record.type, self._outline
        if kind == "assistant" or kind == "user":
            if isinstance(record.message, Message):
                self._message(record, record.message, record.at or outline.last_at or self._changed)
        elif kind == "call-started":
            self._calls.started(record)
        elif kind == "system":
            self._mark(record, record.at or outline.last_at)
            if record.subtype == "turn_duration" and outline.ending == "open":
                outline.ending = "finished"
        elif kind == "custom-title" and record.custom_title:
            outline.title, self._cursor.is_renamed = captured_line(record.custom_title), True
        elif kind == "ai-title" and record.ai_title and not self._cursor.is_renamed:
            outline.title = captured_line(record.ai_title)
        elif kind == "summary" and record.leaf_uuid and isinstance(record.summary, str):
            self.understood = True
            self.reading.titles.append((record.leaf_uuid, record.summary))
        elif kind == "queue-operation" and self._calls.background:
            self._calls.notified(bytes(record.content), record.at or outline.last_at, self.reading)
        elif kind == "cost-state":  # Written on exit.
            self._calls.exited(outline.last_at, self.reading)
            outline.ending = "cut" if outline.ending == "open" else outline.ending

    def _mark(self, record: Record, at: float) -> None:
        if record.uuid and not self._outline.subagent and _has_summaries(record.version):
            self.reading.marks.append((record.uuid, at))

    def _message(self, record: Record, message: Message, at: float) -> None:
        outline, self.understood = self._outline, True
        outline.cwd = outline.cwd or record.cwd or ""
        outline.session = outline.session or record.session_id or ""
        subagent = outline.subagent or ((record.agent_id or "subagent") if record.is_sidechain else "")
        if record.git_branch and not subagent:
            outline.branch = "" if record.git_branch == "HEAD" else record.git_branch
        self._mark(record, at)
        if record.type == "user":
            self._from_user(record, at, subagent)
        elif not outline.subagent or self._cursor.has_prompt:  # Else a warm-up.
            self._from_model(record, message, at, subagent)

    def _active(self, at: float, subagent: str, ending: Ending, error: str = "") -> None:
        outline = self._outline
        outline.last_at = max(outline.last_at, at)
        if not subagent:
            outline.ending, outline.error = ending, error

    def _from_user(self, record: Record, at: float, subagent: str) -> None:
        blocks = record.blocks
        if results := [block for block in blocks if block.tool_use_id]:
            for block in results:
                self._calls.answered(block, record, at, self.reading)
            return self._active(at, subagent, "open")
        text = _typed(blocks)
        if record.is_meta or record.is_compact_summary or not text:
            return None
        if self._outline.subagent and text == "Warmup":
            return None
        if text.startswith(_INTERRUPT):
            self._calls.open.clear()
            return self._active(at, subagent, "cut")
        if ("@" in text or text.startswith("<bash-")) and names_chart(text):
            self._outline.saw_chart = True
        if record.prompt_source == "system" or (not record.prompt_source and text.startswith(_NOTICE)):
            self._calls.notified(text.encode(), at, self.reading)
        elif not record.prompt_source and text.startswith(_ECHOES):
            return None
        else:
            self._cursor.has_prompt = True
            if not subagent:
                self.reading.turns.append(Turn(self._key(record, at), at, "prompt", _as_typed(text)))
                self._calls.open = {key: call for key, call in self._calls.open.items() if call.has_started}
        return self._active(at, subagent, "open")

    def _key(self, record: Record, at: float) -> str:
        return record.uuid or f"{self._outline.session} {record.type} {at} {len(self.reading.turns)}"

    def _from_model(self, record: Record, message: Message, at: float, subagent: str) -> None:
        blocks = record.blocks
        text = "\n".join(block.text for block in blocks if block.text).strip()
        if record.is_api_error_message:
            if not subagent:
                self.reading.turns.append(Turn(self._key(record, at), at, "error", text))
            return self._active(at, subagent, "failed", captured_line(text) or "?")
        if message.model == "<synthetic>":
            return None
        calls = [block for block in blocks if block.name]
        for block in calls:
            self._calls.made(block, at, record.cwd or self._outline.cwd, subagent or "main", self.reading)
        if not self._cursor.has_own_reply and record.request_session_id not in (None, self._outline.session):
            # A fork begins with a copy of its parent, in which only the replies say whose they are.
            self._calls.open.clear()
            return self.reading.turns.clear()
        self._cursor.has_own_reply = True
        self._count(message, at)
        if text and not subagent:
            self.reading.turns.append(Turn(self._key(record, at), at, "reply", text))
        goes_on = calls or not text or message.stop_reason == "tool_use"
        return self._active(at, subagent, "open" if goes_on else "finished")

    def _count(self, message: Message, at: float) -> None:
        """Each block of a reply is a record of its own, with the reply's usage so far."""
        if message.usage and (key := message.id):
            old, counts = self.usage.get(key), message.usage.counts
            if not old or counts[1] > old.output:
                self.usage[key] = Usage(key, old.at if old else at, *counts)


def _typed(blocks: list[Block]) -> str:
    text = "\n".join(block.text for block in blocks if block.text and not block.text.startswith(_ADDED)).strip()
    return text or ("[Image]" if any(block.type == "image" for block in blocks) else "")


def _as_typed(text: str) -> str:
    """A slash command that goes to the model is stored as markup."""
    parts = dict(_COMMAND_PART.findall(text)) if text.startswith("<command-message>") else {}
    return f"{parts['name']} {parts.get('args', '')}".strip() if "name" in parts else text


@lru_cache(maxsize=100)
def _has_summaries(version: str | int | None) -> bool:
    """Older versions kept a session's title in some other file, with the id of one of its records."""
    return [int(part[:9]) for part in re.findall(r"\d+", str(version))] <= _LAST_WITH_SUMMARIES
