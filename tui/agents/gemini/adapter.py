"""Gemini CLI's adapter."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from tui.agents.adapter import Adapter, History, Hooks, Setup, Sign, Status
from tui.agents.launch import Launch

if TYPE_CHECKING:
    from tui.agents.program import Program
    from tui.agents.worker import Worker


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

    def last_sign(self, status: Status) -> Sign | None:
        from tui.agents.gemini.history import sources_of
        from tui.agents.gemini.reader import end_of
        from tui.agents.signs import sign_of

        chats = [chat for chat in sources_of(status) if not chat.session or chat.changed > status.since]
        ends = [end_of(chat.path).outline for chat in chats]
        mains = (end for chat, end in zip(chats, ends, strict=True) if not chat.session)
        if main := max(mains, key=lambda end: end.last_at, default=None):
            sign = sign_of(main)
            return sign._replace(at=max(end.last_at for end in ends)) if sign.state == "working" else sign
        return None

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

    def worker(self) -> "Worker":
        from tui.agents.gemini import worker

        return worker
