"""Codex's adapter."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from tui.agents.adapter import Adapter, History, Hooks, Setup, Sign, Status
from tui.agents.launch import Launch

if TYPE_CHECKING:
    from tui.agents.program import Program
    from tui.agents.worker import Worker


class Codex(Adapter):
    name = "codex"
    label = "Codex"
    hooks_tell_state = True
    reads_shared_skills = True

    def hooks(self) -> Hooks:
        from tui.agents.codex import payloads

        return payloads

    def history(self) -> History:
        from tui.agents.codex import history

        return history

    def last_sign(self, status: Status) -> Sign:
        from tui.agents.codex.history import main_rollout, thread_of
        from tui.agents.codex.reader import last_sign

        if status.history and thread_of(status.history) != status.id:  # A subagent asked.
            sign = last_sign(status.history, status)
            if sign.at <= status.since:
                return sign
            status = status._replace(state="working")
            own = last_sign(main_rollout(status), status)
            return own._replace(at=max(own.at, sign.at))
        return last_sign(status.history, status)

    def pane_title(self, title: str, tree: str) -> str:
        """It begins with a spinner while it works, and with a call for attention while it waits."""
        return title and rf"(?:\W |\[[^\]]*\] Action Required \| )?{re.escape(f'{title} | {os.path.basename(tree)}')}"

    def setup(self) -> Setup:
        from tui.agents.codex import setup

        return setup

    def program(self) -> "Program":
        from tui.agents.codex.program import PROGRAM

        return PROGRAM

    def resume_command(self, session: str) -> list[str]:
        return [self.program().find() or "codex", "resume", session]

    def opening(self, prompt: str, account: Path) -> Launch:
        """It takes no text from a file, but its sandbox lets it read one anywhere."""
        return Launch([self.program().path(), f"{prompt} The record: {account}"])

    def worker(self) -> "Worker":
        from tui.agents.codex import worker

        return worker
