"""OpenCode's adapter."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tui.agents.adapter import Adapter, History, Hooks, Setup
from tui.agents.launch import Launch
from tui.base.json_text import to_json

if TYPE_CHECKING:
    from tui.agents.program import Program
    from tui.agents.worker import Worker


class OpenCode(Adapter):
    name = "opencode"
    label = "OpenCode"
    hooks_tell_state = True
    reads_shared_skills = True

    def hooks(self) -> Hooks:
        from tui.agents.opencode import payloads

        return payloads

    def history(self) -> History:
        from tui.agents.opencode import history

        return history

    def setup(self) -> Setup:
        from tui.agents.opencode import setup

        return setup

    def program(self) -> "Program":
        from tui.agents.opencode.program import PROGRAM

        return PROGRAM

    def resume_command(self, session: str) -> list[str]:
        return [self.program().find() or "opencode", "--session", session]

    def opening(self, prompt: str, account: Path) -> Launch:
        """A plugin for this run adds the text to the prompt. Given on standard input, it would cost the keyboard."""
        command = [self.program().path(), "--prompt", f"{prompt} The record: {account}"]
        if "OPENCODE_CONFIG_CONTENT" in os.environ:  # The user's own, which may hold a key: the model opens the file.
            return Launch(command)
        config = to_json({"plugin": [Path(os.path.abspath(__file__)).with_name("take_over.js").as_uri()]}).decode()
        return Launch(command, {"OPENCODE_CONFIG_CONTENT": config, "ITAKO_HAND_OVER": str(account)})

    def worker(self) -> "Worker":
        from tui.agents.opencode import worker

        return worker
