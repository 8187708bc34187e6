"""The shell commands that go into the settings and skills. Each names its programs by absolute path."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from tui.agents.hooks import start_edit

EDIT_EVENT = "PostToolUse"
EDIT_TOOLS = "Edit|Write|NotebookEdit|Bash"
OTHER_EVENTS = ("SubagentStop", "SessionStart", "Stop", "StopFailure", "PreCompact", "SessionEnd")
_OURS = re.compile(r" -m tui\.agents\.hooks\b")
_SCRIPT_LIMIT = 64 * 1024


def _python() -> str:
    return shlex.quote(os.path.abspath(sys.executable))


def _module(name: str) -> str:
    # -E and -P: neither the project's folder nor its PYTHONPATH may supply a module. Python exits 2 for some of its
    # own troubles, and Claude Code takes 2 as an order to the agent: hence `|| true`.
    return f"{_python()} -EP -m {name} 2>/dev/null || true"


def edit_hook() -> dict[str, Any]:
    # The second half is for an upgrade to another Python, which moves the script but not the interpreter.
    quick = f"{_python()} -IS {shlex.quote(os.path.abspath(start_edit.__file__))} 2>/dev/null"
    return {"type": "command", "command": f"{quick} || {_module('tui.agents.hooks.edit')}", "timeout": 10}


def other_hook() -> dict[str, Any]:
    return {"type": "command", "command": _module("tui.agents.hooks"), "timeout": 15}


def itako_command() -> str:
    script = Path(os.path.abspath(sys.executable)).with_name("itako-tui")
    return shlex.quote(str(script)) if script.is_file() else f"{_python()} -EP -m tui"


def command_of(hook: Any) -> str:
    if not isinstance(hook, dict) or not isinstance(hook.get("command"), str):
        return ""
    arguments = hook.get("args")
    return shlex.join(map(str, [hook["command"], *arguments])) if isinstance(arguments, list) else str(hook["command"])


def is_ours(hook: Any) -> bool:
    return _OURS.search(command_of(hook)) is not None


def writes_ledger(hook: Any) -> bool:
    """Whether someone's own hook appends edits to the ledger, going by its command and the scripts that it names."""
    command = command_of(hook)
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    scripts = [text for word in words[:8] if (text := _script(word))]
    if not scripts and any(os.path.basename(word) == "record-change.sh" for word in words):
        return True
    signs = (r"CLAUDE_LEDGER_DIR|\.claude\W{1,8}ledger", r"file_path", r""">>|tee\s+-a|[aA]ppend|["']ab?["']""")
    return not is_ours(hook) and any(all(re.search(sign, text) for sign in signs) for text in (command, *scripts))


def _script(word: str) -> str:
    try:
        path = os.path.expandvars(os.path.expanduser(word))
        if os.path.isabs(path) and os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(_SCRIPT_LIMIT).decode(errors="replace")
    except (OSError, ValueError):
        pass
    return ""
