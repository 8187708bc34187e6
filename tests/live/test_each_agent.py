"""What holds alike for the real Codex, Gemini CLI, OpenCode and Copilot CLI."""

import sys

import pytest

from tests.live.real import RealCodex, RealCopilot, RealGemini, RealOpenCode, real  # noqa: F401
from tests.live.window import only_session
from tests.support.charts import make_root
from tests.support.home import itako, repository
from tests.support.model_server import Reply
from tests.support.sessions import listed
from tui.agents import failures, setups
from tui.agents.adapters import ADAPTERS
from tui.base import clock

pytestmark = pytest.mark.live


@pytest.fixture
def tree(home):
    return repository(home / "api")


@pytest.fixture(params=[RealCodex, RealGemini, RealOpenCode, RealCopilot], ids=lambda kind: kind.name)
def agent(request, real):  # noqa: F811
    return real(request.param)


@pytest.fixture
def installed(agent, tree):
    itako("install", "--yes")
    agent.trust(tree)
    yield agent
    assert failures.recent(clock.now()) == []


def test_a_session_is_read_with_no_install_and_then_briefed_on(agent, tree):
    agent.trust(tree)
    agent.run(tree, "Clamp the jitter", agent.write(tree / "a.py"), agent.shell("echo 1 > b.py"), "2 tests still fail")
    files = [f"{tree}/a.py", *[f"{tree}/b.py"] * (agent.name == "opencode")]
    assert [only_session()[key] for key in ("agent", "title", "last_message", "files", "tokens")] == [
        *(agent.name, "Clamp the jitter", "2 tests still fail", files, {"input": 360, "output": 90})
    ]
    agent.run(tree, "Again", Reply("Credit is too low", status=400), status=1)
    assert "2 tests still fail" in itako("brief", cwd=tree).stdout
    assert len(listed()) == 2


def test_the_skills_are_offered_and_the_servers_tools_work_from_the_sandbox(installed, tree, home, monkeypatch):
    monkeypatch.setenv("ITAKO_ROOT", str(root := make_root()))
    if installed.name == "codex":  # The user's own yes, for a run in which nobody can be asked.
        installed.configure('[mcp_servers.itako.tools.memo]\napproval_mode = "approve"')
    first, *_ = installed.run(tree, "Leave a memo", installed.mcp("memo", text="Buy milk"), "Left.")
    assert "report-by-log" in first
    assert "Buy milk" in (root / "chart.md").read_text()


def test_it_works_as_before_once_our_package_has_gone(agent, tree, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/python")
        for change in setups.installation([ADAPTERS[agent.name]], lambda _: True).changes:
            change.apply(clock.now())
    agent.trust(tree)
    assert len(agent.run(tree, "Write it", agent.write(tree / "a.py"), "Done.")) == 2
    assert (tree / "a.py").exists()
