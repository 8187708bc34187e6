"""OpenCode's and Copilot CLI's edit hooks beside bash, flock and jq, and reading OpenCode's database."""

import json
import subprocess
import time

from tests.agents.opencode.simulated import TOKENS, connect
from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.ledger import edit_payload, recorded, shell_hook
from tui.agents.install.commands import edit_command
from tui.agents.refresh import refresh
from tui.base import clock
from tui.base.settings import Settings

LINE = 'const greeting = "hello, " + name + "!";\n'
ROUNDS = 41


def copilots(text):
    patch = f"*** Begin Patch\n*** Add File: a.ts\n{text}*** End Patch"
    return {"session_id": "s", "cwd": "/repo", "tool_name": "Edit", "tool_input": patch}


def hook_rows():
    jq = subprocess.check_output(["jq", "--version"], text=True).strip()
    step = [{"command": "make", "started": 1}]
    for what, lines, agent, payload in (
        # Our plugin sends only the paths, however large the file is.
        ("OpenCode's edit hook", 5, "opencode", {"tool": "edit", "metadata": {"filediff": {"file": "/repo/a.ts"}}}),
        ("the same for a command", 5, "opencode", {"tool": "bash", "changed": ["/repo/built.js"], "step": step}),
        ("Copilot CLI's edit hook", 5, "copilot", copilots(LINE * 5)),
        ("the same, 1 MB payload", 25_000, "copilot", copilots(LINE * 25_000)),
    ):
        step[0]["started"] = time.time() * 1000
        usual = edit_payload("/repo/a.ts", tool_response={"originalFile": LINE * lines})
        before, jobs = len(recorded()), ((edit_command(agent), payload), (shell_hook(), usual))
        ours, theirs = side_by_side(*(process(["sh", "-c", x], json.dumps(y).encode()) for x, y in jobs), rounds=ROUNDS)
        assert len(recorded()) - before == 2 * (ROUNDS + 1)
        yield Row(what, ours, "ms", f"bash, flock and {jq}", theirs, 0.5)


def fill(home, numbers):
    """Sessions of a prompt and fifty steps, each of which edits a file."""
    with connect() as database:
        database.execute("BEGIN")
        for number in numbers:
            session, at = f"ses_{number:05}", int(time.time() - 3600 * (number + 1)) * 1000
            database.execute("INSERT INTO session VALUES (?, NULL, ?, 'A task', ?, ?)", (session, str(home), at, at))
            for step in range(51):
                key, times = f"{session}{step:03}", (at + step * 1000,) * 2
                metadata = {"diff": LINE * 90, "filediff": {"file": f"{home}/{step % 7}.ts"}}
                edit = {"type": "tool", "tool": "edit", "state": {"status": "completed", "metadata": metadata}}
                message = {"role": "assistant" if step else "user", "tokens": TOKENS, "finish": "stop"}
                database.execute(
                    "INSERT INTO message VALUES (?, ?, ?, ?, ?)", (key, session, *times, json.dumps(message))
                )
                for index, part in enumerate([{"type": "text", "text": "Some words. " * 10}, *[edit] * bool(step)]):
                    row = (f"{key}{index}", key, session, *times, json.dumps(part))
                    database.execute("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", row)
        database.execute("COMMIT")


def rows(home):
    (home / ".copilot/session-state/s").mkdir(parents=True)
    yield from hook_rows()
    for first, total in ((0, 100), (100, 1000)):
        fill(home, range(first, total))
        start = time.process_time()
        refresh(Settings(), clock.now())
        yield Row(
            f"first read of {total - first} OpenCode sessions, 0.2 MB each (CPU)", (time.process_time() - start) * 1000
        )
        yield Row(f"a look at {total:,} that are unchanged", *side_by_side(lambda: refresh(Settings(), clock.now())))
