"""Twenty sessions of the real CLI, each told the truth about the one before, however that one ended."""

import re
import signal
import subprocess
from itertools import cycle, islice
from pathlib import Path

import pytest

from tests.support.home import eventually, git, itako, repository
from tests.support.model_server import Reply

pytestmark = pytest.mark.live

ENDINGS = {
    "normally": "ended normally",
    "max-turns": "ended mid-turn (interrupted, or out of turns)",
    "api-error": "ended on an API error",
    "interrupted": "ended mid-turn (interrupted, or out of turns)",
    "killed": "killed without warning",
}
SIGNALS = {"interrupted": signal.SIGINT, "killed": signal.SIGKILL}


def transcripts():
    return "".join(path.read_text() for path in Path.home().glob(".claude/projects/*/*.jsonl"))


def run_session(server, tree, number, way, commits):
    """Returns the session's requests."""
    tools = [("Write", {"file_path": str(tree / f"part{number}.txt"), "content": "work"})]
    if commits:
        tools.append(("Bash", {"command": f"git add part{number}.txt && git commit -qm 'Add part {number}'"}))
    last = {"normally": Reply(f"Wrote part {number}."), "api-error": Reply("scripted", status=400)}
    server.requests.clear()
    work = Reply(f"Writing part {number}.", tools=tuple(tools))
    server.replies = lambda _: work if len(server.requests) == 1 else last.get(way, Reply(fault="hang"))
    command = ["claude", "-p", "Carry on", "--permission-mode", "acceptEdits", "--allowedTools", "Bash(git:*)"]
    command += ["--max-turns", "1"] if way == "max-turns" else []
    with subprocess.Popen(command, cwd=tree, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as claude:
        try:
            if way in SIGNALS:
                eventually(lambda: len(server.requests) == 2, 90)
                eventually(lambda: f"Writing part {number}." in transcripts())  # They are written a moment later.
                claude.send_signal(SIGNALS[way])
            claude.wait(90)
        finally:
            claude.kill()
    return list(server.requests)


def test_each_of_twenty_sessions_is_briefed_truly_on_the_one_before(claude, home):
    tree = repository(home / "api")
    itako("install", "--yes")
    itako("plan", "init", "--verify", "touch ran", "--item", "write the parts", cwd=tree)
    ways, expected = [*islice(cycle(ENDINGS), 20), "normally"], None
    for number, way in enumerate(ways):
        commits = number % 2 == 1
        requests = run_session(claude, tree, number, way, commits)
        told = requests[0].system + requests[0].user
        assert "Next item: 1. write the parts" in told
        if expected:
            account, log = re.search(
                r"(?s)newest first:\n- [\d: -]+, (.*?)\n  Agent: claude-code\n  Log: (\S+)", told
            ).groups()
            assert re.sub(r" \(API Error[^\n]*\)", "", account) == expected
            with open(log) as report:
                assert f"- 1x part{number - 1}.txt" in report.read()
        if way == "normally":
            assert len(requests) == 2  # The hooks cost no turn.
        words = f"{'Wrote' if way == 'normally' else 'Writing'} part {number}."
        expected = (
            f"{ENDINGS[way]}: Carry on\n  Last message: {words}\n  Changes: 1 edit in 1 file (part{number}.txt ×1)"
        )
        expected += f', 1 commit ("Add part {number}")' if commits else ""

    reports = "".join(path.read_text() for path in (home / "cclogs/api").iterdir())
    assert reports.count("# Carry on") == len(ways)
    for number, way in enumerate(ways):
        assert f"> {'Wrote' if way == 'normally' else 'Writing'} part {number}." in reports
    assert "part0.txt" not in (tree / "PLAN.md").read_text()
    assert all(re.search(r"PLAN\.md|part\d+\.txt", line) for line in git(tree, "status", "-s").splitlines())
