"""Trying installed hooks for real, on a scratch ledger."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tui.base.settings import Settings
from tui.base.words import Phrase
from tui.records.ledger.read import Edits
from tui.records.scope import Scope

HOOKS = Phrase("hooks", "フック")
RUN_INSTALL = Phrase("run `itako-tui install`", "`itako-tui install` を実行してください")
TEST_FILE = "/itako-tui doctor/試し.txt"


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
