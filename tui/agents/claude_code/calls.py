"""A transcript's tool calls, each paired with its result: edits, shell commands and the open question."""

import os
import re

from msgspec import Struct

from tui.agents.claude_code.edits import changed_meanwhile
from tui.agents.claude_code.transcript import Block, Input, Record, Result
from tui.agents.payload import field, text
from tui.agents.shell_command import Command
from tui.agents.shell_facts import with_commits
from tui.base.words import tr
from tui.records.sessions.facts import Edit, Question, Reading, Shell
from tui.records.sessions.text import captured, names_chart

_EDIT_TOOLS = frozenset(("Edit", "Write", "MultiEdit", "NotebookEdit"))
_DELEGATING = frozenset(("Agent", "Task"))
_FINISHED = re.compile(rb"<tool-use-id>([\w-]+)</tool-use-id>")
_MOST_OPEN = 50
_NO_INPUT = Input()


class Call(Struct, array_like=True, gc=False):
    tool: str
    at: float
    subject: str
    cwd: str
    subagent: str
    commits: bool = False
    amends: bool = False
    in_background: bool = False
    has_started: bool = False


class Calls(Struct):
    open: dict[str, Call] = {}
    background: dict[str, Call] = {}

    def made(self, block: Block, at: float, cwd: str, subagent: str, reading: Reading) -> None:
        given = block.input if isinstance(block.input, Input) else _NO_INPUT
        call = Call(block.name or "", at, given.subject, cwd, subagent)
        if names_chart(call.subject):
            reading.outline.saw_chart = True
        if call.tool == "Bash":
            call.in_background = given.run_in_background is True
            if "git" in call.subject or not call.subject:
                command = Command(call.subject)
                call.commits, call.amends = command.commits or not call.subject, command.amends
        elif call.tool in _EDIT_TOOLS:
            call.subject = given.file
        elif isinstance(given.questions, list):
            call.subject = " ".join(text(question, "question") for question in given.questions)
        self.open[block.id or ""] = call

    def started(self, record: Record) -> None:
        """It has been allowed."""
        if call := self.open.get(record.tool_use_id or ""):
            call.has_started, call.at = True, record.at or call.at

    def answered(self, block: Block, record: Record, at: float, reading: Reading) -> None:
        key = block.tool_use_id or ""
        call = self.open.pop(key, None)
        if not call or record.tool_denial_kind:
            return
        if call.tool == "Bash":
            self._ran(key, call, block, record, at, reading)
        elif call.tool in _EDIT_TOOLS and call.subject and not block.is_error:
            is_whole = call.subject[0] == "/" or call.subject[1:3] == ":\\"
            file = call.subject if is_whole else os.path.normpath(os.path.join(call.cwd, call.subject))
            reading.edits.append(Edit(key, at, file, call.tool, call.subagent))

    def _ran(self, key: str, call: Call, block: Block, record: Record, at: float, reading: Reading) -> None:
        result = record.tool_use_result if isinstance(record.tool_use_result, Result) else None
        shell = Shell(key, call.at, at, call.cwd, call.commits, call.amends)
        output = block.output if call.commits else ""
        # A subagent's results have no details, only the text.
        if not block.is_error and (
            call.in_background or (result.background_task_id if result else "background" in output)
        ):
            call.subject = ""
            self.background[key], shell = call, shell._replace(until=None)
        reading.shells += with_commits(shell, output)
        if result and result.bash_edit_diff and (files := changed_meanwhile(result.bash_edit_diff)):
            command = Command(call.subject)
            named = command.written(files)
            for file in named if command.moves_tree or field(result.bash_edit_diff, "shared") else files:
                reading.edits.append(Edit(key, at, file, "Bash", call.subagent, None if file in named else call.at))

    def notified(self, notice: bytes, at: float, reading: Reading) -> None:
        for key in _FINISHED.findall(notice):
            self._finished(key.decode(), at, reading)

    def exited(self, at: float, reading: Reading) -> None:
        self.open.clear()
        for key in list(self.background):
            self._finished(key, at, reading)

    def _finished(self, key: str, at: float, reading: Reading) -> None:
        if call := self.background.pop(key, None):
            reading.shells.append(Shell(key, call.at, max(at, call.at), call.cwd, call.commits, call.amends))

    def put_aside(self) -> Question | None:
        """Makes those that are still open fit to be stored. Claude Code asks about the first that has not started."""
        self.open = dict(list(self.open.items())[-_MOST_OPEN:])
        for call in self.open.values():
            call.subject = call.subject if call.tool in _EDIT_TOOLS else captured(call.subject, 2000)
        asked = [call for call in self.open.values() if not call.has_started and call.tool not in _DELEGATING]
        if not asked:
            return None
        call = asked[0]
        if call.tool == "ExitPlanMode":
            return Question(call.at, tr("Go ahead with the plan?", "この計画で進めますか?"))
        subject = call.subject.removeprefix(f"{call.cwd}/")
        return Question(call.at, subject, "" if call.tool == "AskUserQuestion" else call.tool)
