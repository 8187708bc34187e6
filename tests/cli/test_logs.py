import os
from pathlib import Path

import pytest

from tests.support.home import configure, git, itako, repository, write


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


@pytest.mark.parametrize("make", [repository, lambda folder: write(folder / "a.txt", "").parent], ids=["git", "plain"])
@pytest.mark.parametrize("names", [("clientA/api", "clientB/api"), ("人事", "会計")])
def test_a_log_that_names_another_project_is_neither_listed_nor_read(home, make, names):
    theirs, ours = (make(home / name) for name in names)
    saved = itako("logs", "save", "report-b.md", "# Ours", cwd=ours).stdout
    path = Path(itako("logs", "save", "report-a.md", "# Theirs", cwd=theirs).stdout.strip())
    write(path.with_name("report-c.md"), f"---\nproject: {theirs}\n---\n# Theirs, after an editor")
    write(path.with_name("by-hand.md"), "# Anybody's")
    assert Path(saved).parent == path.parent
    assert sorted(itako("logs", "2", cwd=ours).stdout.splitlines()) == ["by-hand.md  Anybody's", "report-b.md  Ours"]
    assert itako("logs", "read", "report", cwd=ours).stdout == "# Ours\n"
    for name in ("report-a", "report-c.md", path):
        assert "another project" in itako("logs", "read", name, cwd=ours, status=1).stderr


def test_a_repository_reads_no_other_log_folder_and_no_link_to_the_chart(home):
    api, other = repository(home / "api"), write(home / "cclogs/web/a.md", "# Web")
    (write(home / "cclogs/api/b.md", "# Api").parent / "link.md").symlink_to(write(home / "chart.md", "# Private"))
    assert itako("logs", cwd=api).stdout == "b.md  Api\n"
    for name in (other, "../web/a.md", "link.md"):
        itako("logs", "read", name, cwd=api, status=1)


def test_an_excluded_projects_logs_are_not_shown_and_what_is_saved_is_kept_word_for_word(home):
    api, text = repository(home / "Clients/api"), "# Key\n\nghp_" + "a1B2" * 9 + "\n"
    path = itako("logs", "save", "a.md", text, cwd=api).stdout.strip()
    assert Path(path).read_text() == itako("logs", "read", "a.md", cwd=api).stdout == text
    configure('[ledger]\nexclude = ["~/clients/**"]')
    assert itako("logs", cwd=api).stdout == ""
    for folder in (api, home):
        assert "excluded" in itako("logs", "read", path, cwd=folder, status=1).stderr
