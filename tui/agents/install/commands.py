"""The shell commands that go into an agent's settings and our skills. Each names its programs by absolute path."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

START_EDIT = Path(os.path.abspath(__file__)).parents[1] / "hooks/start_edit.py"
_OURS = re.compile(r" -m tui\.agents\.hooks\b")


def _python() -> str:
    return shlex.quote(os.path.abspath(sys.executable))


def _module(name: str, argument: str) -> str:
    # -E and -P: neither the project's folder nor its PYTHONPATH may supply a module.
    return f"{_python()} -EP -m {name} {argument}2>/dev/null"


def edit_command(agent: str = "") -> str:
    """Python exits 2 for some of its own troubles, and an agent takes 2 as an order: hence `|| true`."""
    argument = f"{agent} " if agent else ""
    # The second part is for an upgrade to another Python, which moves the script but not the interpreter.
    quick = f"{_python()} -IS {shlex.quote(str(START_EDIT))} {argument}2>/dev/null"
    return f"{quick} || {_module('tui.agents.hooks.edit', argument)} || true"


def session_command(agent: str = "", if_broken: str = "") -> str:
    """`if_broken` is printed when our Python, or the package in it, has gone: nothing of ours is left to say so."""
    last_resort = f"echo {shlex.quote(if_broken)}" if if_broken else "true"
    return f"{_module('tui.agents.hooks', f'{agent} ' if agent else '')} || {last_resort}"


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


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()
