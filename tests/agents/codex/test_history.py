import json
import shutil
from datetime import timedelta

import pytest

from tests.agents.codex.simulated import SimulatedCodex
from tests.support.home import itako, write
from tests.support.sessions import listed
from tui.agents.doctor import history_findings
from tui.base import clock
from tui.base.settings import Settings

PATCH = "*** Begin Patch\n*** Update File: a.py\n*** End Patch"
PATCHED = "Success. Updated the following files:\nM a.py\n"


@pytest.fixture
def codex(tree):
    agent = SimulatedCodex(tree, at=clock.now() - timedelta(hours=1))
    agent.start()
    agent.prompt("Clamp the jitter")
    return agent


def test_a_new_title_reaches_a_session_whose_rollout_has_not_changed(codex):
    for title in ("Jitter", "再試行の揺らぎ"):
        codex.title(title)
        assert listed()[codex.id]["title"] == title


def test_an_archived_session_keeps_its_words_and_counts_once(codex, home):
    codex.edit("a.py")
    codex.reply("Clamped")
    before = listed()
    (home / ".codex/archived_sessions").mkdir()
    shutil.move(codex.history, home / ".codex/archived_sessions")
    assert listed() == before
    assert "Clamped" in itako("sessions", "show", codex.id).stdout


def test_a_fork_that_replays_its_parent_has_only_its_own_edits_and_tokens(codex, tree):
    codex.edit("a.py")
    codex.reply("Clamped")
    fork = SimulatedCodex(tree, at=codex.at + timedelta(minutes=1))
    fork.start()
    for line in map(json.loads, codex.history.read_text().splitlines()):
        fork.append(line | {"timestamp": fork.stamp()})
    fork.tokens = codex.tokens
    fork.prompt("Try another way")
    fork.edit("b.py")
    assert {name: (each["title"], each["files"], each["tokens"]["input"]) for name, each in listed().items()} == {
        codex.id: ("Clamp the jitter", [f"{tree}/a.py"], 200),
        fork.id: ("Try another way", [f"{tree}/b.py"], 100),
    }


def test_a_patch_that_is_recorded_both_as_a_call_and_as_an_event_counts_once(codex, tree):
    codex.line("response_item", type="custom_tool_call", name="apply_patch", call_id="c1", input=PATCH)
    codex.event("patch_apply_end", call_id="c1", success=True, changes={f"{tree}/a.py": {"type": "update"}})
    codex.line("response_item", type="custom_tool_call_output", call_id="c1", output=PATCHED)
    assert listed()[codex.id]["edits"] == 1


def test_a_rollout_from_before_the_envelope_is_read(home, tree):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    patch = json.dumps({"command": ["apply_patch", PATCH], "workdir": "src"})
    lines = [
        {"id": "old", "timestamp": (clock.now() - timedelta(days=1)).isoformat(), "instructions": None},
        {"record_type": "state"},
        message("user", f"<environment_context>\nCurrent working directory: {tree}\n</environment_context>"),
        message("user", "Fix it"),
        {"type": "function_call", "name": "shell", "call_id": "c1", "arguments": patch},
        {"type": "function_call_output", "call_id": "c1", "output": json.dumps({"output": PATCHED})},
        message("assistant", "Fixed"),
    ]
    write(home / ".codex/sessions/rollout-2025-05-07-old.jsonl", "\n".join(map(json.dumps, lines)))
    session = listed()["old"]
    assert [session[key] for key in ("title", "last_message", "cwd")] == ["Fix it", "Fixed", str(tree)]
    assert session["files"] == [f"{tree}/src/a.py"]


def test_a_thread_that_codex_runs_for_itself_is_no_session(tree):
    review = SimulatedCodex(tree, at=clock.now() - timedelta(hours=1))
    review.line("session_meta", id=review.id, cwd=str(tree), source={"subagent": "review"})
    review.prompt("Judge this command")
    assert listed() == {}


def test_a_compressed_rollout_is_named_by_doctor_unless_it_has_a_plain_twin(codex):
    packed = write(codex.history.with_suffix(".jsonl.zst"), b"\x28\xb5\x2f\xfd" + bytes(100))
    assert list(history_findings(Settings(), clock.now())) == []
    codex.history.unlink()
    [finding] = history_findings(Settings(), clock.now())
    assert packed.name in finding.detail


def test_its_folder_can_be_moved(codex, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(shutil.move(home / ".codex", home / "elsewhere")))
    assert list(listed()) == [codex.id]
