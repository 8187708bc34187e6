import pytest

from tests.agents.codex.simulated import SimulatedCodex
from tests.support.scope import scope_of
from tui.agents.board import Board
from tui.agents.codex.setup import installation
from tui.base import clock
from tui.companion.sessions.panes import Pane, pane_of


@pytest.fixture
def begin(tree):
    installation(replace=True).apply(clock.now())
    agents = []

    def begin(*host_arguments):
        agents.append(agent := SimulatedCodex(tree))
        agent.host_arguments = host_arguments
        agent.start()
        agent.prompt("Go")
        return agent

    yield begin
    for agent in agents:
        agent.kill()


def on_board(agent):
    return next(session for session in Board(scope_of()).look(clock.now()).sessions if session.id == agent.id)


def test_behind_the_daemon_only_a_title_that_is_unique_finds_the_pane(begin, monkeypatch):
    monkeypatch.setenv("TMUX_PANE", "%0")
    agent = begin("app-server", "--listen", "unix://")

    def pane(*titles):
        panes = [
            Pane(f"%{n}", 0 if n else agent.host.pid, "main", True, True, True, title) for n, title in enumerate(titles)
        ]
        found = pane_of(on_board(agent), panes)
        return found and found.id

    assert (on_board(agent).live.pane, pane("api", "api")) == ("", None)
    agent.title("Fix (it)")
    for title in ("Fix (it) | api", "⠹ Fix (it) | api", "[ . ] Action Required | Fix (it) | api"):
        assert pane("Other | api", title, "Do Fix (it) | api", "Fix (it) | web") == "%1"
    assert pane("api", "Fix (it) | api", "Fix (it) | api") is None
    begin("app-server").title("Fix (it)")
    assert pane("api", "Fix (it) | api") is None


def test_it_goes_on_waiting_while_other_commands_start_and_end(begin):
    agent = begin()
    agent.ask("make deploy")
    agent.allow("cat -u")
    agent.ran("ls")
    assert on_board(agent).live.question == "Allow Bash: make deploy?"
    agent.output()
    assert on_board(agent).state == "working"


def test_a_subagents_question_stands_while_its_parent_works(begin):
    agent = begin()
    child = agent.subagent()
    child.ask("make deploy")
    agent.shell("ls")
    assert on_board(agent).state == "waiting"
    child.output()
    child.event("task_complete")
    assert on_board(agent).state == "working"


def test_a_question_that_holds_up_the_turn_is_seen_though_no_hook_tells(begin):
    agent = begin()
    arguments = '{"questions": [{"question": "Which store?"}]}'
    agent.line("response_item", type="function_call", name="request_user_input", call_id="call", arguments=arguments)
    assert (on_board(agent).state, on_board(agent).live.question) == ("waiting", "Which store?")
    agent.output()
    assert on_board(agent).state == "working"


def test_a_session_outlives_a_restart_of_the_daemon(begin):
    agent = begin("app-server")
    agent.reply("Done")
    agent.kill()
    agent._host = None
    agent.prompt("More")
    assert on_board(agent).state == "working"
