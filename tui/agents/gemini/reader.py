"""A chat of any version of Gemini CLI, turned into facts."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from tui.agents.gemini.chat import API_ERROR, DECODER, WHOLE_DECODER, Arguments, Call, Facts, Line, api_error, as_typed
from tui.agents.gemini.edits import TOOLS
from tui.agents.gemini.folders import project_folders, root_of
from tui.agents.jsonl import Cursor, count_unknown, decoded, last_records, resumed, seconds_in, tokens_in
from tui.agents.patches import whole_path
from tui.agents.payload import text
from tui.agents.shell_facts import shell_of, with_commits
from tui.base.files import MB, read_bytes
from tui.base.plain import encodable
from tui.base.project import remembered_projects
from tui.records.sessions.facts import Edit, Outline, Question, Reading, Source, Usage
from tui.records.sessions.session import Ending, Turn
from tui.records.sessions.text import captured_line, names_chart

_WHOLE_LIMIT = 200 * MB
_NOT_TYPED = (
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:",
    "System: ",
)
_NO_ARGUMENTS = Arguments()


def read_on(source: Source, stored: bytes) -> Reading:
    def start() -> Cursor:
        path = Path(source.path)
        subagent, project = (encodable(path.stem), path.parents[2]) if source.session else ("", path.parents[1])
        return Cursor(Outline(source.session, subagent, root_of(str(project))))

    if source.path.endswith(".json"):
        return _whole(source, start(), stored)
    cursor, lines, reading = resumed(source.path, stored, start, DECODER)
    _Reader(reading).take_all(lines, source.changed)
    reading.cursor = msgspec.json.encode(cursor)
    return reading


def end_of(path: str) -> Reading:
    """What its last few messages say."""
    reading = Reading(Outline())
    _Reader(reading).take_all(last_records(path, DECODER), 0)
    return reading


def _whole(source: Source, cursor: Cursor, stored: bytes) -> Reading:
    chat = decoded(read_bytes(Path(source.path), _WHOLE_LIMIT).removeprefix(b"\xef\xbb\xbf"), WHOLE_DECODER)
    if chat is None:  # It may be half written, so what it gave before still holds.
        with suppress(ValueError):
            cursor = msgspec.json.decode(stored, type=Cursor)
        cursor.outline.unknown_lines = source.size
        return Reading(cursor.outline, stored, source.size)
    lines = [line for raw in chat.messages if (line := decoded(bytes(raw), DECODER))]
    files = (call.file for line in lines for call in line.tool_calls or ())
    cursor.outline.cwd = cursor.outline.cwd or _folder_with_hash(chat.project_hash, files)
    reader = _Reader(reading := Reading(cursor.outline, size=source.size, afresh=bool(stored)))
    reader.take_facts(chat)
    reader.take_all(lines, source.changed)
    reading.cursor = msgspec.json.encode(cursor)
    return reading


def _folder_with_hash(wanted: str | None, files: Iterable[str]) -> str:
    import hashlib  # `status` loads this module too.

    def folders() -> Iterable[str]:
        yield from {str(folder) for file in set(files) for folder in PurePosixPath(file).parents}
        yield from map(root_of, project_folders())
        yield from (str(project.tree) for project in remembered_projects())

    return next((each for each in folders() if hashlib.sha256(os.fsencode(each)).hexdigest() == wanted), "")


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._outline = reading.outline

    def take_facts(self, facts: Facts) -> None:
        outline = self._outline
        outline.session = outline.session or facts.session_id or ""
        if facts.kind == "subagent":  # Older versions kept it beside the sessions, and with its parent's id.
            outline.subagent = outline.subagent or "subagent"
        if facts.summary and not outline.subagent:
            outline.title = captured_line(facts.summary)

    def take_all(self, lines: list[Line], changed: float) -> None:
        outline, messages = self._outline, {}
        for number, line in enumerate(lines):
            if not line.type:
                self.take_facts(line.changed or line)
            else:
                messages[line.id or f"{outline.session} {line.timestamp} {number}"] = line
        ordered = list(messages.items())
        for (key, line), (_, following) in zip(ordered, [*ordered[1:], ("", Line())], strict=False):
            at = seconds_in(line.timestamp) or outline.last_at or changed
            if line.type == "user":
                is_copied = _is_copy(following) and (seconds_in(following.timestamp) or at) - at < 1
                self._from_user(key, "" if is_copied else line.text, at)
            elif line.type == "gemini" and not _is_copy(line):
                self._from_model(key, line, at)
            elif line.type == "error" and line.text.startswith(API_ERROR):
                error = api_error(line.text)
                self._said(Turn(key, at, "error", error))
                self._active(at, "failed", captured_line(error) or "?")
            elif line.type == "info" and line.text == "Request cancelled.":
                self._active(at, "cut")
        if not any(line.type == "user" for line in lines):
            count_unknown(self._reading, len(lines))

    def _said(self, turn: Turn) -> None:
        self._reading.turns += [turn] if turn.text and not self._outline.subagent else []

    def _active(self, at: float, ending: Ending, error: str = "") -> None:
        outline = self._outline
        outline.last_at, outline.ending, outline.error = max(outline.last_at, at), ending, error
        outline.question = None

    def _from_user(self, key: str, whole: str, at: float) -> None:
        if typed := as_typed(whole):
            is_added = typed.startswith(_NOT_TYPED) or typed == "Please continue."
            self._outline.saw_chart |= ("@" in typed or is_added) and names_chart(typed)
            if not is_added:
                self._said(Turn(key, at, "prompt", typed))
                self._active(at, "open")

    def _from_model(self, key: str, line: Line, at: float) -> None:
        self._said(reply := Turn(key, at, "reply", line.text.strip()))
        if tokens := line.tokens:
            self._reading.usage.append(
                Usage(key, at, tokens_in(tokens.input), tokens_in(tokens.output, tokens.thoughts))
            )
        self._active(at, "finished" if reply.text and not line.tool_calls else "open")
        for call in line.tool_calls or ():
            self._called(f"{key} {call.id}", call, at)

    def _called(self, key: str, call: Call, started: float) -> None:
        outline, given, at = self._outline, call.args or _NO_ARGUMENTS, seconds_in(call.timestamp) or started
        outline.saw_chart |= names_chart(f"{call.file} {given.command or given.include}")
        if call.status == "cancelled":
            return self._active(at, "cut")
        outline.last_at = max(outline.last_at, at)
        if call.status == "scheduled" and isinstance(given.questions, list):
            outline.question = Question(at, captured_line(" ".join(text(each, "question") for each in given.questions)))
        elif call.status == "success" and call.name in TOOLS and call.file:
            if outline.cwd or os.path.isabs(call.file):
                file = whole_path(call.file, outline.cwd)
                self._reading.edits.append(Edit(key, at, file, call.name, outline.subagent or "main"))
        elif call.status == "success" and call.name == "run_shell_command":
            cwd = whole_path(text(given.dir_path) or ".", outline.cwd) if outline.cwd else ""
            shell = shell_of(key, started, at, cwd, text(given.command))
            self._reading.shells += with_commits(shell, output_of(call) if shell.commits else "")
        return None


def output_of(call: Call) -> str:
    parts = decoded(bytes(call.result), msgspec.json.Decoder(list[object])) or ()
    return "\n".join(text(part, "functionResponse", "response", "output") for part in parts).replace("Output: ", "")


def _is_copy(line: Line) -> bool:
    """Compressing a chat writes the turns that it keeps once more, under new ids and with no model."""
    return line.type == "gemini" and isinstance(line.content, list) and not line.model
