import hashlib
import json
import shutil
from datetime import timedelta

import pytest

from tests.agents.gemini.simulated import SimulatedGemini
from tests.support.home import itako, write
from tests.support.sessions import listed
from tui.base import clock


@pytest.fixture
def gemini(tree):
    agent = SimulatedGemini(tree, at=clock.now() - timedelta(hours=1))
    agent.start()
    agent.prompt("Clamp the jitter")
    return agent


def as_before_jsonl(agent, *, has_hash=True):
    """The same chat, as one object in a folder that is named by a hash."""
    messages = {line["id"]: line for line in map(json.loads, agent.history.read_text().splitlines()) if "id" in line}
    digest = hashlib.sha256(str(agent.cwd).encode() * has_hash).hexdigest()
    chat = {"sessionId": agent.id, "projectHash": digest, "messages": list(messages.values())}
    return write(agent.folder / f"tmp/{digest}/chats/{agent.history.stem}.json", json.dumps(chat, indent=2))


def test_what_hooks_the_editor_and_named_files_add_is_not_the_users_prompt(tree):
    agent = SimulatedGemini(tree, at=clock.now() - timedelta(hours=1))
    agent.start()
    agent.message("user", [{"text": "Here is the user's editor context as a JSON object."}])
    typed = "<hook_context>Briefing</hook_context>\n\nMend @a.py"
    agent.message("user", [{"text": typed}, {"text": "--- Content from referenced files ---"}, {"text": "secret = 1"}])
    assert listed()[agent.id]["title"] == "Mend @a.py"


def test_the_turns_that_a_compression_writes_again_are_shown_once(gemini):
    gemini.reply("Clamped")
    for prompt, reply in (("<state_snapshot>So far</state_snapshot>", "Got it."), ("Clamp the jitter", "Clamped")):
        gemini.message("user", [{"text": prompt}])
        gemini.message("gemini", [{"text": reply}])
    gemini.append({"$set": {"summary": "Jitter"}})
    shown = itako("sessions", "show", gemini.id).stdout
    assert [shown.count(text) for text in ("Clamp the jitter", "Clamped", "So far", "Got it")] == [1, 1, 0, 0]
    assert listed()[gemini.id]["title"] == "Jitter"


def test_a_chat_from_before_an_upgrade_is_placed_by_its_hash_and_counts_once_after_it(gemini, tree):
    gemini.edit("a.py")
    old = as_before_jsonl(gemini)
    project = shutil.move(gemini.history.parents[1], tree.parent / "aside")
    before = listed()
    assert (before[gemini.id]["cwd"], before[gemini.id]["edits"]) == (str(tree), 1)
    shutil.move(project, gemini.history.parents[1])
    shutil.copy(old, gemini.history.parent)
    assert listed() == before
    shutil.rmtree(old.parents[1])
    assert "Clamp the jitter" in itako("sessions", "show", gemini.id).stdout


def test_a_whole_chat_that_is_half_written_keeps_what_it_gave(gemini):
    gemini.edit("a.py")
    old = as_before_jsonl(gemini)
    gemini.history.unlink()
    before = listed()
    write(old, old.read_bytes()[:-200])
    assert listed() == before != {}


def test_a_chat_whose_project_cannot_be_told_is_not_shown_since_it_may_be_an_excluded_one(gemini):
    gemini.reply("Clamped")
    as_before_jsonl(gemini, has_hash=False)
    gemini.history.unlink()
    assert listed() == {}
