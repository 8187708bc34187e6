"""A session of Copilot CLI, turned into facts."""

import re
from contextlib import suppress

import msgspec

from tui.agents.adapter import Sign, Status
from tui.agents.copilot.edits import files_of
from tui.agents.copilot.lines import DECODER, Data, Line
from tui.agents.jsonl import Cursor, all_records, count_unknown, error_in, last_records, resumed, seconds_in, tokens_in
from tui.agents.payload import listed, text
from tui.agents.shell_facts import shell_of, with_commits
from tui.agents.signs import sign_of
from tui.records.sessions.facts import Edit, Outline, Question, Reading, Shell, Source, Usage
from tui.records.sessions.session import Ending, Turn
from tui.records.sessions.text import asking, captured_line, names_chart

_EDIT_TOOLS = ("create", "edit", "str_replace_editor", "apply_patch")
_SUBJECTS = ("path", "paths", "command", "pattern", "glob")
_ASKED_ABOUT = ("fullCommandText", "fileName", "path", "url", "toolName", "intention")
_NAME = re.compile(r"(?m)^name: .*(?:\n+ .*)*")
_MOST_OPEN = 50
_HOOK_LAG = 5
"""Seconds. Copilot does not wait for the hook that tells of a question, which the user may have answered by then."""


class _Call(msgspec.Struct, array_like=True):
    tool: str
    files: list[str]
    shell: Shell | None
    in_background: bool


class _Cursor(Cursor):
    created: float = 0
    cwd: str = ""
    prompt: str = ""
    calls: dict[str, _Call] = msgspec.field(default_factory=dict)
    questions: dict[str, Question] = msgspec.field(default_factory=dict)
    allowed: float = 0
    rewound: float = 0


def read_on(source: Source, stored: bytes, workspace: str) -> Reading:
    cursor, lines, reading = resumed(source.path, stored, lambda: _Cursor(Outline(source.session)), DECODER)
    reader, outline = _Reader(cursor, reading), cursor.outline
    for line in lines:
        reader.take(line, seconds_in(line.timestamp) or outline.last_at or source.changed)
    if not cursor.created:
        count_unknown(reading, len(lines))
    # Until a model or the user names it, its name is the start of the first prompt.
    name = captured_line(_name_in(workspace))
    is_the_prompt = " ".join(cursor.prompt.split()).startswith(" ".join(name.rstrip(".…").split()))
    outline.title = name if cursor.prompt and not is_the_prompt else ""
    cursor.calls = dict(list(cursor.calls.items())[-_MOST_OPEN:])
    reading.cursor = msgspec.json.encode(cursor)
    return reading


def _name_in(workspace: str) -> str:
    import yaml

    with suppress(yaml.YAMLError, RecursionError):
        if found := _NAME.search(workspace):
            return text(yaml.load(found[0][:10_000], yaml.BaseLoader), "name")
    return ""


def _end_of(path: str) -> tuple[_Cursor, Reading]:
    cursor = _Cursor(Outline())
    reader = _Reader(cursor, reading := Reading(cursor.outline))
    for line in last_records(path, DECODER):
        reader.take(line, seconds_in(line.timestamp) or cursor.outline.last_at)
    return cursor, reading


def last_reply(path: str) -> str:
    turns = _end_of(path)[1].turns
    return turns[-1].text if turns and turns[-1].role == "reply" else ""


def last_sign(status: Status) -> Sign:
    """No hook tells of an interrupt, an answer, or an API error that has been given up on."""
    cursor, _ = _end_of(status.history)
    if question := next(iter(cursor.questions.values()), None):
        return Sign(question.at, "waiting", asking(question.tool, question.text))
    if cursor.outline.last_at < status.since < cursor.rewound:
        return Sign(cursor.rewound, "idle")
    sign = sign_of(cursor.outline)
    was_answered = status.asked and cursor.allowed > status.since - _HOOK_LAG
    return sign._replace(at=max(sign.at, status.since + 0.001)) if was_answered else sign


def subagents_work(path: str, subagent: str) -> tuple[float | None, tuple[str, ...], bool]:
    """When it started, what names the logs that it saved, and whether it read the chart."""
    started, written, saves, saw_chart = None, list[str](), set(), False
    for line in (line for line in all_records(path, DECODER) if line.agent_id == subagent):
        started, data = started or seconds_in(line.timestamp), line.data
        saw_chart |= _names_chart(data)
        if "save_log" in (data.tool_name or "") or "logs save" in text(data.arguments, "command"):
            saves.add(data.tool_call_id)
        elif line.type == "tool.execution_complete":
            written += [text(data.result, "content")] if data.tool_call_id in saves else _changed(data)
    return started, tuple(written), saw_chart


def _changed(data: Data) -> list[str]:
    return [path for edit in listed(data.file_edits) if (path := text(edit, "path"))]


def _names_chart(data: Data) -> bool:
    given = data.arguments if isinstance(data.arguments, dict) else {}
    named = (
        *(str(given[key]) for key in _SUBJECTS if key in given),
        *(text(x, "path") for x in listed(data.attachments)),
    )
    return names_chart(" ".join((*named, *_changed(data))))


class _Reader:
    def __init__(self, cursor: _Cursor, reading: Reading) -> None:
        self._cursor = cursor
        self._outline = cursor.outline
        self._reading = reading

    def take(self, line: Line, at: float) -> None:
        kind, data, cursor, outline = line.type, line.data, self._cursor, self._outline
        if data.arguments or data.attachments or data.file_edits:
            outline.saw_chart = outline.saw_chart or _names_chart(data)
        if kind in ("session.start", "session.resume"):
            cursor.created, cursor.cwd = cursor.created or at, text(data.context, "cwd") or cursor.cwd
            outline.cwd, outline.branch = outline.cwd or cursor.cwd, text(data.context, "branch")
        elif kind == "session.context_changed" and not line.agent_id:
            cursor.cwd, outline.branch = data.cwd or cursor.cwd, data.branch or ""
        elif at < cursor.created:  # A fork starts with a copy of its parent.
            return
        elif kind == "session.usage_record" and (usage := data.usage):
            self._reading.usage.append(
                Usage(self._key(line), at, *map(tokens_in, (usage.input_tokens, usage.output_tokens)))
            )
        elif kind.startswith(("tool.execution_", "permission.")):
            self._call(line, at)
        elif line.agent_id:
            outline.last_at = max(outline.last_at, at) if kind == "assistant.message" else outline.last_at
        else:
            self._talk(line, at)

    def _key(self, line: Line) -> str:
        return line.id or f"{self._outline.session} {line.type} {line.timestamp}"

    def _active(self, at: float, ending: Ending, error: str = "") -> None:
        outline = self._outline
        outline.last_at, outline.ending, outline.error = (
            max(outline.last_at, at),
            ending,
            error and captured_line(error),
        )
        if ending in ("cut", "failed"):
            self._cursor.questions.clear()

    def _talk(self, line: Line, at: float) -> None:
        kind, data, cursor, turns = line.type, line.data, self._cursor, self._reading.turns
        said = text(data.content).strip()
        if kind == "user.message":
            if said and data.source in (None, "user") and not data.is_autopilot_continuation:
                turns.append(Turn(self._key(line), at, "prompt", said))
                cursor.prompt = cursor.prompt or captured_line(said, 400)
            self._active(at, "open")
        elif kind == "assistant.message":
            turns += [Turn(self._key(line), at, "reply", said)] if said else []
            self._active(at, "open" if data.tool_requests or not said else "finished")
        elif kind == "session.task_complete":  # How a turn ends in autopilot.
            turns += [Turn(self._key(line), at, "reply", text(data.summary))] if text(data.summary) else []
            self._active(at, "finished")
        elif kind == "session.error":
            turns.append(Turn(self._key(line), at, "error", error := error_in(text(data.message)) or "?"))
            self._active(at, "failed", error)
        elif kind in ("session.usage_checkpoint", "session.snapshot_rewind"):
            cursor.rewound = at  # All that is left of a turn that was taken back before the model had answered.
        elif kind == "abort":
            self._active(at, "cut")
        elif kind == "session.shutdown" and self._outline.last_at and self._outline.ending == "open":
            self._active(self._outline.last_at, "cut")

    def _call(self, line: Line, at: float) -> None:
        kind, data, cursor, key = line.type, line.data, self._cursor, line.data.tool_call_id or ""
        if kind == "tool.execution_start":
            self._started(key, data, at)
        elif kind == "permission.requested":
            subject = next(filter(None, (text(data.permission_request, name) for name in _ASKED_ABOUT)), "")
            subject, tool = subject.removeprefix(f"{cursor.cwd}/"), text(data.permission_request, "kind") or "?"
            cursor.questions[data.request_id or ""] = Question(at, captured_line(subject), captured_line(tool))
        elif kind == "permission.completed":
            cursor.questions.pop(data.request_id or "", None)
            cursor.allowed = at
        elif kind == "tool.execution_complete":
            cursor.questions.pop(key, None)
            self._completed(key, data, at, line.agent_id or "main")
        else:
            return
        # The end of a call may be written after the interrupt that stopped it.
        self._outline.last_at = max(self._outline.last_at, at)

    def _started(self, key: str, data: Data, at: float) -> None:
        tool, cursor = data.tool_name or "", self._cursor
        if tool == "ask_user":
            question = text(data.arguments, "message") or text(data.arguments, "question")
            cursor.questions[key] = Question(at, captured_line(question))
        elif tool == "bash":
            shell = shell_of(key, at, None, cursor.cwd, text(data.arguments, "command"))
            cursor.calls[key] = _Call(tool, [], shell, text(data.arguments, "mode") in ("async", "background"))
        elif tool in _EDIT_TOOLS:
            cursor.calls[key] = _Call(tool, files_of(data.arguments, cursor.cwd), None, False)

    def _completed(self, key: str, data: Data, at: float, who: str) -> None:
        """Older versions do not list the files that a call changed."""
        call, output = self._cursor.calls.pop(key, None) or _Call("edit", [], None, False), text(data.result, "content")
        key = f"{self._outline.session} {key} {at}"  # A local model may number its calls afresh in each reply.
        for file in dict.fromkeys(_changed(data) or (call.files if data.success else ())):
            self._reading.edits.append(Edit(key, at, file, call.tool, who))
        if call.shell and data.success:
            runs_on = call.in_background or "still running" in output[-300:]
            self._reading.shells += with_commits(call.shell._replace(key=key, until=None if runs_on else at), output)
