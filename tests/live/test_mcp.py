"""The real Claude Code CLI, with the server that `install` registered."""

import json
import shutil
import subprocess

import pytest

from tests.support.cowork import answer, root_in, until_waiting
from tests.support.home import ITAKO, configure, itako, repository, write
from tests.support.model_server import Reply
from tui.base.threads import in_background
from tui.records.chart.chart import read_chart

pytestmark = pytest.mark.live


def tool(tool_name, **arguments):
    return Reply(tools=((f"mcp__itako__{tool_name}", arguments),))


def bash(command):
    return Reply(tools=(("Bash", {"command": command}),))


def run_claude(folder, prompt="Do the work.", allowed=("mcp__itako", "Bash", "Agent")):
    command = ["claude", "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", *allowed]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def project(home):
    return repository(home / "my api")


@pytest.fixture
def chart(claude, home):
    root = root_in(home)
    configure('root = "~/itako"')
    itako("install", "--yes", "--agent", "claude-code")
    return root / "chart.md"


@pytest.fixture
def sandbox(home):
    """List it before `chart`."""
    trial = ["bwrap", "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "true"]
    if not (shutil.which("bwrap") and shutil.which("socat")) or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("Claude Code's sandbox needs bubblewrap and socat, and leave to make namespaces")
    write(home / ".claude/settings.json", json.dumps({"sandbox": {"enabled": True, "allowUnsandboxedCommands": False}}))


def test_a_memo_and_a_log_are_saved_from_a_sandbox_that_stops_the_commands(claude, sandbox, chart, project, home):
    claude.replies = [
        bash(f"'{ITAKO}' memo by the command; '{ITAKO}' logs save a.md text"),
        tool("memo", text="buy milk"),
        tool("save_log", name="reviewer-auth", text="# Found a race"),
        tool("search", words="race"),
        "Done.",
    ]
    run_claude(write(project / "src/a.py", "").parent, "/memo buy milk")
    assert "`memo` tool" in claude.requests[0].user and "buy milk" in claude.requests[0].user
    assert claude.requests[1].user.count("the file system is read-only") == 2
    assert [(memo.body, memo.projects) for memo in read_chart(chart).memos] == [("buy milk", ("~/my api",))]
    (log,) = home.glob("cclogs/my_api/*-reviewer-auth.md")
    assert f"{log}:1  # Found a race" in claude.requests[-1].user


def test_a_request_is_made_and_its_result_heard_from_the_sandbox(claude, sandbox, chart, project, home):
    path = project / "ops/active/cowork-pending.md"

    def identifier():
        return path.read_text().split()[2]

    def work():
        until_waiting(path)
        write(project / f"ops/active/cowork-result-{identifier()}.md", "One blocker.")
        answer(path)

    steps = [lambda: tool("cowork_new", task="Review"), lambda: tool("cowork_wait", id=identifier()), lambda: "Done."]
    claude.replies, worker = lambda _: steps.pop(0)(), in_background(work)
    run_claude(project, "/cowork the cache")
    worker.result()
    assert "COMPLETED" in claude.requests[-1].user and "One blocker." in claude.requests[-1].user
    assert str(project) in (home / ".local/state/itako-tui/projects.json").read_text()


def test_the_tools_wait_for_the_users_permission(claude, chart, project):
    claude.replies = [tool("memo", text="buy milk"), "Done."]
    run_claude(project, allowed=["Read"])
    assert "permission" in claude.requests[-1].user.removeprefix(claude.requests[0].user)
    assert "buy milk" not in chart.read_text()


def test_a_subagent_that_saves_its_own_log_is_not_filed_twice(claude, chart, project, home):
    delegate = Reply(tools=(("Agent", {"description": "Help", "prompt": "Go.", "subagent_type": "general-purpose"}),))
    scripts = {False: [delegate], True: [tool("save_log", name="reviewer-auth", text="# Mine"), "Saved."]}
    claude.replies = lambda request: scripts[request.subagent].pop(0) if scripts[request.subagent] else "Done."
    run_claude(project)
    assert len(list(home.glob("cclogs/my_api/*-reviewer-auth.md"))) == 1
    assert not list(home.glob("cclogs/my_api/*-general-purpose-*.md"))


@pytest.mark.parametrize("folder", ["", "config"])
def test_a_session_that_was_running_keeps_what_install_wrote(claude, project, home, monkeypatch, folder):
    if folder:
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / folder))
    claude.replies = [bash(f"'{ITAKO}' install --yes --agent claude-code"), "Done."]
    run_claude(project)
    claude.replies = [tool("cowork_list"), "Done."]
    run_claude(project)
    assert "no requests" in claude.requests[-1].user
    itako("uninstall", "--yes", "--agent", "claude-code")
    left = json.loads((home / folder / ".claude.json").read_text())
    assert left and "mcpServers" not in left
