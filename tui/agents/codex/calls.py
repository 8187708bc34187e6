"""What a rollout's tools did: edits and shell commands. Older versions have only calls, to pair with their outputs."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec import Struct

from tui.agents.codex.rollout import Item, Payload, command_text, json_in, text_of
from tui.agents.patches import files_in_patch, whole_path
from tui.agents.payload import field, listed, text
from tui.agents.shell_facts import shell_of, with_commits
from tui.records.sessions.facts import Edit, Question, Reading, Shell
from tui.records.sessions.text import captured_line, names_chart

_SHELLS = frozenset(("shell", "shell_command", "exec_command", "container.exec"))
_PATCHING = re.compile(r"\s*(?:cd +['\"]?([^\n&'\"]+?)['\"]? *&& *)?apply_?patch\b")
_PATCHED = "Success. Updated the following files"
_MOST_OPEN = 50


class Calls(Struct):
    patches: dict[str, list[str]] = {}
    shells: dict[str, Shell] = {}

    def made(self, call: Payload, at: float, cwd: str, reading: Reading) -> None:
        key = call.call_id or ""
        if call.name == "apply_patch":
            patch = text_of(call.input) or text(json_in(text_of(call.arguments)), "input")
            self.patches[key] = files_in_patch(patch, cwd)
        elif call.name == "request_user_input":
            questions = listed(field(json_in(text_of(call.arguments)), "questions"))
            asked = " ".join(text(each, "question") for each in questions)
            reading.outline.question = Question(at, captured_line(asked))
        elif call.name in _SHELLS:
            given = json_in(text_of(call.arguments))
            command = command_text(field(given, "command") or field(given, "cmd"))
            cwd = whole_path(text(given, "workdir") or ".", cwd)
            if patching := _PATCHING.match(command):
                self.patches[key] = files_in_patch(command, whole_path(patching[1] or ".", cwd))
            else:
                reading.outline.saw_chart |= names_chart(command)
                self.shells[key] = shell_of(key, at, None, cwd, command)

    def answered(self, answer: Payload, at: float, reading: Reading) -> None:
        key, reading.outline.question = answer.call_id or "", None
        if (files := self.patches.pop(key, None)) and _PATCHED in text_of(answer.output):
            _edited(key, at, files, reading)
        elif shell := self.shells.pop(key, None):
            output = text_of(answer.output) if shell.commits else ""
            reading.shells += with_commits(shell._replace(until=at), text(json_in(output), "output") or output)

    def changed(self, key: str, item: Item, at: float, cwd: str, reading: Reading) -> None:
        self.patches.pop(key, None)
        ends = (end for name, change in (item.changes or {}).items() for end in (name, change.move_path) if end)
        _edited(key, at, [whole_path(end, cwd) for end in ends], reading)

    def ran(self, item: Item, started: float, at: float, cwd: str, reading: Reading) -> None:
        self.shells.pop(key := item.id or "", None)
        command, folder = command_text(item.command), item.cwd or cwd
        reading.outline.saw_chart |= names_chart(command)
        folder = unquote(folder.removeprefix("file://")) if folder.startswith("file://") else folder
        shell = shell_of(key, started, at, folder, command)
        reading.shells += with_commits(shell, text_of(item.aggregated_output) if shell.commits else "")

    def put_aside(self) -> None:
        """Those that never get an output must not pile up."""
        self.patches = dict(list(self.patches.items())[-_MOST_OPEN:])
        self.shells = dict(list(self.shells.items())[-_MOST_OPEN:])


def _edited(key: str, at: float, files: Iterable[str], reading: Reading) -> None:
    for file in files:
        reading.outline.saw_chart |= names_chart(file)
        reading.edits.append(Edit(key, at, file, "apply_patch", reading.outline.subagent or "main"))
