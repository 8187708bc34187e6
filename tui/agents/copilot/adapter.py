"""Copilot CLI's adapter."""

from pathlib import Path
from typing import TYPE_CHECKING

from tui.agents.adapter import Adapter, History, Hooks, Setup, Sign, Status
from tui.agents.copilot.folders import is_moved
from tui.agents.launch import Launch

if TYPE_CHECKING:
    from tui.agents.program import Program
    from tui.agents.worker import Worker


class Copilot(Adapter):
    name = "copilot"
    label = "Copilot CLI"
    hooks_tell_state = True

    @property
    def reads_shared_skills(self) -> bool:  # type: ignore[override]
        """With a folder of another name it reads only that folder's."""
        return not is_moved()

    def hooks(self) -> Hooks:
        from tui.agents.copilot import payloads

        return payloads

    def history(self) -> History:
        from tui.agents.copilot import history

        return history

    def last_sign(self, status: Status) -> Sign:
        from tui.agents.copilot.reader import last_sign

        return last_sign(status)

    def setup(self) -> Setup:
        from tui.agents.copilot import setup

        return setup

    def program(self) -> "Program":
        from tui.agents.copilot.program import PROGRAM

        return PROGRAM

    def resume_command(self, session: str) -> list[str]:
        return [self.program().find() or "copilot", f"--resume={session}"]

    def opening(self, prompt: str, account: Path) -> Launch:
        from tui.agents.copilot.take_over import plugin_for

        plugin = ("--plugin-dir", str(plugin_for(account)))
        return Launch([self.program().path(), *plugin, "--interactive", f"{prompt} The record: {account}"])

    def worker(self) -> "Worker":
        from tui.agents.copilot import worker

        return worker
