import os
from datetime import datetime

import pytest

from tests.support.home import git, repository, write
from tui.base.problem import Problem
from tui.records.ledger.diff import diff_of


def day(number, hour=0):
    return datetime(2020, 8, number, hour).astimezone()


def commit(file, text, at):
    git(write(file, text).parent, "add", ".")
    git(file.parent, "commit", "-qm", "Change", env=os.environ | {"GIT_COMMITTER_DATE": at.isoformat()})


def changes(*arguments):
    return [line for line in diff_of(*arguments).splitlines() if line[0] in "+-" and line[1] != line[0]]


@pytest.fixture
def file(home):
    git(home, "init", "-q", "api")
    return home / "api/:[a] *.py"


def test_a_diff_covers_what_was_committed_in_the_time_and_what_is_not_yet(file):
    commit(file, "old\n", day(9))
    commit(file, "old\ncommitted\n", day(10, 9))
    write(file, "committed\nunsaved\n")
    assert changes(file, day(10)) == ["-old", "+committed", "+unsaved"]


def test_a_past_day_ends_at_the_commit_that_took_its_last_edit_in(file):
    commit(file, "old\n", day(9))
    commit(file, "old\nthat day\n", day(11, 9))
    commit(file, "old\nthat day\nlater\n", day(12))
    assert changes(file, day(10), day(10, 18)) == ["+that day"]


def test_a_new_an_untracked_and_a_deleted_file_have_diffs(file):
    write(file, "new\n")
    assert changes(file, day(10)) == ["+new"]
    commit(file, "new\n", day(10, 9))
    assert changes(file, day(10)) == ["+new"]
    file.unlink()
    assert changes(file, day(11)) == ["-new"]


def test_no_program_that_the_repository_names_is_run(file, home):
    commit(file, "old\n", day(9))
    write(file.parent / ".gitattributes", "* filter=mine diff=mine\n")
    for key in ("filter.mine.clean", "diff.mine.textconv", "diff.mine.command", "diff.external"):
        git(file.parent, "config", key, f"touch {home}/ran; cat")
    git(file.parent, "config", "filter.mine.required", "true")
    assert changes(write(file, "newer\n"), day(10)) == ["-old", "+newer"]
    assert not (home / "ran").exists()


def test_a_file_with_no_diff_says_why(file, home):
    commit(file, "old\n", day(9))
    with pytest.raises(Problem, match="no change"):
        diff_of(file, day(10))
    with pytest.raises(Problem, match="not in a git repository"):
        diff_of(write(home / "plain/a.txt", "a"), day(10))
    write(repository(home / "broken") / ".git/index", "rubbish")
    with pytest.raises(Problem, match="git status"):
        diff_of(home / "broken/README.md", day(10))
