"""What a history's shell command says about commits."""

import re

from tui.agents.shell_command import Command
from tui.records.sessions.facts import Shell

_COMMIT_LINE = re.compile(r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)")


def shell_of(key: str, at: float, until: float | None, cwd: str, text: str) -> Shell:
    command = Command(text if "git" in text else "")
    return Shell(key, at, until, cwd, command.commits, command.amends)


def with_commits(shell: Shell, output: str) -> list[Shell]:
    """One for each commit that its output names, or else itself."""
    named = _COMMIT_LINE.findall(output) if shell.commits else []
    return [shell._replace(key=shell.key + sha, sha=sha, subject=subject) for sha, subject in named] or [shell]
