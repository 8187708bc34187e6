"""What is particular to Copilot CLI's histories and hooks."""

import json

import pytest

from tests.agents.copilot.simulated import SimulatedCopilot
from tests.agents.test_contract import an_hour_ago, install, sessions
from tests.support.ledger import recorded
from tests.support.scope import scope_of
from tests.support.sessions import listed
from tui.agents.doctor import history_findings
from tui.base import clock
from tui.base.settings import Settings
from tui.index.sessions import turns_of

PATCH = "*** Begin Patch\n*** Update File: old.txt\n*** Move to: new.txt\n@@\n-a\n+b\n*** End Patch"


@pytest.fixture
def past(tree):
    talk = SimulatedCopilot(tree, at=an_hour_ago())
    talk.start(), talk.prompt("Clamp the jitter,\n  and add a test: " + "a long one " * 20)
    return talk


@pytest.fixture
def running(tree, monkeypatch):
    SimulatedCopilot.put_on_path(monkeypatch)
    install(SimulatedCopilot)
    talk = SimulatedCopilot(tree)
    talk.start(), talk.prompt("Go")
    yield talk
    talk.kill()


def state():
    return [(each["state"], each["waiting_for"]) for each in listed("--live").values()]


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("|-\n  Clamp the jitter,\n    and add a test: a...", ""),
        ("'It''s: 再試行'", "It's: 再試行"),
        ("A name that goes\n  on", "A name that goes on"),
        ("2027", "2027"),
        ("[broken", ""),
    ],
)
def test_a_name_is_its_title_unless_that_is_the_start_of_the_prompt(past, written, title):
    sessions()
    past.name_it(written)
    assert sessions()[0].title == title


def test_edits_are_known_without_the_list_that_older_versions_lack_and_from_a_patch_that_failed_halfway(past, tree):
    for tool, given in (("apply_patch", PATCH), ("create", {"path": "a.py"}), ("view", {"path": "read.py"})):
        past.add("tool.execution_complete", toolCallId=past.call(tool, given), success=True)
    half = [{"path": f"{tree}/half.py"}]
    past.add("tool.execution_complete", toolCallId=past.call("apply_patch", PATCH), success=False, fileEdits=half)
    assert sessions()[0].files == {f"{tree}/{name}": 1 for name in ("old.txt", "new.txt", "a.py", "half.py")}


def test_a_fork_has_only_its_own_work_but_knows_what_its_parent_read(past, tree):
    past.add("user.message", content="See it", attachments=[{"path": "/notes/chart.md"}])
    past.edit("a.py")
    fork = SimulatedCopilot(tree, at=past.at)
    fork.start()
    for line in past.history.read_text().splitlines()[1:]:
        fork.append(json.loads(line))
    fork.prompt("The fork's own"), fork.edit("b.py")
    assert [(list(each.files), each.saw_chart) for each in sessions()] == [
        ([f"{tree}/{name}"], True) for name in ("b.py", "a.py")
    ]


def test_only_what_the_user_typed_is_a_prompt_and_autopilot_ends_with_its_summary(past):
    past.add("user.message", content="The skill's text", source="skill-pdf")
    past.add("user.message", content="Carry on", isAutopilotContinuation=True)
    key = past.call("task_complete", {})
    past.add("session.task_complete", summary="All done")
    past.add("tool.execution_complete", toolCallId=key, success=True)
    [session] = sessions()
    assert ([turn.role for turn in turns_of(session, scope_of())], session.message) == (["prompt", "reply"], "All done")
    assert session.ending == "finished"


def test_doctor_tells_of_a_format_that_yields_nothing(tree):
    talk = SimulatedCopilot(tree)
    for _ in range(12):
        talk.append({"kind": "turn", "text": "A newer format"})
    assert ["Copilot CLI" in each.detail for each in history_findings(Settings(), clock.now())] == [True]


def test_a_subagents_subagent_counts_to_the_session(running):
    running.add("subagent.started", "outer")
    running.subagent_edit("a.py", "Found it", parent="outer")
    assert [line["session"] for line in recorded()] == [running.id]
    assert (state(), len(sessions()[0].hooked.logs)) == ([("working", None)], 1)


def test_an_older_versions_subagent_is_found_in_the_history_or_else_gets_no_line(running):
    running.hook("PostToolUse", session_id="child", tool_name="Edit", tool_input={"path": "unwritten.py"})
    running.call("edit", {"path": "a.py"}, "child")
    running.hook("PostToolUse", session_id="child", tool_name="Edit", tool_input={"path": "a.py"})
    assert [(line["session"], line["agent"]) for line in recorded()] == [(running.id, "child")]


def test_a_chat_in_an_editor_that_runs_the_same_hooks_is_no_session(running):
    running.hook("SessionStart", session_id="editor"), running.hook("UserPromptSubmit", session_id="editor")
    assert list(listed()) == [running.id]


def test_a_question_is_shown_in_its_words_until_it_is_answered(running):
    key = running.call("ask_user", {"message": "Which store?"})
    running.notify("elicitation_dialog", "Information requested")
    assert state() == [("waiting", "Which store?")]
    running.add("tool.execution_complete", toolCallId=key, success=True)
    assert state() == [("working", None)]


def test_a_permission_that_was_given_before_its_hook_ran_leaves_nobody_waiting(running):
    running.ask("make")
    running.allow("make")
    running.notify("permission_prompt", "Run command: make")
    assert state() == [("working", None)]


def test_a_turn_that_escape_takes_out_of_the_history_is_not_left_working(running):
    running.reply("Done")
    before = running.history.read_bytes()
    running.prompt("Think")
    assert state() == [("working", None)]
    running.history.write_bytes(before)
    running.add("session.usage_checkpoint")
    assert state() == [("idle", None)]
    running.prompt("Again")
    assert state() == [("working", None)]
