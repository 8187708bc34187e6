import os
import shutil
import subprocess
import threading

import pytest
from rich.cells import cell_len

from tests.support.home import git, write
from tests.support.plans import at, checklist, commit, edited, save
from tests.support.scope import scope_of
from tests.support.working_day import change, finished_request, log, play, project
from tui.base import places, words
from tui.companion.cowork import requests as cowork
from tui.insight import deadline, sources
from tui.insight.activity import gather
from tui.insight.digest import digest, facts
from tui.insight.suggestions import suggestions
from tui.records.cowork.request import read_requests
from tui.records.cowork.writing import dismiss
from tui.records.plan import VerifyResult, read_plan
from tui.records.plan.results import record_result


@pytest.fixture
def day(home):
    return play(home)


def morning(root, *globs):
    return gather(root, at(8), at(13), scope_of(globs))


def everything_said(activity):
    offers = [f"{each.action} {each.reason}" for each in suggestions(activity)]
    return "\n".join([*digest(activity), facts(activity, 100_000), *offers, *activity.problems])


def subjects(activity):
    return [each.subject for work in activity.work for each in work.commits]


def test_digest_has_every_number_of_the_working_day(day):
    activity = morning(day.root)
    assert digest(activity) == [
        "31 edits: api 24 (client.ts 14x), web 7",
        "3 commits, 1 plan item finished, 1 new log",
        "Came back: Review the cache",
    ]
    assert [each.main for each in activity.projects] == [day.api, day.web]
    assert activity.problems == []
    words.speak("ja")
    assert digest(activity) == [
        "編集 31 回: api 24 (client.ts 14回)、web 7",
        "コミット 3 件、計画の完了 1 件、新しいログ 1 件",
        "結果が届きました: Review the cache",
    ]


def test_nothing_is_said_when_nothing_happened(day, home):
    assert digest(gather(day.root, at(13), at(16), scope_of())) == []
    assert everything_said(gather(home / "nowhere", at(8, day=2), at(9, day=2), scope_of(["api", "web"]))) == ""


@pytest.mark.parametrize("language", ["en", "ja"])
def test_long_names_never_push_a_line_past_58_columns_or_cut_a_number(home, language):
    words.speak(language)
    for number in range(6):
        tree = project(home / f"とても長い名前のプロジェクトその{number}")
        edited(tree / f"{'長い名前' * 20}\x1b[2J.ts", at(9), times=1200 - number)
        finished_request(tree, "設計を見てください" * 8, at(9), at(10))
    lines = digest(morning(home))
    assert max(map(cell_len, lines)) <= 58
    assert "7,185" in lines[0] and "1,200" in lines[0] and "\x1b" not in lines[0]
    assert "5" in lines[1][-10:]


def test_suggestions_are_ranked_with_their_reasons(day):
    record_result(read_plan(day.api / "PLAN.md"), VerifyResult("true", at(12), 1, 0.1, ""))
    assert [(each.action, each.reason) for each in suggestions(morning(day.root))] == [
        ('Read the result of "Review the cache"', "came back 20m ago in api"),
        ("Mend the failing verify in api", "failed 1h ago (status 1)"),
        ("api: write docs", "next in the plan, 2 of 4 done"),
        ("Look over src/client.ts in api", "edited 14 times"),
    ]


def test_a_suggestion_keeps_its_key_over_time_and_languages(day):
    keys = [each.key for each in suggestions(morning(day.root))]
    words.speak("ja")
    edited(day.api / "src/client.ts", at(14), times=20)
    assert [each.key for each in suggestions(gather(day.root, at(13), at(16), scope_of()))] == keys


def test_a_dismissed_or_cancelled_request_is_not_suggested(day):
    dismiss(read_requests(day.api)[0][0])
    cowork.cancel(read_requests(day.web)[0][0], at(12, 55))
    activity = morning(day.root)
    assert not [each for each in suggestions(activity) if each.key.startswith("result")]
    assert digest(activity)[2] == "Came back: Review the cache (and 1 more)"


def test_commits_of_others_merges_and_copies_do_not_count(day):
    git(day.web, "switch", "-q", "-c", "theirs")
    theirs = os.environ | {"GIT_AUTHOR_NAME": "other", "GIT_AUTHOR_EMAIL": "other@example.com"}
    git(day.web, "commit", "-q", "--allow-empty", "-m", "Theirs", "--date", at(12).isoformat(), env=theirs)
    git(day.api, "cherry-pick", "retry")
    git(day.api, "merge", "-q", "--no-ff", "-m", "Merge", "retry")
    git(day.worktree, "switch", "-q", "--detach")
    change(day.worktree, "loose.ts", at(12), "On no branch")
    assert subjects(morning(day.root)) == ["Retry on 429", "Cache replies", "On no branch", "Align the header"]


def test_an_item_ticked_in_two_worktrees_counts_once(day):
    git(day.worktree, "merge", "-q", "main", "-m", "Merge")
    assert [item.text for work in morning(day.root).work for item in work.finished] == ["cache replies"]


def test_git_is_not_started_where_no_ref_has_changed(home, monkeypatch):
    tree = project(home / "api")
    edited(tree / "a.py", at(9))
    for folder, _, names in os.walk(tree / ".git"):
        for path in (folder, *(os.path.join(folder, name) for name in names)):
            os.utime(path, (at(7).timestamp(),) * 2)
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("git was started"))
        assert digest(morning(home)) == ["1 edit: api (a.py 1x)"]
    change(tree, "a.py", at(10), "Change")
    assert subjects(morning(home)) == ["Change"]


def test_an_excluded_project_is_nowhere(day):
    save(places.logs_home() / "api/by-hand.md", "# Secret api notes\n", at(12))
    said = everything_said(morning(day.root, str(day.api)))
    assert "web" in said
    for word in ("api", "client", "cache", "Cache", "Retry", "log", "docs"):
        assert word not in said


def test_an_excluded_file_is_not_counted_or_named(day):
    log(day.api, "session.md", "# Session: src/client.tsを編集\n", at(12))
    activity = morning(day.root, "client.ts", "PLAN.md")
    assert digest(activity)[:2] == ["17 edits: api 10 (retry.ts 10x), web 7", "1 commit, 2 new logs"]
    for word in ("client", "429", "write docs", "cache replies"):
        assert word not in everything_said(activity)


def test_a_model_hears_only_of_allowed_projects(day):
    told = everything_said(morning(day.root).only(lambda each: each.main == day.web))
    assert "Align the header" in told and "Check the README" in told
    for word in ("api", "client", "cache", "Retry"):
        assert word not in told


def test_a_log_in_a_shared_folder_goes_to_its_own_project_or_to_none(home):
    first, second = project(home / "研究"), project(home / "副業")
    edited(first / "a.py", at(9))
    log(first, "one.md", "# Of the first\n", at(10))
    log(second, "two.md", "# Of the second\n", at(10))
    save(places.logs_home() / "__/three.md", "# Of either\n", at(10))
    activity = morning(home)
    assert digest(activity)[1] == "3 new logs"
    told = everything_said(activity.only(lambda each: each.main == first))
    assert "Of the first" in told and "second" not in told and "either" not in told


def test_a_plan_that_links_into_another_project_is_not_told(day):
    (day.web / "PLAN.md").symlink_to(day.api / "PLAN.md")
    assert "write docs" not in everything_said(morning(day.root).only(lambda each: each.main == day.web))


@pytest.mark.parametrize("limit", [0, 40, 150, 300, 5000])
def test_facts_keep_to_their_limit_in_whole_lines(day, limit):
    words.speak("ja")
    activity = morning(day.root)
    text = facts(activity, limit)
    assert len(text.encode()) <= limit
    assert set(text.splitlines()) <= set(facts(activity, 100_000).splitlines())
    assert limit < 300 or ("api" in text and "web" in text)


def test_a_deleted_project_and_a_moved_worktree_are_no_error(day, home):
    shutil.rmtree(day.web)
    day.worktree.rename(home / "moved")
    activity = morning(day.root)
    assert activity.problems == []
    assert digest(activity)[0].startswith("31 edits")


def test_each_broken_source_is_one_line_and_the_rest_still_shows(day):
    save(day.api / "PLAN.md", checklist("x   ").encode() + b"\x82\xa0", at(12))
    write(day.web / ".git/refs/heads/main", "0123456789" * 4 + "\n")
    with open(places.ledger_folder() / "2026-08-10.jsonl", "a") as ledger:
        ledger.write("torn\n")
    activity = morning(day.root)
    assert [line.partition(":")[0] for line in activity.problems] == ["~/.claude/ledger", "~/api/PLAN.md", "~/web"]
    assert digest(activity)[:2] == ["31 edits: api 24 (client.ts 14x), web 7", "2 commits, 1 new log"]


def test_a_source_that_hangs_is_left_out(home, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(deadline, "TIMEOUT", 1.5)
    monkeypatch.setattr(sources, "log_folders", lambda: released.wait() and [])
    edited(home / "a.py", at(9))
    activity = morning(home)
    released.set()
    assert activity.problems == ["~/cclogs: too slow to read, so left out"]
    assert digest(activity) == ["1 edit: home (a.py 1x)"]


def test_two_projects_of_one_name_are_told_apart(home):
    for owner, times in (("work", 2), ("play", 1)):
        edited(project(home / owner / "api") / "a.py", at(9), times=times)
    commit(home / "work/api", at(10))
    assert digest(morning(home)) == ["3 edits: work/api 2 (a.py 2x), play/api 1", "1 commit"]
