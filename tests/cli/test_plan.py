import os
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.home import configure, git, itako, repository, write
from tests.support.plans import checklist, commit, edited, save, shown
from tui.base import clock
from tui.base.project import remembered_projects
from tui.records.plan.markdown import add_progress
from tui.records.plan.own_lines import OPT_IN


@pytest.fixture
def tree(home, monkeypatch):
    monkeypatch.chdir(repository(home / "api"))
    return home / "api"


def ago(hours):
    return clock.now() - timedelta(hours=hours)


def test_plan_shows_where_things_stand_from_any_folder_and_runs_nothing(tree):
    write(tree / "PLAN.md", checklist("x  ", "touch ran") + "\n## Progress\n- 2026-08-10 header \x1b[2Jworks\n")
    write(tree / "src/a.py", "")
    assert itako("plan", cwd=tree / "src").stdout.splitlines() == [
        "PLAN.md: 1 of 3 done",
        "Purpose: A faster client.",
        "Next: 2. cache replies",
        "Verify: touch ran",
        "Result: not run yet",
        "Progress: 2026-08-10 header ␛[2Jworks",
    ]
    assert "   3. [ ] write docs" in itako("plan", "--all").stdout
    assert "Next item: 2. cache replies" in itako("brief").stdout
    assert not (tree / "ran").exists()


@pytest.mark.parametrize(("name", "text"), [("PLAN.md", "# Ideas\n"), ("feature_list.json", '["age", "height"]')])
def test_no_checklist_is_not_zero_percent(tree, name, text):
    write(tree / name, text)
    assert "no checklist" in itako("plan").stdout
    assert [shown()[key] for key in ("done", "total", "next")] == [None] * 3
    assert "no checklist" in itako("plan", "done", 1, status=1).stderr


def test_broken_feature_list_is_named_and_does_not_hide_a_good_plan(tree):
    write(tree / "feature_list.json", "[{")
    assert "feature_list.json: not valid JSON" in itako("plan", status=1).stderr
    write(tree / "PLAN.md", checklist("x "))
    done = itako("plan")
    assert "1 of 2" in done.stdout and "not valid JSON" in done.stderr


def test_progress_notes_show_with_or_without_a_plan(tree):
    write(tree / "claude-progress.txt", "2026-08-09 first\n2026-08-10 second\n")
    assert "plan init" in itako("plan").stdout
    assert shown()["progress"] == shown("claude-progress.txt")["progress"] == "2026-08-10 second"


def test_state_of_git_is_said(home):
    write(home / "PLAN.md", checklist("x "))
    assert "not a git repository" in itako("plan").stdout
    git(home, "init", "-q")
    assert "no commits yet" in itako("plan").stdout
    (home / ".git/rebase-merge").mkdir()
    assert "rebase or merge is under way" in itako("plan").stdout


@pytest.mark.parametrize("language", ["en", "ja"])
def test_init_writes_a_plan_that_reads_back_and_only_offers_the_agent_lines(tree, language):
    configure(f'language = "{language}"')
    done = itako("plan", "init", "速くする", "--verify", "make test", "--item", "one", "--item", "two")
    assert [shown()[key] for key in ("purpose", "verify", "total", "next")] == ["速くする", "make test", 2, "one"]
    assert ("## 目的" in (tree / "PLAN.md").read_text()) == (language == "ja")
    assert sum(line.startswith("- ") for line in done.stdout.splitlines()) == 3
    assert git(tree, "status", "--porcelain") == "?? PLAN.md"
    assert [project.tree for project in remembered_projects()] == [tree]


def test_bare_init_claims_nothing_and_appends_the_lines_when_told_to(tree):
    write(tree / "AGENTS.md", "# Rules\r\nBe brief.")
    itako("plan", "init", "--yes")
    assert [shown()[key] for key in ("total", "verify", "progress")] == [None] * 3
    assert (tree / "AGENTS.md").read_bytes().startswith(b"# Rules\r\nBe brief.\r\n\r\n- For long tasks")
    assert "no verify command" in itako("plan", "verify", status=1).stderr


@pytest.mark.parametrize("name", ["PLAN.md", "plan.md", "docs/Plan.md"])
def test_init_overwrites_nothing(tree, name):
    write(tree / name, "mine")
    assert name in itako("plan", "init", status=1).stderr
    assert (tree / name).read_text() == "mine"


def test_done_changes_one_box_and_keeps_every_other_byte(tree):
    def saved(marks):
        return checklist(marks).replace("\n", "\r\n").encode("utf-16")

    target = write(tree / "docs/real.md", saved("x  "))
    (tree / "PLAN.md").symlink_to(target)
    itako("plan", "done", 3)
    assert target.read_bytes() == saved("x x") and (tree / "PLAN.md").is_symlink()
    assert shown()["stale"] == []
    assert "no item 4" in itako("plan", "done", 4, status=1).stderr


def test_done_ticks_nothing_when_verify_fails(tree):
    plan = write(tree / "PLAN.md", checklist("  ", "false"))
    assert "nothing was ticked" in itako("plan", "done", 1, status=1).stderr
    assert plan.read_text() == checklist("  ", "false")


def test_done_follows_an_item_that_moved_while_verify_ran(tree):
    plan = write(tree / "PLAN.md", checklist("  ", "cp next PLAN.md"))
    write(tree / "next", "- [ ] new\n- [ ] parse the header\n")
    itako("plan", "done", 1)
    assert plan.read_text() == "- [ ] new\n- [x] parse the header\n"


def test_feature_list_borrows_the_command_and_keeps_its_own_word_for_done(tree):
    write(tree / "PLAN.md", "## Verify\n`true`\n")
    text = '{"features":[ {"name":"a","status":"passing"},\n\t{"name":"\\u0062", "status" : "%s"}]}'
    features = write(tree / "feature_list.json", text % "todo")
    itako("plan", "done", 2)
    assert features.read_text() == text % "passing"


def test_ticks_without_a_pass_and_a_full_list_that_fails_are_stale(tree):
    write(tree / "PLAN.md", checklist("x ", "test -e README.md"))
    itako("plan", "verify")
    write(tree / "PLAN.md", checklist("xx", "test -e README.md"))
    assert shown()["stale"] == ["1 item ticked since the last passing verify (2. cache replies)"]
    itako("plan", "verify")
    assert shown()["stale"] == []
    os.remove("README.md")
    itako("plan", "verify", status=1)
    assert shown()["stale"] == ["every item is ticked, but verify fails"]


def test_tick_that_appears_before_any_pass_is_stale_and_one_that_was_there_is_not(tree):
    write(tree / "PLAN.md", checklist("x  "))
    assert shown()["stale"] == []
    itako("plan", "done", 2, "--no-verify")
    assert shown()["stale"] == ["1 item ticked with no passing verify (2. cache replies)"]


def test_done_without_a_command_names_both_ways_out(tree):
    write(tree / "feature_list.json", '[{"description": "a", "passes": false}]')
    error = itako("plan", "done", 1, status=1).stderr
    assert "How to verify" in error and "--no-verify" in error


def test_feature_list_is_stale_when_more_than_passes_changed(tree):
    features = write(tree / "feature_list.json", '[{"description": "a", "steps": ["x"], "passes": false}]')
    commit(tree, clock.now())
    write(features, '[{"passes": true,\n "description": "a", "steps": ["x"]}]')
    assert shown()["stale"] == []
    write(features, '[{"description": "a", "steps": [], "passes": true}]')
    assert shown()["stale"] == ["something other than `passes` has changed since the last commit"]


@pytest.mark.parametrize("committed", [False, True])
def test_work_since_the_plan_changed_is_counted_and_our_own_lines_do_not_reset_it(home, committed):
    configure('[ledger]\nexclude = ["*.env"]')
    plan = save(home / "PLAN.md", checklist("x ") + f"## Progress\n{OPT_IN}\n", ago(5))
    commit(home, ago(5))
    edited(home / "old.py", ago(6))
    edited(home / "a.py", ago(4), times=3)
    for other in (plan, home / "secret.env", Path("/elsewhere/a.py")):
        edited(other, ago(4))
    write(home / "a.py", "")
    commit(home, ago(3))
    write(plan, add_progress(plan.read_text(), "2026-08-10 3 edits"))
    if committed:
        git(home, "commit", "-qm", "Progress", "PLAN.md")
    assert shown()["stale"] == ["3 edits and 1 commit since the plan last changed, 5h ago"]
    write(plan, plan.read_text() + "- decided\n")
    assert shown()["stale"] == []
