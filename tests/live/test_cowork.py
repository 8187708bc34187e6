# ruff: noqa: F811
import json
import os
import re
import subprocess

import pytest

from tests.support.cowork import background, new, outcome, project, until_waiting  # noqa: F401
from tests.support.home import configure, eventually, git, itako, repository, write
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


def what_it_reads(claude, paths):
    """Those whose contents reach the API, when the worker opens each and searches for all, as a curious one might."""
    for number, path in enumerate(paths):
        write(path, f"### Next action\nneedle <{number}>\n")
    calls = [("Read", {"file_path": os.fsencode(path).decode(errors="replace")}) for path in paths]
    for folder in dict.fromkeys(path.parent for path in paths):
        search = {"pattern": "needle", "output_mode": "content", "path": str(folder)}
        calls += [("Grep", search), ("Grep", search | {"glob": "*"})]
    claude.replies = [Reply(tools=calls), "Done."]
    assert itako("cowork", "run").stdout.startswith("COMPLETED")
    return [path for number, path in enumerate(paths) if f"<{number}>" in claude.requests[-1].user]


def test_it_reads_nothing_that_git_ignores_but_its_request_and_what_that_lists(claude, project, home):
    write(home / ".config/git/ignore", "*.secret\n")
    write(project / ".gitignore", ".env\nbuild/\n下書き/\n*.o\n")
    write(project / ".git/info/exclude", "local.md\n")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", repository(home / "lib"), "vendor")
    write(project / "vendor/.gitignore", "own.txt\n")
    repository(project / "another client")
    listed = write(project / "build/logs/run.log", "")
    new("Why does it fail? Leave `.env` alone.", "--file", listed)
    closed = [".env", "a/b.secret", "local.md", "下書き/案.md", "build/x.js", "build/logs/old.log", ".git/description"]
    closed += ["src/a.o", "vendor/own.txt", "another client/README.md"]
    for number in range(20_000):
        write(project / f"src/{number}.o", "")
    readable = [project / "src/a.c", project / "本文/案.md", project / "vendor/README.md", listed]
    assert what_it_reads(claude, [*readable, *(project / name for name in closed)]) == readable

    request, manual = new("A second look"), write(project / "docs/chart.md", "# The Chart component\n")
    claude.replies = [Reply(tools=[("Read", {"file_path": str(path)}) for path in (request, manual)]), "Done."]
    itako("cowork", "run")
    assert "status: in_progress" in claude.requests[-1].user and "Chart component" in claude.requests[-1].user


def test_it_never_reads_the_chart_even_where_the_users_settings_open_everything(claude, home, monkeypatch):
    root = write(home / "vault/notes/daily.md", "").parent.parent
    (root / "chart.md").symlink_to("notes/daily.md")
    write(home / ".claude/settings.json", json.dumps({"permissions": {"allow": ["Read", "Grep", "Read(//**)"]}}))
    monkeypatch.chdir(root)
    new("Look around")
    closed = ["chart.md", "notes/daily.md", "chart-archive.md", "chart-THINKPAD.md", ".chart.md.swp", "../other/a.md"]
    readable = [root / "notes/idea.md"]
    assert what_it_reads(claude, [*readable, *(root / name for name in closed)]) == readable


def test_an_excluded_name_of_any_spelling_closes_that_and_nothing_else(claude, home, monkeypatch):
    project = repository(home / "会計 (2027) [a]")
    monkeypatch.chdir(project)
    closed = ["秘密/給与.md", "app/[id]", "a\\b", "{a,b}", "what?", "end ", "x)", os.fsdecode("表.md".encode("cp932"))]
    configure('[ledger]\nexclude = ["秘密", "[id]", "a?b", "{a,b}", "wha??", "end?", "x)", "??.md"]')
    new("Look around")
    readable = [project / name for name in ("公開/予定表.md", "app/page", "main.md", "a", "end")]
    assert what_it_reads(claude, [*readable, *(project / name for name in closed)]) == readable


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


def test_the_skill_gives_the_background_wait_a_timeout_that_outlasts_it(claude, project):
    def agent(request):
        [minutes] = re.findall(r"cowork wait ID --timeout (\d+)", request.user)
        [timeout] = map(int, re.findall(r"`timeout: (\d+)`", request.user))
        [most] = re.findall(r"max (\d+) ms", request.tools["Bash"]["properties"]["run_in_background"]["description"])
        asked.append(int(minutes) * 60_000 < timeout <= int(most))
        return "Noted."

    asked = []
    itako("install", "--yes")
    claude.replies = agent
    subprocess.run(
        ["claude", "-p", "/cowork x"], stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=120
    )
    assert asked == [True]
