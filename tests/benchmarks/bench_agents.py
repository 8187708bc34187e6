"""Codex's and Gemini CLI's hooks; and the app with the histories of five agents, beside itself with none."""

import json
import subprocess
from contextlib import ExitStack
from datetime import timedelta

from tests.agents.test_contract import KINDS
from tests.benchmarks.harness import PYTHON, Row, process, side_by_side
from tests.benchmarks.terminal import Terminal, first_paints
from tests.support.charts import ENGLISH
from tests.support.home import ITAKO, repository, write
from tests.support.ledger import recorded, shell_hook
from tests.support.sessions import listed
from tui.agents.install.commands import edit_command, session_command
from tui.base import clock

SESSIONS, TURNS, EDITS = 200, 4, 3
IDLE_SECONDS = 320
"""Long enough for the look at every history, which comes each five minutes."""
LINE = 'const greeting = "hello, " + name + "!";\n'


def _edit_payloads(lines):
    patch = f"*** Begin Patch\n*** Add File: src/a.ts\n{f'+{LINE}' * lines}*** End Patch"
    display = {"filePath": "/repo/src/a.ts", "originalContent": LINE * lines}
    yield "codex", {"tool_name": "apply_patch", "tool_input": {"command": patch}}
    yield "gemini", {"tool_name": "replace", "tool_response": {"returnDisplay": display}}


def _edit_hook_rows():
    baseline = f"bash, flock and {subprocess.check_output(['jq', '--version'], text=True).strip()}"
    for size, lines in (("", 5), (", 1 MB payload", 25_000)):
        for agent, fields in _edit_payloads(lines):
            payload, before = json.dumps({"session_id": "s1", "cwd": "/repo"} | fields).encode(), len(recorded())
            hooks = (process(["sh", "-c", hook], payload) for hook in (edit_command(agent), shell_hook()))
            ours, theirs = side_by_side(*hooks, rounds=41)
            assert len(recorded()) == before + 42  # A hook that fails still exits 0, and would look quick.
            yield Row(f"{agent}: edit hook{size}", ours, "ms", baseline, theirs, 0.5)


def _write_histories(home):
    trees, now = [repository(home / f"work/project{number}") for number in range(12)], clock.now()
    for number in range(SESSIONS):
        for kind in KINDS:
            agent = kind(trees[number % 12], at=now - timedelta(hours=2 + number * 3.5))
            agent.start()
            for turn in range(TURNS):
                agent.prompt(f"Step {turn} of task {number}: make the client retry")
                agent.shell("npm test", LINE * 400)
                for edit in range(EDITS):
                    agent.edit(f"src/file{number * edit % 50}.ts")
                agent.reply("The client now retries with jitter, and two tests still fail. " * 10)
            agent.end()
    return trees[0]


def _session_hook_rows(tree):
    events = {
        "codex": ("SessionStart", "UserPromptSubmit", "Stop"),
        "gemini": ("SessionStart", "BeforeAgent", "AfterAgent"),
    }
    for kind in (kind for kind in KINDS if kind.name in events):
        agent = kind(tree)
        agent.start()
        agent.prompt("Go")
        agent.reply("Done")
        where = {"session_id": agent.id, "cwd": str(tree), "transcript_path": str(agent.history)}
        payloads = (json.dumps(where | {"hook_event_name": event}).encode() for event in events[kind.name])
        hooks = (process(["sh", "-c", session_command(kind.name)], payload) for payload in payloads)
        python, *times = side_by_side(process(PYTHON), *hooks)
        for event, taken in zip(events[kind.name], times, strict=True):
            yield Row(f"{kind.name}: {event} hook", taken, "ms", "`python -c pass`", python, 15)


def _app_rows(home):
    apps = []
    for own in (home, home / "no-histories"):
        write(own / ".config/itako-tui/config.toml", "[notify]\ndesktop = false\n")
        root = write(own / "notes/chart.md", ENGLISH).parent
        apps.append((["env", f"HOME={own}", ITAKO, "--root", root], "Write the login tests"))
    what = f"{SESSIONS * len(KINDS):,} sessions of {len(KINDS)} agents"
    yield Row(f"first paint, {what}, not yet read", *_beside(first_paints(*apps), "ms"), 1.1)
    sessions = listed("--since", "40d").values()
    assert [session["edits"] for session in sessions] == [TURNS * EDITS] * SESSIONS * len(KINDS)
    yield Row(f"first paint, {what}", *_beside(first_paints(*apps), "ms"), 1.1)
    with ExitStack() as stack:
        running = [stack.enter_context(Terminal(*command)) for command, _ in apps]

        def used_after(seconds):
            for _ in range(seconds):
                for terminal in running:
                    terminal.drain(0.5)
            return [terminal.cpu_seconds() for terminal in running]

        before, after = used_after(20), used_after(IDLE_SECONDS)
        shares = [(end - start) / IDLE_SECONDS * 100 for start, end in zip(before, after, strict=True)]
        yield Row(f"idle, share of a core, {what}", *_beside(shares, "%"))
        yield Row(f"idle, share of a core, {what}", shares[0], "%", most=0.05)
        yield Row(f"idle, memory, {what}", *_beside([terminal.megabytes() for terminal in running], "MB"))


def _beside(values, unit):
    return values[0], unit, "no history", values[1]


def rows(home):
    tree = _write_histories(home)
    yield from _app_rows(home)
    yield from _session_hook_rows(tree)
    yield from _edit_hook_rows()
