"""Claude Code's adapter."""

from pathlib import Path
from typing import TYPE_CHECKING

from tui.agents.adapter import Adapter, History, Hooks, Setup, StatusFiles
from tui.agents.launch import Launch

if TYPE_CHECKING:
    from tui.agents.program import Program
    from tui.agents.worker import Worker


class ClaudeCode(Adapter):
    name = "claude-code"
    label = "Claude Code"
    hooks_tell_state = False

    def hooks(self) -> Hooks:
        from tui.agents.claude_code import payloads

        return payloads

    def history(self) -> History:
        from tui.agents.claude_code import history

        return history

    def status_files(self) -> StatusFiles:
        from tui.agents.claude_code import status

        return status

    def setup(self) -> Setup:
        from tui.agents.claude_code import setup

        return setup

    def program(self) -> "Program":
        from tui.agents.claude_code.program import PROGRAM

        return PROGRAM

    def resume_command(self, session: str) -> list[str]:
        return [self.program().find() or "claude", "--resume", session]

    def opening(self, prompt: str, account: Path) -> Launch:
        """It sends the file that `@` names, wherever that is."""
        return Launch([self.program().path(), f'{prompt} @"{account}"'])

    def worker(self) -> "Worker":
        from tui.agents.claude_code import worker

        return worker
