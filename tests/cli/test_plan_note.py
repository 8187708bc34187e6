import json
import re

import pytest

from tests.support.home import itako, repository, write
from tests.support.plans import checklist, edited, shown
from tui.agents.hooks.session import handle
from tui.base import clock

OLD_LINES = (
    "## Progress\n\n<!-- itako-tui: auto-progress -->\n{}"
    "- 2026-08-10 16:02 5 edits in 2 files (client.ts ×4, retry.ts ×1), 1 commit; ended normally (itako-tui)\n"
)


@pytest.fixture
def tree(home, monkeypatch):
    monkeypatch.chdir(repository(home / "api"))
    return home / "api"


def undated(path):
    return re.sub(r"(?!2026-08)\d{4}-\d\d-\d\d \d\d:\d\d", "NOW", path.read_bytes().decode())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (OLD_LINES.format(""), OLD_LINES.format("- NOW it works\n")),
        ("- [ ] a", "- [ ] a\n\n## Progress\n\n- NOW it works\n"),
        ("## 進捗\r\n## Decisions\r\n", "## 進捗\r\n- NOW it works\r\n\r\n## Decisions\r\n"),
        ("## Progress\n| a |\n|---|\n", "## Progress\n\n- NOW it works\n\n| a |\n|---|\n"),
        ("```md\n- [ ] a\n```\n", "```md\n- [ ] a\n\n## Progress\n\n- NOW it works\n\n```\n"),
    ],
)
def test_note_adds_one_dated_line_at_the_top_of_the_progress(tree, before, after):
    plan = write(tree / "PLAN.md", before)
    itako("plan", "note", "it", "works")
    assert undated(plan) == after and shown()["progress"].endswith("it works")


def test_plan_with_the_marker_and_lines_of_older_versions_reads_as_any_other(tree):
    write(tree / "PLAN.md", checklist("x ") + OLD_LINES.format(""))
    assert shown()["total"] == 2 and shown()["progress"].startswith("2026-08-10 16:02 5 edits")


def test_note_stays_text(tree):
    write(tree / "PLAN.md", "## Progress\n\n## Steps\n- [ ] a\n<!-- b --> %%\n")
    itako("plan", "note", "<!-- %% one\n- [ ] two")
    assert shown()["total"] == 1 and shown()["progress"].endswith("one - [ ] two")


def test_feature_list_has_its_notes_beside_it(tree):
    write(tree / "feature_list.json", '[{"name": "a", "passes": false}]')
    itako("plan", "note", "first")
    itako("plan", "note", "second")
    assert undated(tree / "progress.md") == "## Progress\n\n- NOW second\n- NOW first\n"
    (tree / "progress.md").unlink()
    notes = write(tree / "claude-progress.txt", "2026-08-09 begun\n")
    itako("plan", "note", "third")
    assert undated(notes) == "2026-08-09 begun\n- NOW third\n"


def test_with_no_text_it_tells_once_what_sessions_did_and_names_no_file(tree):
    plan = write(tree / "PLAN.md", checklist("x ") + OLD_LINES.format(""))
    transcript = tree.parent / "s1.jsonl"
    prompt = {"type": "user", "timestamp": clock.now().isoformat(), "message": {"content": "a private prompt"}}
    write(transcript, f"{json.dumps(prompt)}\n{json.dumps({'type': 'custom-title', 'customTitle': 'Clamp it'})}\n")
    for session, more in (("s1", {"transcript_path": str(transcript)}), ("s2", {})):
        payload = {"session_id": session, "cwd": str(tree), **more}
        handle(payload | {"hook_event_name": "SessionStart"}, clock.now())
        edited(tree / "ignored-secret.txt", clock.now(), session, times=3)
        handle(payload | {"hook_event_name": "Stop"}, clock.now())
    itako("plan", "note")
    assert "- NOW Clamp it (3 edits); 3 edits\n" in undated(plan)
    assert "no session has worked" in itako("plan", "note", status=1).stderr


def test_note_goes_nowhere_that_it_could_do_harm_or_be_lost(tree):
    plan = write(tree / "PLAN.md", "- [ ] a\n```\nnever closed\n")
    assert "by hand" in itako("plan", "note", "a", status=1).stderr
    plan.unlink()
    plan.symlink_to(write(tree.parent / "vault/api.md", "- [ ] a\n"))
    assert "link out of the project" in itako("plan", "note", "a", status=1).stderr
    itako("plan", "use", "PLAN.md")
    itako("plan", "note", "mine")
    assert "mine" in plan.read_text()
