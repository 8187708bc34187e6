import os
import subprocess
import time

import pytest
import time_machine

from tests.support.home import git, write
from tests.support.plans import at, checklist, commit, edited, save
from tests.support.scope import scope_of
from tests.support.working_day import change, project
from tui.index.commits import own_commits
from tui.insight.activity import gather
from tui.records.plan import VerifyResult, read_plan
from tui.records.plan.results import record_result


@pytest.fixture(autouse=True)
def later():
    """A clock by which every file has settled, so that the index trusts what it has."""
    with time_machine.travel(time.time() + 3600):
        yield


def today(main, *globs):
    time.sleep(0.02)  # A change made next gets another time than those before.
    return [(each.subject, each.branch) for each in own_commits(main, at(0), at(23), scope_of(globs))]


def test_a_commit_is_on_the_main_branch_if_that_holds_it_and_else_on_the_first_that_does(home):
    api = project(home / "api")
    change(api, "a", at(9), "On main")
    for hour, branch in ((10, "first"), (11, "stacked")):
        git(api, "switch", "-qc", branch)
        change(api, branch, at(hour), f"On {branch}")
    assert today(api) == [("On main", ""), ("On first", "first"), ("On stacked", "stacked")]
    git(api, "branch", "-f", "main", "first")
    git(api, "config", "log.excludeDecoration", "refs/heads/*")
    assert today(api) == [("On main", ""), ("On first", ""), ("On stacked", "stacked")]


def test_git_is_asked_again_only_after_a_change_and_then_the_answer_is_new(home, monkeypatch):
    def morning():
        time.sleep(0.02)
        [work] = [each for each in gather(home, at(8), at(13), scope_of()).work if each.project.in_git]
        return [each.subject for each in work.commits], [item.text for item in work.finished], work.plans

    api = project(home / "api", "x   ")
    edited(api / "a.py", at(9))
    save(api / "PLAN.md", checklist("xx  "), at(9))
    commit(api, at(9), "One")
    first = morning()
    assert first == (["One"], ["cache replies"], [("2 of 4 done", "write docs", None)])
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("git was started"))
        assert morning() == first
    save(api / "PLAN.md", checklist("xxx "), at(10))
    commit(api, at(10), "Two")
    assert morning() == (["One", "Two"], ["cache replies", "write docs"], [("3 of 4 done", "ship it", None)])
    record_result(read_plan(api / "PLAN.md"), VerifyResult("true", at(11), 1, 0.1, ""))
    assert morning()[2][0].failure.status == 1
    monkeypatch.setenv("GIT_AUTHOR_NAME", "someone")
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "else@example.com")
    assert morning()[0] == []


def test_own_commits_are_read_in_a_clone_that_lacks_the_trees_of_other_peoples(home):
    origin = project(home / "origin")
    git(origin, "config", "uploadpack.allowFilter", "true")
    for name in ("a", "b"):
        git(write(origin / name, name).parent, "add", ".")
        theirs = {"GIT_AUTHOR_NAME": "other", "GIT_AUTHOR_EMAIL": "o@example.com", "GIT_COMMITTER_DATE": str(at(9))}
        git(origin, "commit", "-qm", "Theirs", "--date", str(at(9)), env=os.environ | theirs)
    git(home, "clone", "-q", "--filter=tree:0", f"file://{origin}", "api")
    change(home / "api", "mine", at(10), "Mine")
    change(home / "api", "prod.pem", at(11), "A key")
    assert today(home / "api", "*.pem") == [("Mine", "")]


def test_a_bare_repositorys_worktrees_are_read(home):
    git(home, "clone", "-q", "--bare", project(home / "origin"), "shop.git")
    git(home / "shop.git", "worktree", "add", "-qb", "cart", home / "cart")
    change(home / "cart", "a", at(9), "Add a cart")
    assert today(home / "shop.git") == [("Add a cart", "cart")]
