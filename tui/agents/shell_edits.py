"""Which of the files that changed while a shell command ran are its own work. It is part of the edit hook."""

import os
import time

from tui.agents.payload import BadPayload, parse, text
from tui.agents.shell_command import Command
from tui.records.ledger.append import ledger_folder

_TAIL = 512 * 1024


def own_work(
    files: list[str], command_text: str, seconds: float, session: str, subagent: str, *, shared: bool = False
) -> list[str]:
    """Not what a checkout moved, nor what the ledger has from someone else in those `seconds`, unless it names them.

    `shared` says that another command is known to have run there at the same time.
    """
    command, start = Command(command_text), time.time() - seconds
    named = command.written(files)
    if shared or command.moves_tree or (not command.makes_branch and _head_moved(files[0], start)):
        return named
    theirs = _edited_by_others(start, session, subagent).difference(named)
    return [file for file in files if file not in theirs]


def _changed_since(path: str, start: float) -> bool:
    try:
        return os.stat(path).st_mtime >= start
    except (OSError, ValueError):
        return False


def _head_moved(file: str, start: float) -> bool:
    """By a script, another session or the user. A commit touches neither of these two files."""
    folder = os.path.dirname(file)
    while not os.path.lexists(f"{folder}/.git") and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    own = f"{folder}/.git"
    if os.path.isfile(own):
        with open(own, errors="surrogateescape") as marker:
            own = os.path.join(folder, marker.read().removeprefix("gitdir:").strip())
    return any(_changed_since(f"{own}/{name}", start) for name in ("HEAD", "ORIG_HEAD"))


def _edited_by_others(start: float, session: str, subagent: str) -> set[str]:
    since, files = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start)), set()
    for day in {since[:10], time.strftime("%Y-%m-%d", time.gmtime())}:
        for line in reversed(_last_lines(f"{ledger_folder()}/{day}.jsonl", start)):
            try:
                edit = parse(line)
            except BadPayload:
                continue
            if text(edit, "ts") < since:
                break
            if (text(edit, "session"), text(edit, "agent")) != (session, subagent):
                files.add(text(edit, "file"))
    return files


def _last_lines(path: str, start: float) -> list[bytes]:
    if not (_changed_since(path, start) and os.path.isfile(path)):
        return []
    with open(path, "rb") as ledger:
        ledger.seek(max(0, os.path.getsize(path) - _TAIL))
        return ledger.read().split(b"\n")
