"""Ledger files, our installed hooks, and the shell scripts that people use in their place."""

import json
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.home import write
from tui.agents.claude_code.wiring import edit_hook
from tui.base import places

SHELL_HOOK = """#!/usr/bin/env bash
folder=${CLAUDE_LEDGER_DIR:-~/.claude/ledger}
mkdir -p "$folder"
day=$(date -u +%F)
exec 9>"$folder/.lock"
flock 9
jq -c --arg now "$(date -u +%FT%TZ)" '
  {ts: $now, session: .session_id, agent: (.agent_id // "main"), tool: .tool_name,
   file: (.tool_input | .file_path // .notebook_path)} | select(.file)' >>"$folder/$day.jsonl"
"""
JQ_REPORT = """
group_by(.file)
| map([(map(.ts) | max), "\\(length)x", (map(.agent) | unique | join(",")), .[0].file])
| sort_by(.[0])[] | join("  ")
"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {', '.join(programs)}")


def shell_hook(path=None):
    script = write(path or Path.home() / ".claude/hooks/my-ledger.sh", SHELL_HOOK)
    script.chmod(0o755)
    return script


def line(at, file, agent="main", session="s1", tool="Edit"):
    ts = at if isinstance(at, str) else f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    fields = {"ts": ts, "session": session, "agent": agent, "tool": tool, "file": str(file)}
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False) + "\n"


def add(day, data):
    """Append anything to the file of a UTC day."""
    path = places.ledger_folder() / f"{day}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as file:
        file.write(data if isinstance(data, bytes) else data.encode())
    return path


def record(at, file, times=1, **fields):
    at = datetime.fromisoformat(at) if isinstance(at, str) else at
    return add(at.astimezone(UTC).date(), line(at, file, **fields) * times)


def recorded():
    files = sorted(places.ledger_folder().glob("*.jsonl"))
    return [json.loads(each) for path in files for each in path.read_bytes().splitlines()]


def edit_payload(file, **more):
    base = {"hook_event_name": "PostToolUse", "session_id": "s1", "tool_name": "Edit"}
    return base | {"tool_input": {"file_path": str(file)}} | more


def run_hook(payload, hook=edit_hook, **options):
    """Run a hook as Claude Code does, and check that the agent would notice nothing."""
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    done = subprocess.run(hook()["command"], shell=True, input=data, capture_output=True, timeout=120, **options)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
