"""Trying installed hooks for real, on a scratch ledger."""

import json
import os
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from tui.base.findings import Finding
from tui.base.problem import tilde
from tui.base.settings import Settings
from tui.base.words import Phrase, tr
from tui.records.ledger.read import Edits
from tui.records.scope import Scope

HOOKS = Phrase("hooks", "フック")
RUN_INSTALL = Phrase("run `itako-tui install`", "`itako-tui install` を実行してください")
_EDIT_HOOK = " -m tui.agents.hooks.edit"
TEST_FILE = "/itako-tui doctor/試し.txt"


def not_installed(path: Path) -> Finding:
    where = tilde(path)
    return Finding("note", str(HOOKS), tr(f"not installed in {where}", f"{where} に未登録です"), str(RUN_INSTALL))


def out_of_date() -> Finding:
    detail = tr(
        "hooks, skills or the MCP server are missing or out of date", "フック、スキル、MCP に不足か古いものがあります"
    )
    return Finding("note", str(HOOKS), detail, str(RUN_INSTALL))


def to_remove(key: str, path: Path) -> str:
    return tr(f"remove `{key}` from {tilde(path)}", f"{tilde(path)} から `{key}` を消してください")


def switched_off(key: str, path: Path) -> Finding:
    detail = tr("all hooks are switched off", "すべてのフックが無効になっています")
    return Finding("fault", str(HOOKS), detail, to_remove(key, path))


def tried(commands: Collection[str], edit_payload: Mapping[str, object]) -> Iterator[Finding]:
    """Of all our commands in an agent's settings. `edit_payload` is the agent's, for an edit of TEST_FILE."""
    edit = next((command for command in commands if _EDIT_HOOK in command), "")
    if edit and records_an_edit(edit, edit_payload):
        yield Finding(
            "ok", str(HOOKS), tr("the edit hook recorded a test edit", "編集フックは試しの編集を記録しました")
        )
    else:
        detail = tr("the edit hook did not record a test edit", "編集フックが試しの編集を記録しませんでした")
        yield Finding("fault", str(HOOKS), detail, str(RUN_INSTALL))
    if not all(map(starts, {command for command in commands if _EDIT_HOOK not in command})):
        detail = tr("the session and subagent hooks do not start", "セッションとサブエージェントのフックが起動しません")
        yield Finding("fault", str(HOOKS), detail, str(RUN_INSTALL))


def records_an_edit(command: str, payload: Mapping[str, object]) -> bool:
    """`payload` is the agent's, for an edit of TEST_FILE."""
    with tempfile.TemporaryDirectory() as ledger:
        quiet = _run(command, payload, CLAUDE_LEDGER_DIR=ledger) == b""
        return quiet and [edit.file for edit in Edits(Path(ledger).glob("*.jsonl"), None, Scope(Settings()))] == [
            TEST_FILE
        ]


def starts(command: str) -> bool:
    return _run(command, {"hook_event_name": "Doctor"}) == b"ready\n"


def _run(command: str, payload: Mapping[str, object], **variables: str) -> bytes | None:
    """As an agent would, but from a scratch folder with nothing on PATH. None if it fails."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PATH": scratch, "XDG_STATE_HOME": scratch} | variables
        given = json.dumps(payload).encode()
        try:
            done = subprocess.run(
                command, shell=True, input=given, capture_output=True, cwd=scratch, env=environment, timeout=15
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
    return done.stdout if done.returncode == 0 else None
