"""The real Codex and Gemini CLI, set up by `install` and by the trust that it leaves to the user."""

import os
import signal
import time

import pytest

from tests.live.real import RealCodex, RealGemini, calling, real  # noqa: F401
from tests.live.window import Window, becomes, only_session
from tests.support.agent_server import text_of
from tests.support.home import ITAKO, eventually, git, itako, repository, write
from tests.support.ledger import recorded
from tests.support.model_server import Reply
from tests.support.sessions import listed
from tui.agents import doctor, failures, live
from tui.base import clock

pytestmark = pytest.mark.live


@pytest.fixture
def tree(home):
    return repository(home / "api")


@pytest.fixture(params=[RealCodex, RealGemini], ids=["codex", "gemini"])
def agent(request, real):  # noqa: F811
    return real(request.param)


@pytest.fixture
def installed(agent, tree):
    itako("install", "--yes")
    agent.trust(tree)
    yield agent
    assert failures.recent(clock.now()) == []


def test_doctor_names_the_trust_that_is_lacking_until_the_user_gives_it(agent, tree, monkeypatch):
    monkeypatch.chdir(tree)
    assert "trust" in itako("install", "--yes").stdout.partition("Left for you to do")[2]
    assert ["trust" in finding.detail for finding in doctor.findings() if finding.level != "ok"] == [True]
    agent.trust(tree)
    assert {finding.level for finding in doctor.findings()} == {"ok"}


def test_a_subagents_edit_and_report_count_to_its_parent(installed, tree, home):
    def in_codex(request):
        return '"name":"spawn_agent","namespace"' not in request.raw.decode() and "Do your part" in text_of(request)

    if installed.name == "codex":
        spawn = calling(
            "collaboration.spawn_agent", {"task_name": "part", "message": "Do your part", "fork_turns": "none"}
        )
        main, last = [spawn, calling("collaboration.wait_agent", {"timeout_ms": 120_000})], "# Found a race"
        is_subagent = in_codex
    else:
        main = [calling("invoke_agent", {"agent_name": "generalist", "prompt": "Do your part"})]
        last, is_subagent = (
            calling("complete_task", {"result": {"response": "# Found a race"}}),
            lambda r: b'"complete_task"' in r.raw,
        )
    scripts = {False: [*main, "Done."], True: [installed.write(tree / "sub.py"), last]}
    installed.run_with(tree, "Delegate", lambda request: scripts[is_subagent(request)].pop(0))
    assert [only_session()[key] for key in ("last_message", "edits")] == ["Done.", 1]
    assert [line["session"] for line in recorded()] == [only_session()["id"]]
    assert sum("# Found a race" in log.read_text() for log in home.glob("cclogs/api/*.md")) == 1


def test_the_board_is_right_after_each_step(installed, tree, tmux):
    agent, waits = installed, "until [ -e go ]; do sleep 0.1; done; git commit -q --allow-empty -m Waited"
    window, tool = Window(tmux, tree, agent.command), {"codex": "Bash", "gemini": "Shell"}[agent.name]
    agent.script(agent.shell(waits, asks=True), "Made it.")
    window.say("Make it")
    becomes("waiting", f"Allow {tool}: {waits}?")
    window.shows("Yes, proceed", "Allow once")
    time.sleep(1)
    window.press("Enter")
    becomes("working", None)
    write(tree / "go", "")
    becomes("idle", None)
    assert only_session()["last_message"] == "Made it."
    assert git(tree, "log", "-1", "--format=%s") in itako("brief", cwd=tree).stdout

    agent.script(agent.shell("touch ../refused", asks=True))
    window.say("Ask again")
    becomes("waiting", f"Allow {tool}: touch ../refused?")
    window.shows("Yes, proceed", "Allow once")
    window.press("Escape")
    becomes("idle", None)

    agent.script(Reply(fault="hang"))
    window.say("Think")
    becomes("working", None)
    eventually(lambda: agent.server.requests, 90)
    window.press("Escape")
    becomes("idle", None)

    agent.script(Reply("Credit is too low", status=400))
    window.press("C-u")
    window.say("Fail")
    becomes("failed", None)
    assert "Credit is too low" in itako("sessions").stdout

    agent.script(Reply(fault="hang"))
    window.say("Die")
    becomes("working", None)
    os.kill(live.statuses()[0].pid, signal.SIGKILL)
    becomes()
    assert only_session()["state"] == "killed"


def test_resume_reopens_the_conversation(installed, tree, tmux, home):
    installed.run(tree, "Remember the zebra", "Remembered.")
    session = only_session()["id"]
    window = Window(tmux, home, ITAKO, "sessions", "resume", session[:13])
    installed.script("Still here.")
    window.say("Go on")
    window.shows("Still here.")
    becomes("idle", None)
    assert "Remember the zebra" in text_of(installed.server.requests[0])
    assert [only_session()[key] for key in ("id", "last_message")] == [session, "Still here."]
    shown = itako("sessions", "show", session).stdout
    assert [shown.count(text) for text in ("Remembered.", "Still here.")] == [1, 1]


def test_behind_codexs_daemon_jump_finds_each_session_by_its_panes_title(real, tree, tmux):  # noqa: F811
    codex = real(RealCodex)
    itako("install", "--yes")
    codex.configure(f'[projects."{tree}"]\ntrust_level = "trusted"')
    first = Window(tmux, tree, "codex")
    first.shows("Trust all and continue")
    time.sleep(1)
    first.press("Down", "Enter")
    codex.script("Done.", codex.shell("touch ../x", asks=True))
    first.say("Quick one")
    becomes("idle", None)
    assert "Left for you" not in itako("install").stdout
    second = Window(tmux, tree, "codex")
    second.say("Ask me")
    second.shows("Yes, proceed")
    eventually(lambda: [each["state"] for each in listed("--live").values()] == ["waiting", "idle"])
    assert [each["pane"] for each in listed("--live").values()] == [None, None]
    itako("jump", env=os.environ | {"TMUX": f"{tmux.folder}/socket,0,0"})
    assert tmux.run("display-message", "-p", "-t", "main", "#{pane_id}").strip() == second.pane


def test_the_turns_that_gemini_writes_again_when_it_compresses_are_shown_once(real, tree, tmux):  # noqa: F811
    gemini = real(RealGemini)
    gemini.trust(tree)
    window = Window(tmux, tree, "gemini")
    for number in range(5):
        words = " ".join(f"word{number}{n}" for n in range(300))
        gemini.script(Reply(f"{words}\n\nAnswer {number}", input_tokens=50_000))
        window.say(f"Question {number}")
        window.shows(f"Answer {number}")
    window.say("/compress")
    window.shows("compressed from")
    shown = itako("sessions", "show", only_session()["id"]).stdout
    assert [shown.count(f"{word} 4") for word in ("Question", "Answer")] == [1, 1]
    assert "complexity" not in shown
