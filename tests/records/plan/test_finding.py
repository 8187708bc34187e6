import os

import pytest

from tests.support.home import git, repository, write
from tui.records.plan import find_plans, finding

USUAL_PLACES = [
    *("Plan.md", "feature_list.json", "docs/PLANS.md", ".agent/execplans/auth.md", "task_plan.md", "TODO.md"),
    *("specs/001-form/tasks.md", ".specify/specs/002-list/tasks.md", ".kiro/specs/email-template/tasks.md"),
    *("openspec/changes/add-form/tasks.md", "docs/superpowers/plans/2026-08-10-form.md", "ROADMAP.md"),
    *(".taskmaster/tasks/tasks.json", "scripts/ralph/prd.json", "IMPLEMENTATION_PLAN.md", "docs/計画.md", "task.md"),
]
ELSEWHERE = ["apps/web/PLAN.md", "libs/a/b/docs/exec-plan.md", "services/api/features.json", ".steering/a/tasklist.md"]
NO_PLANS = [
    *("planets.md", "docs/plans/README.md", "docs/plans/plan-template.md", ".specify/templates/tasks-template.md"),
    *("openspec/changes/archive/old/tasks.md", "docs/exec-plans/completed/a.md", "PLAN.old.md", ".vscode/tasks.json"),
    *("node_modules/a/TODO.md", "apps/vendor/b/PLAN.md", ".claude/commands/plan.md", "specs/001-form/plan.md"),
    *(".taskmaster/tasks/task_001.md", "tests/fixtures/PLAN.md"),
]


def found(tree, *arguments, **options):
    return sorted(os.path.relpath(path, tree) for path in find_plans(tree, *arguments, **options))


@pytest.fixture(params=["no git", "untracked", "tracked", "large"])
def tree(home, request, monkeypatch):
    if request.param != "no git":
        repository(home / "api")
    for name in (*USUAL_PLACES, *ELSEWHERE, *NO_PLANS, "backlog/tasks/task-1 - Plan it.md"):
        write(home / "api" / name, "")
    if request.param == "tracked":
        git(home / "api", "add", ".")
    if request.param == "large":
        monkeypatch.setattr(finding, "_LARGE_INDEX", 1)
    return home / "api"


def test_plans_are_found_at_any_depth_and_templates_archives_and_other_projects_are_not(tree):
    write(repository(tree / "docs/other") / "PLAN.md", "")
    (tree / "docs/docs").symlink_to(tree / "docs")
    assert (
        found(tree, also=["docs/other/PLAN.md"])
        == found(tree, quick=True)
        == sorted([*USUAL_PLACES, *ELSEWHERE, "backlog/tasks"])
    )


@pytest.mark.parametrize("large", [False, True])
def test_ignored_plan_is_found_only_in_a_usual_place_or_the_current_folder(home, monkeypatch, large):
    monkeypatch.setattr(finding, "_LARGE_INDEX", 1 if large else 10**9)
    tree = repository(home / "api")
    write(tree / ".gitignore", "out/\n.kiro\n/PLAN.md\n")
    for name in ("PLAN.md", ".kiro/specs/a/tasks.md", "web/out/a/TODO.md"):
        write(tree / name, "")
    assert found(tree) == [".kiro/specs/a/tasks.md", "PLAN.md"]
    assert "web/out/a/TODO.md" in found(tree, tree / "web/out/a")


def test_quick_look_or_one_without_git_has_the_last_search(home, monkeypatch):
    tree = repository(home / "api")
    write(tree / "a/PLAN.md", "")
    found(tree)
    write(tree / "b/PLAN.md", "")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert found(tree, quick=True) == found(tree) == ["a/PLAN.md"]
    assert found(tree, quick=True) == ["a/PLAN.md"]
    assert found(tree) == found(tree, quick=True) == ["a/PLAN.md", "b/PLAN.md"]


def test_home_folder_is_not_searched(home):
    for name in ("PLAN.md", "clients/a/PLAN.md", ".claude/plans/of-any-project.md"):
        write(home / name, "")
    assert found(home) == ["PLAN.md"]
