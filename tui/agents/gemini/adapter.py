"""Gemini CLI's adapter."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from tui.agents.adapter import Adapter, History, Hooks, Setup, Sign, Status
from tui.agents.launch import Launch

if TYPE_CHECKING:
    from tui.agents.program import Program


class Gemini(Adapter):
    name = "gemini"
    label = "Gemini CLI"
    hooks_tell_state = True
    reads_shared_skills = True

    def hooks(self) -> Hooks:
        from tui.agents.gemini import payloads

        return payloads

    def history(self) -> History:
        from tui.agents.gemini import history

        return history

    def last_sign(self, status: Status) -> Sign:
        from tui.agents.gemini.folders import subagents
        from tui.agents.gemini.reader import end_of
        from tui.agents.signs import sign_of

        sign = sign_of(end_of(status.history).outline)
        if sign.state != "working":
            return sign
        chats = subagents(os.path.dirname(status.history), os.path.basename(status.id))
        busy = (end_of(chat.path).outline.last_at for chat in chats if chat.changed > status.since)
        return sign._replace(at=max(sign.at, 0, *busy))

    def setup(self) -> Setup:
        from tui.agents.gemini import setup

        return setup

    def program(self) -> "Program":
        from tui.agents.gemini.program import PROGRAM

        return PROGRAM

    def resume_command(self, session: str) -> list[str]:
        return [self.program().find() or "gemini", "--resume", session]

    def opening(self, prompt: str, account: Path) -> Launch:
        """It sends the file that `@` names, if that is in one of its folders."""
        named = re.sub(r"[^\w/.-]", r"\\\g<0>", str(account))
        folder = ("--include-directories", str(account.parent))
        return Launch([self.program().path(), *folder, "--prompt-interactive", f"{prompt} @{named}"])
