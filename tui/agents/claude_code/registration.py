"""Our MCP server in `.claude.json`, which Claude Code also keeps its own state in and rewrites as it runs."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from tui.agents.install.change import FileChange
from tui.agents.install.json_file import JsonSettings, json_file
from tui.agents.install.server import SERVER_NAME, server_command, server_findings
from tui.agents.install.settings_file import Receipt
from tui.base import places
from tui.base.files import make_private_folder
from tui.base.findings import Finding
from tui.base.problem import naming
from tui.base.words import tr

_LOCK_LASTS = 10
"""Seconds. Claude Code takes an older lock for that of a process that died."""


def _path() -> Path:
    folder = places.claude_config_folder()
    if os.path.exists(folder / ".config.json"):  # The first versions' name, which later ones still prefer.
        return folder / ".config.json"
    return (folder if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"


def _file() -> JsonSettings[Receipt]:
    return json_file(_path(), servers="mcpServers")


def installation() -> FileChange:
    """Allowing the tools is left to the user."""
    program, *arguments = server_command()
    change = _planned_anew(lambda: _file().with_ours(server={"type": "stdio", "command": program, "args": arguments}))
    asks = tr(
        f"Claude Code asks before it uses an MCP tool. To allow all of ours, add `mcp__{SERVER_NAME}` in /permissions.",
        f"MCP のツールは使う前に確認されます。まとめて許可するには、/permissions で `mcp__{SERVER_NAME}` を足します。",
    )
    return change if change.before == change.after else change._replace(notes=[asks])


def removal() -> FileChange:
    return _planned_anew(_file().without_ours)


def findings() -> Iterator[Finding]:
    if command := _file().our_server():
        yield from server_findings(command)


def _planned_anew(plan: Callable[[], FileChange]) -> FileChange:
    """A running session will have saved the file again by the time that the user agrees."""

    class UnderLock(FileChange):
        def apply(self, now: datetime) -> Path | None:
            with _claudes_lock(self.path):
                change = plan()
                return None if change.before == change.after else change.apply(now)

    return UnderLock(*plan())


@contextmanager
def _claudes_lock(path: Path) -> Iterator[None]:
    """It makes this folder, reads the file, changes it and renames it into place."""
    lock, deadline = Path(f"{path}.lock"), time.monotonic() + _LOCK_LASTS
    with naming(make_private_folder(path.parent)):
        while True:
            with suppress(FileExistsError):
                lock.mkdir()
                break
            with suppress(FileNotFoundError):
                if time.time() - lock.stat().st_mtime > _LOCK_LASTS or time.monotonic() > deadline:
                    lock.rmdir()
            time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(OSError):
            lock.rmdir()
