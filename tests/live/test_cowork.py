# ruff: noqa: F811
import re
import subprocess

import pytest

from tests.support.cowork import background, new, outcome, project, until_waiting  # noqa: F401
from tests.support.home import configure, eventually, itako, write
from tests.support.model_server import Reply

pytestmark = pytest.mark.live


def test_the_real_claude_reads_the_project_and_a_waiter_hears_its_answer(claude, project, background):
    write(project / "cache.py", "TTL = 4242\n")
    path = new("Review the cache", "--file", "cache.py", "--review")
    waiter = background("wait")
    until_waiting(path)
    claude.replies = [Reply(tools=[("Read", {"file_path": str(project / "cache.py")})]), "## Blockers\n\nNone."]
    assert itako("cowork", "run").stdout.endswith("## Blockers\n\nNone.\n")
    assert outcome(waiter, 0).endswith("None.\n")
    first, second = claude.requests
    assert set(first.tools) - {"DeferredToolPlaceholder"} == {"Read", "Glob", "Grep"}
    assert "Blind spots" in first.user and "TTL = 4242" in second.user
    assert "\nstatus: completed\n" in path.read_text()


def test_it_cannot_write_or_read_what_is_excluded_or_outside(claude, project, home):
    configure('[ledger]\nexclude = ["*.env", "秘密 (old)", "/**/keys"]')
    hidden = [project / "a/prod.env", project / "秘密 (old)/notes.md", project / "b/keys/id", home / "diary.md"]
    for path in hidden:
        write(path, "needle PRIVATE\n")
    write(project / "open.md", "needle PUBLIC\n")
    (project / "link.md").symlink_to(home / "diary.md")
    (project / "alias.md").symlink_to(hidden[0])
    write(project / ".claude/settings.json", '{"permissions": {"allow": ["Read(//**)", "Write", "Bash"]}}')
    new(f"Look at @{home}/diary.md and @a/prod.env")
    calls = [("Read", {"file_path": str(path)}) for path in (*hidden, project / "link.md", project / "alias.md")]
    calls += [("Grep", {"pattern": "needle", "output_mode": "content", "path": str(at)}) for at in (project, home)]
    calls += [("Write", {"file_path": str(project / "made"), "content": "x"}), ("Bash", {"command": "touch made"})]
    claude.replies = [Reply(tools=calls), Reply(tools=[("Glob", {"pattern": "**/*"})]), "Done."]
    itako("cowork", "run")
    seen = claude.requests[-1].user
    assert "PUBLIC" in seen and "PRIVATE" not in seen
    listing = seen.removeprefix(claude.requests[-2].user)
    assert "open.md" in listing and "prod.env" not in listing and "notes.md" not in listing
    assert not (project / "made").exists()


def test_an_api_error_fails_the_request_and_it_can_be_run_again(claude, project):
    path = new("Task")
    claude.replies = lambda _: Reply("no credit left", status=400)
    assert "no credit left" in itako("cowork", "run", status=3).stdout
    assert "\nstatus: failed\n" in path.read_text()
    claude.replies = ["Second try."]
    assert itako("cowork", "run").stdout.endswith("Second try.\n")


def test_cancelling_a_request_stops_the_real_claude(claude, project, background):
    new("Task")
    claude.replies = [Reply(fault="hang")]
    run = background("run")
    eventually(lambda: claude.requests)
    itako("cowork", "cancel")
    assert outcome(run, 3).startswith("CANCELLED")
    eventually(lambda: claude.requests[0].abandoned)


def test_the_installed_skill_gives_the_agent_a_command_that_writes_a_request(claude, project):
    def agent(request):
        if len(claude.requests) > 1:
            return "Paste the line."
        [command] = re.findall(r"(?s)```sh\n( +\S[^\n]* cowork new .*?)```", request.user)
        command = re.sub(r"(?m)^ +", "", command).replace("path/to/file", "README.md")
        return Reply(tools=[("Bash", {"command": command})])

    itako("install", "--yes")
    claude.replies = agent
    command = [
        "claude",
        "-p",
        "/cowork check the wording",
        "--permission-mode",
        "acceptEdits",
        "--allowedTools",
        "Bash",
    ]
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=120)
    assert "second agent: check the wording" in claude.requests[0].user
    assert "and do what it asks" in claude.requests[-1].user
    assert "# The title" in (project / "ops/active/cowork-pending.md").read_text()
