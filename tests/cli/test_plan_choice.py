import json
import os
from datetime import timedelta

import pytest

from tests.support.home import git, itako, write
from tests.support.plans import checklist, commit, edited, save, shown
from tui.base import clock
from tui.base.project import project_at
from tui.base.settings import Settings
from tui.insight.plan_briefing import plan_lines
from tui.insight.plan_status import best_plans, latest_progress, plan_files
from tui.records.plan import cache, read_plan
from tui.records.scope import Scope
from tui.records.sessions.evidence import LedgerDays

FORM, LIST, WEB = "specs/001-form/tasks.md", "specs/002-list/tasks.md", "apps/web/PLAN.md"
RULE_BOOK = (
    "# How we write ExecPlans\n## Rules\n- [ ] It is whole\n## Skeleton of an ExecPlan\n# <Title>\n- [x] a step\n"
)


def ago(hours):
    return clock.now() - timedelta(hours=hours)


def chosen(**options):
    plan = shown(**options)
    return os.path.relpath(plan["path"]), plan["why"]


@pytest.fixture
def tree(home, monkeypatch):
    for name in ("PLAN.md", FORM, LIST, WEB):
        save(home / "api" / name, checklist("x  "), ago(100))
    commit(home / "api", ago(100))
    monkeypatch.chdir(home / "api")
    return home / "api"


def test_with_no_other_evidence_the_usual_name_is_chosen_and_the_others_are_listed(tree):
    lines = itako("plan").stdout.splitlines()
    assert lines[0] == "PLAN.md: 1 of 3 done"
    assert lines[-4:] == [
        "Chosen because its name and place are the most usual",
        *(f"Also: {name}, 1 of 3 done" for name in (LIST, FORM, WEB)),
    ]


def test_plan_of_the_current_folder_is_chosen_even_when_it_is_finished(tree):
    write(tree / WEB, checklist("xxx"))
    assert chosen(cwd=write(tree / "apps/web/src/a.ts", "").parent) == (WEB, "it is the plan of this folder")


@pytest.mark.parametrize("branch", ["001-form", "feature/form", "001-renamed"])
def test_plan_named_like_the_branch_is_chosen(tree, branch):
    git(tree, "switch", "-qc", branch)
    assert chosen() == (FORM, "it is named like this branch")


@pytest.mark.parametrize(
    ("file", "plan", "why"), [(FORM, FORM, "edited or ticked"), ("apps/web/a.ts", WEB, "its folder")]
)
def test_plan_that_agents_worked_on_is_chosen(tree, file, plan, why):
    edited(tree / LIST, ago(50))
    edited(tree / file, ago(2))
    assert chosen()[0] == plan and why in chosen()[1]


def test_plan_that_was_ticked_is_chosen_until_it_is_finished(tree):
    itako("plan", "done", 2, FORM)
    assert chosen() == (FORM, "it was edited or ticked most recently")
    itako("plan", "done", 3)
    assert chosen()[0] == "PLAN.md"


def test_unfinished_comes_before_finished(tree):
    for name in ("PLAN.md", LIST, WEB):
        write(tree / name, checklist("xxx"))
    assert chosen() == (FORM, "it is unfinished")


def test_in_a_new_worktree_commits_say_which_changed_last(tree):
    write(tree / FORM, checklist("xx "))
    commit(tree, ago(5))
    git(tree, "worktree", "add", "-q", "../other")
    for name in ("PLAN.md", FORM, LIST, WEB):
        os.utime(tree.parent / "other" / name, (ago(1).timestamp(),) * 2)
    assert chosen(cwd=tree.parent / "other") == (f"../other/{FORM}", "it changed most recently")


@pytest.mark.parametrize(
    "text", [RULE_BOOK, "# Ours\n## ExecPlan skeleton (copy it)\n", "# Tasks: [FEATURE NAME]\n- [ ] T001 a step\n"]
)
def test_rule_book_or_template_is_never_the_plan(home, text):
    write(home / "api/.agent/PLANS.md", text)
    assert shown(cwd=home / "api")["path"] is None
    plan = write(home / "api/.agent/EXECPLAN-form.md", checklist("xx"))
    assert shown(cwd=home / "api")["path"] == str(plan)


def test_pinned_plan_is_the_main_one_in_every_worktree_until_it_is_cleared(tree):
    write(tree / "notes/steps.md", checklist("xx"))
    commit(tree, ago(100))
    itako("plan", "use", "steps.md", cwd=tree / "notes")
    git(tree, "worktree", "add", "-q", "../other")
    assert chosen(cwd=tree / "apps/web")[0] == "notes/steps.md" and "pinned" in chosen()[1]
    assert chosen(cwd=tree.parent / "other")[0] == "../other/notes/steps.md"
    assert "no such file" in itako("plan", "use", "missing.md", status=1).stderr
    assert "name a file" in itako("plan", "use", "specs", status=1).stderr
    itako("plan", "use", "--clear")
    assert chosen()[0] == "PLAN.md"


def test_done_acts_on_the_plan_last_shown_whatever_the_evidence_says_by_then(tree):
    itako("plan", LIST)
    edited(tree / FORM, ago(0))
    assert itako("plan", "done", 2).stdout.endswith(f"Done: 2. cache replies ({LIST})\n")
    (tree / LIST).unlink()
    assert LIST in itako("plan", "done", 3, status=1).stderr
    git(tree, "switch", "-qc", "001-form")
    assert FORM in itako("plan", "done", 3).stdout


def test_briefing_has_the_main_plan_and_done_then_takes_its_numbers(tree):
    itako("plan")
    project = project_at(tree)
    lines = plan_lines(project, LedgerDays(Scope(Settings(), "agent", project), clock.now()), tree / "apps/web")
    assert lines[:2] == [f"Plan: {WEB}, 1 of 3 done", "Next item: 2. cache replies"]
    assert WEB in itako("plan", "done", 2).stdout


def test_many_plans_are_cut_short_and_only_one_that_changed_is_parsed_again(tree, monkeypatch):
    for number in range(10):
        write(tree / f"docs/plans/{number}.md", checklist("xx"))
    assert "plan --all" in itako("plan").stdout and len(shown("--all")["others"]) == 13
    read = []
    monkeypatch.setattr(cache, "read_plan", lambda path: read.append(path) or read_plan(path))
    write(tree / "PLAN.md", checklist("xx "))
    plans = best_plans(project_at(tree), Scope(Settings()), most=None).readable
    assert read == [tree / "PLAN.md"] and [plan.whole for plan in plans] == [read_plan(plan.path) for plan in plans]


def test_json_that_only_has_the_name_of_a_plan_is_not_listed(home):
    write(home / "api/models/features.json", json.dumps(["age", "height"]))
    assert shown(cwd=home / "api")["path"] is None


@pytest.mark.parametrize(("audience", "sees"), [("user", True), ("agent", False), ("team", False)])
def test_only_the_user_follows_links_out_of_the_tree(home, audience, sees):
    task = write(home / "api/tasks/1.md", "# mine\nStatus: done\n")
    for name in ("PLAN.md", "progress.md", "tasks/2.md"):
        (home / "api" / name).symlink_to(write(home / "other" / name, "# secret\nStatus: todo\n- [ ] secret\n"))
    project = project_at(task.parents[1])
    scope = Scope(Settings(), audience, project)
    assert ("secret" in repr(best_plans(project, scope))) == ("secret" in latest_progress(project, None, scope)) == sees
    assert len(plan_files(project, scope)) == (4 if sees else 1)
