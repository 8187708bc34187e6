"""What only the real OpenCode and Copilot CLI can show."""

import os
import signal
import subprocess
import time

import pytest

from tests.live.real import RealCopilot, RealOpenCode, calling, real  # noqa: F401
from tests.live.window import Window, becomes, only_session
from tests.support.agent_server import text_of
from tests.support.home import ITAKO, eventually, git, itako, repository, write
from tests.support.ledger import recorded
from tests.support.model_server import Reply
from tests.support.sessions import listed
from tui.agents import doctor, failures, live
from tui.base import clock

# ruff: noqa: F811
pytestmark = pytest.mark.live

PATCH = (
    "*** Begin Patch\n*** Add File: 追加.txt\n+x\n*** Update File: old.txt\n*** Move to: moved.txt\n@@\n-old\n+new\n"
    "*** Delete File: gone.txt\n*** End Patch"
)
COLOURS = [{"label": name, "description": name} for name in ("red", "blue")]
QUESTIONS = {
    "opencode": calling(
        "question", {"questions": [{"question": "Which one?", "header": "Colour", "options": COLOURS}]}
    ),
    "copilot": calling(
        "ask_user", {"message": "Which one?", "requestedSchema": {"properties": {"a": {"type": "string"}}}}
    ),
}


@pytest.fixture
def tree(home):
    return repository(home / "my api")


@pytest.fixture(params=[RealOpenCode, RealCopilot], ids=lambda kind: kind.name)
def agent(request, real, tree):
    agent = real(request.param)
    itako("install", "--yes", "--agent", agent.name)
    agent.trust(tree)
    yield agent
    assert failures.recent(clock.now()) == []


def delegating(agent, prompt):
    kind = {"subagent_type": "general"} if agent.name == "opencode" else {"agent_type": "general-purpose", "name": "a"}
    return calling("task", {"prompt": prompt, "description": "A part", **kind})


def test_the_ledger_and_the_history_each_give_exactly_the_edits(agent, tree, monkeypatch, home):
    for name in ("old", "gone"):
        write(tree / f"{name}.txt", f"{name}\n")
    if agent.name == "opencode":
        agent.configure(model="scripted/gpt-5")
    monkeypatch.setenv("COPILOT_MODEL", "gpt-5.4")
    good, bad = (
        calling("apply_patch", {"patchText": patch} if agent.name == "opencode" else patch)
        for patch in (PATCH, PATCH.replace("old.txt", "missing.txt").replace("*** Add File: 追加.txt\n+x\n", ""))
    )
    commands = ["echo 1 > shell.txt", "git add -A && git commit -m 'Move it'", "git checkout -q HEAD~ && ls"]
    agent.run(tree, "Move it", good, bad, *map(agent.shell, commands), "Moved.")
    names = ["追加.txt", "old.txt", "moved.txt", "gone.txt", *["shell.txt"] * (agent.name == "opencode")]
    files = sorted(f"{tree}/{name}" for name in names)
    assert sorted(line["file"] for line in recorded()) == files
    expected = [files, len(files), "ended", ["Move it"]]
    for folders in ((), (".claude/ledger", ".local/state/itako-tui", ".cache/itako-tui")):
        subprocess.run(["rm", "-rf", *folders, "nothing"], cwd=home, check=True)
        session = only_session()
        assert [*map(session.get, ("files", "edits", "state")), [x["subject"] for x in session["commits"]]] == expected


def test_a_subagents_edit_and_report_count_to_the_session_that_the_user_started(agent, tree, home):
    nested = [delegating(agent, "Do the rest"), agent.write(tree / "deep.py"), "Did it."] * (agent.name == "copilot")
    work = [agent.write(tree / "sub.py"), *nested, "# Found a race"]
    agent.run(tree, "Delegate", delegating(agent, "Do your part"), *work, "Passed on.")
    session = only_session()
    assert [session[key] for key in ("title", "last_message", "edits")] == ["Delegate", "Passed on.", 1 + bool(nested)]
    assert {(line["session"], line["agent"] == "main") for line in recorded()} == {(session["id"], False)}
    assert sum("# Found a race" in log.read_text() for log in home.glob("cclogs/*/*.md")) == 1


def test_every_request_of_a_session_has_the_briefing_once(agent, tree):
    agent.run(tree, "Clamp the jitter", "2 tests still fail")
    requests = agent.run(tree, "Go on", agent.shell("ls"), "Done.")
    assert [text.count("Last message: 2 tests still fail") for text in requests] == [1, 1]


def test_doctor_finds_no_fault_and_uninstall_ends_all_recording(agent, tree):
    assert "fault" not in [finding.level for finding in doctor.findings()]
    itako("uninstall", "--yes")
    [first, _] = agent.run(tree, "Write it", agent.write(tree / "a.py"), "Done.")
    assert (recorded(), "save_log" in first, "report-by-log" in first) == ([], False, False)


def test_the_board_is_right_after_each_step(agent, tree, tmux):
    waits = "until [ -e go ]; do sleep 0.1; done; touch made"
    window = Window(tmux, tree, agent.command)

    def is_asked():
        eventually(lambda: [each["state"] for each in listed("--live").values()] == ["waiting"], 90)
        window.shows("Allow once", "want to run", "Which one?")
        time.sleep(1)  # A key that comes with the question is not taken for its answer.
        return only_session()["waiting_for"]

    def interrupts():
        for pause in (0.2, 2):
            window.press("Escape")
            time.sleep(pause)
        return agent.server.requests[0].abandoned

    agent.script(agent.shell(waits), QUESTIONS[agent.name], "Made it.")
    window.say("Make it")
    assert "touch made" in is_asked()
    assert only_session()["pane"] == window.pane
    window.press("Enter")
    becomes("working", None)
    write(tree / "go", "")
    becomes("waiting", "Which one?")
    is_asked()
    window.press("1", "Enter")
    becomes("idle", None)
    assert only_session()["last_message"] == "Made it."

    agent.script(agent.shell("touch refused"))
    window.say("Ask again")
    assert "touch refused" in is_asked()
    window.press("Escape")
    becomes("idle", None)

    for fault in ("stall", "hang"):  # Copilot takes a turn back if nothing has been said in it.
        agent.script(Reply(fault=fault))
        window.say(f"Think and {fault}")
        becomes("working", None)
        eventually(lambda: agent.server.requests, 90)
        eventually(interrupts, 90)
        becomes("idle", None)

    agent.server.replies = lambda _: Reply("Credit is too low", status=400)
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


@pytest.mark.parametrize("leaving", ["/new", "/fork"])
def test_a_session_that_the_user_has_left_for_another_ends_and_can_be_resumed(agent, tree, tmux, home, leaving):
    if (agent.name, leaving) == ("opencode", "/fork"):
        agent.run(tree, "Remember the zebra", agent.write(tree / "a.py"), "Remembered.")
        window = Window(tmux, tree, "opencode", "--continue", "--fork")
        window.shows("Remembered.")
    else:
        window = Window(tmux, tree, agent.command, *["--allow-tool=write"] * (agent.name == "copilot"))
        agent.script(agent.write(tree / "a.py"), "Remembered.")
        window.say("Remember the zebra")
        window.shows("Remembered.")
        becomes("idle", None)
        window.say(leaving)
        time.sleep(3)
    [first] = listed()
    agent.script("Second answer.")
    window.say("Something else")
    window.shows("Second answer.")
    eventually(lambda: len(listed()) == 2 and {each["state"] for each in listed("--live").values()} == {"idle"})
    window.say("/exit")
    if agent.name == "copilot":  # It keeps the first open, and goes back to it.
        becomes("idle", None)
        window.say("/exit")
    becomes()
    assert [(each["state"], each["edits"]) for each in listed().values()] == [("ended", 0), ("ended", 1)]

    agent.script("Still here.")
    window = Window(tmux, home, ITAKO, "sessions", "resume", first)
    window.shows("Remembered.")
    window.say("Go on")
    window.shows("Still here.")
    becomes("idle", None)
    assert "Remember the zebra" in text_of(agent.server.requests[0])
    assert [(name, each["last_message"]) for name, each in listed("--live").items()] == [(first, "Still here.")]


def test_a_session_of_opencodes_server_is_given_no_pane_and_a_long_retry_is_a_failure(real, tree, tmux):
    agent = real(RealOpenCode)
    itako("install", "--yes")
    server = Window(tmux, tree, "opencode", "serve", "--port", "0")
    server.shows("listening on")
    url = server.screen().partition("listening on ")[2].split()[0]
    agent.script(Reply("Usage limit reached", status=429, headers=(("retry-after", "3600"),)))
    Window(tmux, tree, "opencode", "run", "--attach", url, "--dir", str(tree), "Work")
    becomes("failed", None)
    assert [only_session()[key] for key in ("pane", "last_message")] == [None, "Usage limit reached"]


def test_a_session_that_is_deleted_in_opencode_loses_its_words_here_too(real, tree):
    agent = real(RealOpenCode)
    agent.run(tree, "Clamp the jitter", agent.write(tree / "a.py"), "The zebra is done.")
    session = only_session()["id"]
    subprocess.run(["opencode", "session", "delete", session], cwd=tree, check=True, capture_output=True, timeout=120)
    assert [only_session()[key] for key in ("title", "last_message", "edits")] == ["Clamp the jitter", "", 1]
    assert "no longer has its history" in itako("sessions", "resume", session, status=1).stderr


def test_copilot_in_a_folder_of_another_name_gets_the_hooks_the_server_and_the_skills(real, tree, home, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(home / "work account"))
    agent = real(RealCopilot)
    itako("install", "--yes", "--agent", "copilot")
    first, _ = agent.run(tree, "Write it", agent.write(tree / "a.py"), "Done.")
    assert ("report-by-log" in first, "itako-save_log" in first, len(recorded())) == (True, True, 1)
    assert git(tree, "status", "--short") == "?? a.py"
