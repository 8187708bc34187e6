import json
import os
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.home import configure, git, itako, repository, write
from tests.support.plans import checklist, commit, edited, save, shown
from tui.base import clock
from tui.base.project import remembered_projects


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


def test_work_since_the_plan_changed_is_counted(home):
    configure('[ledger]\nexclude = ["*.env"]')
    plan = save(home / "PLAN.md", checklist("x "), ago(5))
    commit(home, ago(5))
    edited(home / "old.py", ago(6))
    edited(home / "a.py", ago(4), times=3)
    for other in (plan, home / "secret.env", Path("/elsewhere/a.py")):
        edited(other, ago(4))
    write(home / "a.py", "")
    commit(home, ago(3))
    assert shown()["stale"] == ["3 edits and 1 commit since the plan last changed, 5h ago"]
    write(plan, plan.read_text() + "- decided\n")
    assert shown()["stale"] == []


@pytest.mark.parametrize(
    ("entry", "named"),
    [({"title": "a", "finished": True}, "`finished`"), ({"title": "a", "status": "green"}, "`green`")],
)
def test_feature_list_that_is_not_understood_says_what_it_has(tree, entry, named):
    write(tree / "feature_list.json", json.dumps([entry]))
    assert named in itako("plan").stdout


def test_plan_with_no_check_says_how_to_add_one(tree):
    write(tree / "TODO.md", "- [ ] a\n")
    assert 'under "## How to verify" in TODO.md' in itako("plan").stdout


@pytest.mark.parametrize("command", ["npm ci\nnpm test", "npm run dev", "cat <<E\n```\nE", "Check"])
def test_init_keeps_any_command_as_it_was_given(tree, command):
    itako("plan", "init", "--verify", command)
    assert shown()["verify"] == command


def test_done_ticks_in_the_files_own_words_or_declines_before_it_runs_anything(tree):
    text = "## Verify\n`touch ran`\n## Steps\n1. a (complete)\n2. b ({})\n3. c\n4. d (dropped)\n"
    plan = write(tree / "PLAN.md", text.format("in progress"))
    assert "by hand" in itako("plan", "done", 3, status=1).stderr
    assert "cancelled" in itako("plan", "done", 4, status=1).stderr
    assert not (tree / "ran").exists()
    itako("plan", "done", 2)
    assert plan.read_text() == text.format("complete")
    assert itako("plan").stdout.startswith("PLAN.md: 2 of 3 done, 1 cancelled")


def test_folder_with_one_file_for_each_task_is_one_plan(tree):
    def task(title, status):
        return f"---\r\ntitle: >-\r\n  {title}\r\nstatus: {status}\r\n---\r\n- [ ] #1 a criterion\r\n"

    write(tree / "backlog/tasks/task-1 - Plan.md", task("Draw", "Done"))
    second = write(tree / "backlog/tasks/task-2 - Wire.md", task("Wire", "'To Do'"))
    write(tree / "backlog/tasks/task-10.md", "# Ship\n\n**Status:** blocked\n")
    write(tree / "backlog/tasks/task-11.md", "壊れた".encode("shift_jis"))
    write(tree / "backlog/tasks/about.md", "# No task\n")
    write(tree / "backlog/PLAN.md", "## Verify\n`true`\n")
    assert [shown()[key] for key in ("done", "total", "next")] == [1, 4, "Wire"]
    assert "task-11.md: binary, or text that is not UTF-8" in itako("plan", "--all").stdout
    itako("plan", "done", 2)
    assert second.read_bytes().decode() == task("Wire", "'Done'")
    assert shown()["next"] == "Ship"


def test_nothing_that_names_an_excluded_file_is_shown_and_the_plan_still_works(tree):
    text = "## Purpose\nRotate keys/a.pem\n## Verify\n`touch keys.pem`\n"
    text += "## Steps\n- [ ] b.pem\n- [ ] c\n- [ ] 鍵d.pemを消す\n"
    plan = write(tree / "PLAN.md", text + "## Progress\n- 2026-08-10 read e.pem\n")
    write(tree / "progress.md", "2026-08-11 read f.pem\n")
    configure('[ledger]\nexclude = ["*.pem"]')
    said = [itako("plan", "--all"), itako("plan", "done", 1)]
    write(plan, plan.read_text().replace("[ ] 鍵", "[x] 鍵"))
    said += [itako("plan", "--json"), itako("brief")]
    assert not [done.stdout for done in said if ".pem" in done.stdout]
    assert "Next: 1. (not shown" in said[0].stdout and "[x] b.pem" in plan.read_text()
    assert (tree / "keys.pem").exists() and shown()["result"]["status"] == 0


def test_names_in_shift_jis_work_in_every_command(home, monkeypatch):
    name = os.fsdecode("計画".encode("shift_jis"))
    tree = home / name
    try:
        plan = write(tree / f"docs/plans/{name}.md", checklist("  "))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    monkeypatch.chdir(tree)
    subprocess.run("git init -q && git add . && git commit -qm Start", shell=True, check=True)
    write(tree / "TODO.md", "- [x] old\n")
    for arguments in (["--all"], ["use", plan], ["verify"], ["done", 1], ["note", name], ["init"]):
        itako("plan", *arguments)
    assert shown()["done"] == 1 and "1 of 2" in itako("brief").stdout
    root = write(home / "itako/chart.md", "### Next action\n- rest\n").parent
    assert "parse the header" in itako("--root", root, "review").stdout
