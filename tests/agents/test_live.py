import json
import os
import sys
import threading
from datetime import timedelta

import pytest

from tests.support.home import configure, git, itako, write
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, listed
from tui.agents import events, live
from tui.agents.adapters import ADAPTERS
from tui.agents.board import Board
from tui.agents.recorder import record
from tui.base import clock
from tui.base.exits import ExitWatcher


@pytest.fixture
def look():
    board = Board(scope_of())
    return lambda later=0: board.look(clock.now() + timedelta(seconds=later))


def states(look):
    return [(session.state, session.live.question or session.error) for session in look().sessions]


def test_the_board_follows_a_session_through_a_permission_a_question_and_an_error(tree, start_agent, look):
    talk = Transcript(tree)
    agent = start_agent(talk).is_(None)
    assert states(look) == [("unknown", "")]
    talk.prompt("Clamp the jitter").call("Bash", command="npm test")
    agent.is_("waiting", "permission prompt", tmux="work:@0.%3")
    (shown,) = listed("--live").values()
    assert (shown["title"], shown["waiting_for"], shown["pane"]) == ("Clamp the jitter", "Allow Bash: npm test?", "%3")
    agent.is_("busy")
    assert states(look) == [("working", "")]
    talk.result().call("AskUserQuestion", questions=[{"question": "Which store?"}])
    agent.is_("waiting", "input needed")
    assert states(look) == [("waiting", "Which store?")]
    talk.result().error("Credit balance is too low")
    agent.is_("idle")
    assert states(look) == [("failed", "Credit balance is too low")]
    talk.prompt("Again").reply("Done")
    for quiet in (("idle",), ("shell",), ("waiting", "dialog open")):
        agent.is_(*quiet)
        assert states(look) == [("idle", "")]
    agent.file.unlink()
    assert states(look) == [] and listed()["s1"]["state"] == "ended"


def test_the_question_is_that_of_the_call_which_has_not_started_even_in_a_subagent(tree, start_agent, look):
    talk = Transcript(tree).prompt("Go").call("Agent").call("Bash", command="sleep 99")
    talk.add("call-started", toolUseId=talk.last_call)
    start_agent(talk).is_("waiting", "permission prompt")
    assert states(look) == [("waiting", "Asks for permission")]
    Transcript(tree, subagent="a7").prompt("Help").call("Write", file_path=f"{tree}/src/a.py")
    assert states(look) == [("waiting", "Allow Write: src/a.py?")]


def test_those_that_need_the_user_come_first_and_the_longest_wait_before_all(tree, start_agent):
    now = clock.now()
    for name, status, minutes in (("a", "idle", 0), ("b", "busy", 1), ("c", "waiting", 2), ("d", "waiting", 9)):
        start_agent(Transcript(tree, name).prompt(name)).is_(status, since=now - timedelta(minutes=minutes))
    start_agent(Transcript(tree, "e").prompt("e").error("Overloaded")).is_("idle")
    assert list(listed("--live")) == ["d", "c", "e", "b", "a"] and list(listed())[:3] == ["d", "c", "e"]
    counted = json.loads(itako("--root", tree, "status", "--json").stdout)
    assert (counted["agents_waiting"], counted["agents_working"]) == (2, 1)
    assert itako("--root", tree, "status", "--tmux").stdout.startswith("2 need you | ")
    configure(f'[ledger]\nexclude = ["{tree}"]')
    assert listed() == {} and json.loads(itako("--root", tree, "status", "--json").stdout)["agents_waiting"] == 0


def test_a_killed_session_is_heard_of_at_once_and_is_ended_once_it_has_been_resumed(tree, start_agent, look):
    talk = Transcript(tree).prompt("Go").call("Bash", command="make")
    agent, heard = start_agent(talk).is_("waiting", "permission prompt"), threading.Event()
    watcher = ExitWatcher(heard.set)
    watcher.follow(look().pids)
    assert not heard.wait(0.05)
    agent.kill()
    assert heard.wait(30)
    watcher.close()
    assert look().sessions == [] and listed()["s1"]["state"] == "killed"
    talk.wait(600).prompt("Go on").reply("Done")
    assert listed()["s1"]["state"] == "ended"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these fields")
@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"procStart": "1"}, "killed"),
        ({"procStart": None}, "killed"),
        ({"procStart": None, "startedAt": 4e12}, "working"),
        ({"procStart": "1", "pidDomain": "linux:another-machine:pid:[1]"}, "unknown"),
        ({"status": "a new word"}, "unknown"),
    ],
)
def test_a_reused_number_or_another_machine_is_never_taken_for_a_working_session(tree, start_agent, fields, state):
    start_agent(Transcript(tree).prompt("Go")).is_(**{"status": "busy"} | fields)
    assert listed()["s1"]["state"] == state


def test_half_a_status_file_keeps_the_last_good_value_or_gives_unknown(tree, start_agent, look):
    agent = start_agent(Transcript(tree).prompt("Go").reply("Done")).is_("busy")
    write(agent.file.with_suffix(".key"), "private")
    look()
    write(agent.file, agent.file.read_bytes()[:40])
    assert states(look) == [("working", "")] and listed()["s1"]["state"] == "unknown"


def test_a_run_that_keeps_no_history_as_ours_do_is_no_session(tree, start_agent, look):
    talk = Transcript(tree)
    start_agent(talk).is_("busy", entrypoint="sdk-cli")
    assert states(look) == [] and not live.counts(scope_of(), clock.now())
    talk.prompt("A user's own -p")
    assert states(look) == [("working", "")]


def test_two_live_sessions_on_one_file_are_marked_and_told_to_a_third(home, tree, start_agent):
    git(tree, "worktree", "add", "-q", home / "fix")
    for name, folder in (("Jitter", tree), ("Docs", tree), ("Apart", home / "fix")):
        start_agent(Transcript(folder, name).prompt(name).edit("client.ts").edit(f"{name}.md")).is_("busy")
    Transcript(tree, "over").prompt("Over").edit("Docs.md")
    both = [f"{tree}/client.ts"]
    assert {name: each["also_edited"] for name, each in listed("--live").items()} == {
        "Jitter": both,
        "Docs": both,
        "Apart": [],
    }
    (line,) = [line for line in itako("brief", cwd=tree).stdout.splitlines() if "each editing" in line]
    assert "client.ts" in line and '"Jitter"' in line and '"Docs"' in line
    assert "each editing" not in itako("brief", cwd=home / "fix").stdout


def test_an_idle_board_asks_for_no_timer_and_a_working_or_newly_waiting_one_does(tree, start_agent, look):
    agent = start_agent(Transcript(tree).prompt("Go")).is_("idle")
    assert look(later=60).changed
    quiet = look(later=60)
    assert (quiet.again_in, quiet.changed) == (None, False) and agent.file.parent in quiet.paths
    agent.is_("busy")
    assert look(later=60).again_in > 1
    agent.is_("waiting", since=(now := clock.now()))
    assert Board(scope_of()).look(now).again_in < 0.2


def test_an_agent_with_no_status_file_is_followed_by_its_hooks_and_never_left_working(tree, look, monkeypatch):
    adapter = ADAPTERS["claude-code"]
    monkeypatch.setattr(type(adapter), "hooks_tell_state", True)
    monkeypatch.setenv("TMUX_PANE", "%7")
    monkeypatch.setattr(os, "getppid", os.getpid)

    def after(event, *values):
        record(adapter, event(*values, session="s1", cwd=str(tree)), clock.now())
        return states(look)

    assert after(events.Started) == [("idle", "")]
    assert after(events.TurnStarted, "Fix it") == [("working", "")]
    assert [(each.task, each.live.pane, each.state) for each in look(later=3600).sessions] == [
        ("Fix it", "%7", "unknown")
    ]
    assert after(events.Waiting, "rm -r x", "shell") == [("waiting", "Allow shell: rm -r x?")]
    assert after(events.Working) == [("working", "")]
    assert after(events.TurnFailed, "Quota") == [("failed", "Quota")]
    assert after(events.TurnStarted) == [("working", "")]
    Transcript(tree, at=clock.now()).prompt("Fix it").add("user", message={"content": "[Request interrupted by user]"})
    assert states(look) == [("idle", "")]
    assert after(events.Ended) == []
