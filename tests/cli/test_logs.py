import os
from pathlib import Path

from tests.support.home import git, itako, repository, write


def test_logs_lists_the_newest_with_titles_and_filters_after_the_stamp(home):
    names = [f"1231_09{n:02}-research-{n}.md" for n in range(11)] + ["20260101_090000-reviewer-auth.md"]
    for age, name in enumerate(names):
        os.utime(write(home / "cclogs/_misc" / name, f"# Title {age}\x1b\n"), (1e9 + age, 1e9 + age))
    (home / "cclogs/_misc/screenshots").mkdir()
    rows = itako("logs").stdout.splitlines()
    assert (len(rows), rows[0]) == (10, "20260101_090000-reviewer-auth.md  Title 11␛")
    assert itako("logs", "1").stdout.splitlines() == itako("logs", "reviewer").stdout.splitlines() == rows[:1]
    assert itako("logs", "Research", "2").stdout.splitlines() == rows[1:3]
    assert itako("logs", "20260101").stdout.splitlines() == rows[:1]
    assert itako("logs", "read", names[0]).stdout == "# Title 0␛\n"
    assert "no such logs" in itako("logs", "auth").stderr


def test_a_log_saved_from_a_worktree_goes_to_the_main_repository_and_can_be_read_by_its_path(home):
    git(repository(home / "my api"), "worktree", "add", home / "copy")
    assert itako("logs", "dir", cwd=home / "copy").stdout == f"{home}/cclogs/my_api\n"
    path = Path(itako("logs", "save", "{logdir}/{timestamp}-x.md", input="# 報告\n", cwd=home / "copy").stdout.strip())
    assert path.match("cclogs/my_api/????_????-x.md")
    assert itako("logs", "read", path).stdout == "# 報告\n"
    assert Path(itako("logs", "save", "list.md", "- a point").stdout.strip()).read_text() == "- a point"


def test_what_is_not_a_log_is_refused(home):
    write(home / "secret", "text")
    write(home / "cclogs/_misc/a.png", b"\x89PNG\0")
    assert "not under ~/cclogs" in itako("logs", "read", "../../secret", status=1).stderr
    assert "binary" in itako("logs", "read", "a.png", status=1).stderr
    assert "no such log" in itako("logs", "read", "missing", status=1).stderr
    assert "nothing to save" in itako("logs", "save", "x.md", status=1).stderr
