import os
import shutil
from datetime import datetime, timedelta

import pytest

from tests.support.home import git, itako, repository, write
from tui.base.git import blobs, commit_time, commits, git_bytes
from tui.base.problem import Problem
from tui.records.ledger.diff import diff_of

LONG_AGO = datetime(2020, 8, 10).astimezone()


@pytest.fixture
def stand_in(home, monkeypatch):
    """Put a git on PATH that runs a line of shell before the real one."""

    def install(line):
        write(home / "bin/git", f'#!/bin/sh\n{line}\nexec {shutil.which("git")} "$@"\n').chmod(0o755)
        monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)

    return install


def commit(file, content, subject="Change", **variables):
    git(write(file, content).parent, "add", ".")
    git(file.parent, "commit", "-qm", subject, env=os.environ | variables)


def review(root):
    write(root / "chart.md", "### Next action\n")
    done = itako("--root", root, "review")
    return done.stdout + done.stderr


@pytest.fixture
def partial_clone(home):
    """Its remote is reached through a command that leaves a trace."""
    origin = repository(home / "origin")
    git(origin, "config", "uploadpack.allowFilter", "true")
    commit(origin / "PLAN.md", "- [ ] One\n- [ ] Two\n", GIT_COMMITTER_DATE=LONG_AGO.isoformat())
    commit(origin / "PLAN.md", "- [x] One\n- [ ] Two\n", "Tick one")
    git(home, "clone", "-q", "--filter=blob:none", f"file://{origin}", "clone")
    git(home / "clone", "remote", "set-url", "origin", "ssh://example.invalid/origin")
    git(home / "clone", "config", "core.sshCommand", f"touch {home}/fetched; false")
    git(home / "clone", "config", "protocol.ssh.allow", "always")
    return home / "clone"


@pytest.mark.parametrize("age", [":", "unset GIT_NO_LAZY_FETCH"], ids=["this git", "an older git"])
def test_nothing_is_fetched_in_a_partial_clone(partial_clone, home, stand_in, age):
    stand_in(age)
    now = b"- [x] One\n- [ ] Two\n"
    assert blobs(partial_clone, ["HEAD:PLAN.md", "HEAD~:PLAN.md", "HEAD:PLAN.md"]) == [now, None, now]
    with pytest.raises(Problem, match="clone"):
        diff_of(partial_clone / "PLAN.md", LONG_AGO + timedelta(days=1))
    assert not (home / "fetched").exists()


def test_looking_at_a_diff_leaves_the_index_as_it_is(home):
    file = home / "api/a.py"
    git(home, "init", "-q", "api")
    commit(file, "same\n", GIT_COMMITTER_DATE=LONG_AGO.isoformat())
    os.utime(file, (1e9, 1e9))
    index = (home / "api/.git/index").read_bytes()
    with pytest.raises(Problem, match="no change"):
        diff_of(file, datetime.now().astimezone())
    assert (home / "api/.git/index").read_bytes() == index


SETTINGS = {
    "i18n.logOutputEncoding": ["cp932", "UTF-16"],
    "i18n.commitEncoding": ["cp932"],
    "log.showRoot": ["false"],
    "log.follow": ["true"],
    "color.ui": ["always"],
    "color.diff": ["always"],
    "core.abbrev": ["20"],
    "diff.renames": ["copies"],
    "diff.noprefix": ["true"],
    "diff.context": ["0"],
    "diff.suppressBlankEmpty": ["true"],
    "diff.orderFile": ["no-such-file"],
    "format.pretty": ["oneline"],
}


def test_no_setting_or_variable_changes_what_is_read(home, monkeypatch):
    tree = home / "api"
    git(home, "init", "-q", "api")
    commit(tree / "図.txt", "a\n\nb\n", "図を描く", GIT_COMMITTER_DATE=LONG_AGO.isoformat())
    git(tree, "mv", "図.txt", "表.txt")
    git(tree, "commit", "-qm", "Rename", env=os.environ | {"GIT_COMMITTER_DATE": LONG_AGO.isoformat()})
    write(tree / "表.txt", "a\n\nc\n")

    def read():
        patch = diff_of(tree / "表.txt", LONG_AGO + timedelta(days=1))
        return commits(tree, "--name-only"), commits(tree, "--", "表.txt"), patch

    expected = read()
    assert [(each.subject, each.files) for each in expected[0]] == [
        ("Rename", ("図.txt", "表.txt")),
        ("図を描く", ("図.txt",)),
    ]
    for key, values in SETTINGS.items():
        for value in values:
            git(tree, "config", key, value)
            assert read() == expected, key
            git(tree, "config", "--unset", key)
    for name, value in {"GIT_DIR": "/", "GIT_DIFF_OPTS": "-u0", "GIT_GLOB_PATHSPECS": "1", "GIT_TRACE": "1"}.items():
        monkeypatch.setenv(name, value)
    assert read() == expected


def test_the_users_own_ignore_rules_still_apply(home):
    write(home / ".config/git/ignore", ".env\n")
    tree = repository(home / "api")
    assert git_bytes(tree, "check-ignore", "-z", "--stdin", given=b".env\0a.py\0") == b".env\0"
    assert git_bytes(tree, "check-ignore", "a.py") is None


def test_a_repository_of_another_user_is_named_as_refused_until_it_is_trusted(home, stand_in):
    tree = repository(home / "api")
    write(tree / "PLAN.md", "- [ ] One\n")
    stand_in("export GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
    for said in (itako("plan", cwd=tree).stdout, review(tree)):
        assert "safe.directory" in said
        assert "no commits" not in said
    git(home, "config", "--global", "safe.directory", str(tree))
    assert "Start" in review(tree)


def test_a_repository_with_no_commits_is_no_failure(home):
    git(home, "init", "-q", "api")
    assert commits(home / "api") == commits(home / "api", "HEAD", "--", "a") == []


def test_names_of_any_spelling_come_back_whole_and_contents_byte_for_byte(home):
    tree = repository(home / "api")
    names = ('a "quoted"\tname', "two\nlines", os.fsdecode("表.md".encode("cp932")))
    for name in names:
        write(tree / name, "計画\n".encode("utf-16"))
    commit(tree / "empty", "")
    git(tree, "commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
    assert [(each.subject, each.files) for each in commits(tree, "--name-only")] == [
        ("", ()),
        ("Change", (names[0], "empty", names[1], "\ufffd\\.md")),
        ("Start", ("README.md",)),
    ]
    wanted = [f"HEAD:{name}" for name in (*names, "empty", "", "absent 12")]
    assert blobs(tree, wanted) == ["計画\n".encode("utf-16"), None, "計画\n".encode("utf-16"), b"", None, None]


def test_a_commit_dated_in_milliseconds_is_read_as_such(home):
    tree = repository(home / "api")
    stamp = f"@{int(datetime.now().timestamp() - 1) * 1000} +0000"
    commit(tree / "a.py", "a", "From a script", GIT_AUTHOR_DATE=stamp, GIT_COMMITTER_DATE=stamp)
    assert abs(commits(tree)[0].at - datetime.now().astimezone()) < timedelta(minutes=10)
    assert "From a script" in review(tree)


@pytest.mark.parametrize("stamp", ["", "0", "-5", "9" * 19, "9" * 5000])
def test_every_date_that_git_prints_is_a_time(stamp):
    assert 1970 <= commit_time(stamp).year <= 9999
