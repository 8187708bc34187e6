"""Plans with a past: files and commits at chosen times."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta, timezone

from tests.support.home import git, itako, write
from tui.base import places

TOKYO = timezone(timedelta(hours=9))


def at(hour, minute=0, day=10):
    return datetime(2026, 8, day, hour, minute, tzinfo=TOKYO)


def checklist(marks, verify="true"):
    """`checklist("x  ")` has three items, of which the first is ticked."""
    names = ("parse the header", "cache replies", "write docs", "ship it")
    boxes = "".join(f"- [{mark}] {name}\n" for mark, name in zip(marks, names, strict=False))
    return f"# Plan\n\n## Purpose\nA faster client.\n\n## How to verify\n`{verify}`\n\n## Checklist\n{boxes}"


def save(path, text, when):
    os.utime(write(path, text), (when.timestamp(), when.timestamp()))
    return path


def commit(tree, when, subject="Work"):
    if not (tree / ".git").exists():
        git(tree, "init", "-q", "-b", "main")
    git(tree, "add", ".")
    dates = {"GIT_AUTHOR_DATE": when.isoformat(), "GIT_COMMITTER_DATE": when.isoformat()}
    git(tree, "commit", "-q", "--allow-empty", "-m", subject, env=os.environ | dates)
    return git(tree, "rev-parse", "HEAD")


def shown(*arguments, **options):
    return json.loads(itako("plan", *arguments, "--json", **options).stdout)


def is_gone(pid_file):
    state = subprocess.run(["ps", "-o", "state=", "-p", pid_file.read_text().strip()], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def edited(file, when, session="s1", times=1):
    """What the edit hook leaves in the ledger."""
    utc = when.astimezone(UTC)
    line = {"ts": f"{utc:%FT%TZ}", "session": session, "agent": "main", "tool": "Edit", "file": str(file)}
    places.ledger_folder().mkdir(parents=True, exist_ok=True)
    with open(places.ledger_folder() / f"{utc:%F}.jsonl", "a") as ledger:
        ledger.write((json.dumps(line, separators=(",", ":")) + "\n") * times)
