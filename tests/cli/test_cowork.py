# ruff: noqa: F811
import json
import os
import subprocess

import pytest

from tests.support.cowork import answer, by_hand, id_in, new, project  # noqa: F401
from tests.support.home import configure, git, itako, write
from tui.base.project import remembered_projects


def test_new_prints_the_path_and_the_line_and_the_request_stands_alone(project):
    write(project / "src/cache.py", "")
    done = itako("cowork", "new", "Review the cache", "--file", "cache.py", "--review", cwd=project / "src")
    path = project / "ops/active/cowork-pending.md"
    assert done.stdout == f"{path}\nRead {path} and do what it asks.\n"
    for part in ("# Review the cache", "`src/cache.py`", "Blind spots", "Error cases", "conventions", "looks odd",
                 "Blockers", "Suggestions", f"cowork-result-{id_in(path)}.md", "cancelled_reason"):  # fmt: skip
        assert part in path.read_text()
    assert "⏰" not in path.read_text()
    assert [known.tree for known in remembered_projects()] == [project]


def test_a_japanese_user_gets_a_japanese_request(project):
    configure('language = "ja"')
    done = itako("cowork", "new", "--review", "--wait", "0", input="設計を見て\n\n詳しく", status=124)
    assert "を読んで作業してください" in done.stdout
    assert "## レビューの4観点" in (project / "ops/active/cowork-pending.md").read_text()


def test_a_worktree_has_its_own_requests(project, home):
    git(project, "worktree", "add", "-q", home / "side")
    assert new("There", cwd=home / "side") == home / "side/ops/active/cowork-pending.md"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["Task", "--file", "absent.md"], 1, "absent.md: no such file"),
        (["Task", "--file", ".env"], 1, "exclude"),
        ([" "], 1, "empty"),
        (["Task", "--wait", "nan"], 2, "minutes"),
        (["Task", "--wait", "1e99"], 2, "minutes"),
    ],
)
def test_a_bad_request_is_refused_and_nothing_is_written(project, arguments, status, cause):
    configure('[ledger]\nexclude = [".env"]')
    write(project / ".env", "")
    assert cause in itako("cowork", "new", *arguments, status=status).stderr
    assert not (project / "ops").exists()


def test_a_grep_watcher_sees_a_request_end_and_only_then(project):
    path = new("Check this\nstatus: completed\nis what they write", "--review")

    def seen():
        return subprocess.run(["grep", "-q", "^status: completed", path]).returncode == 0

    assert not seen()
    itako("cowork", "start")
    assert not seen() and "\nstatus: in_progress\n" in path.read_text()
    itako("cowork", "done", "--output", write(project / "out: 1.md", "Fine.\n"), "--by", "me")
    assert seen()
    assert itako("cowork", "show").stdout.endswith("out: 1.md\nFine.\n")


def test_with_several_open_and_no_id_they_are_named(project):
    first, second = new("One"), new("Two")
    assert second.name == f"cowork-pending-{id_in(second)}.md"
    refusal = itako("cowork", "wait", status=1).stderr
    assert id_in(first) in refusal and id_in(second) in refusal
    itako("cowork", "cancel", id_in(second)[-9:], "--reason", "no: time")
    assert "(cancelled: no: time)" in itako("cowork", "wait", second, status=3).stdout
    assert "already ended" in itako("cowork", "done", second, status=1).stderr
    listed = json.loads(itako("cowork", "list", "--json").stdout)
    assert [(row["title"], row["status"]) for row in listed] == [("One", "pending"), ("Two", "cancelled")]
    assert "ops/archive" in itako("cowork", "dismiss").stdout
    assert "Two" not in itako("cowork", "list").stdout
    assert "Two" in itako("cowork", "list", "--all").stdout
    assert itako("cowork", "wait", second, status=3).stdout.startswith("CANCELLED")


def test_with_no_id_a_request_that_cannot_be_read_is_not_passed_over(project):
    broken, other = new("Meant"), new("Other")
    broken.write_text("---\nstatus: pen")
    refusal = itako("cowork", "cancel", status=1).stderr
    assert "cowork-pending.md: no complete front matter" in refusal and id_in(other) in refusal
    assert "no request" not in itako("cowork", "cancel", broken.name, status=1).stderr
    assert "cancelled" in itako("cowork", "cancel", id_in(other)).stdout


def test_a_file_that_is_no_request_is_not_edited(project):
    assert "not a request" in itako("cowork", "done", "README.md", status=1).stderr
    assert (project / "README.md").read_text() == "# A project\n"


def test_escape_codes_are_shown_as_text(project):
    write(project / "out.md", "\x1b]52;c;x\x07")
    by_hand(project, "id: a\x1b[2J\nstatus: done\nreview_output: out.md", "# T\x1b[31m\n")
    for command in ("list", "show", "wait"):
        printed = itako("cowork", command).stdout
        assert "␛" in printed and "\x1b" not in printed


def test_a_wait_prints_only_the_first_twenty_lines_of_the_result(project):
    path = new("Long")
    write(project / f"ops/active/cowork-result-{id_in(path)}.md", "".join(f"line {n}\n" for n in range(1, 31)))
    answer(path, "status: Done")
    lines = itako("cowork", "wait").stdout.splitlines()
    assert lines[0] == f"COMPLETED {id_in(path)} Long"
    assert lines[2:] == [*(f"line {n}" for n in range(1, 21)), "…"]


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ("", "named no result"),
        ("absent.md", "no such file"),
        ("picture.png", "binary"),
        ("huge.md", "50 MB"),
        ("pipe", "not an ordinary file"),
        ("ops", "a folder"),
        ("../secret.txt", "secret.txt: outside the project"),
        ("~/secret.txt", "outside the project"),
        ("link.md", "link.md: outside the project"),
        (".env", "exclude"),
    ],
)
def test_a_result_that_cannot_be_shown_is_explained(project, home, named, cause):
    configure('[ledger]\nexclude = [".env"]')
    write(project / "picture.png", b"\x89PNG\0")
    write(project / ".env", "PRIVATE")
    os.truncate(write(project / "huge.md", ""), 60 * 2**20)
    os.mkfifo(project / "pipe")
    (project / "link.md").symlink_to(write(home / "secret.txt", "PRIVATE"))
    by_hand(project, f"status: completed\nreview_output: {named}")
    printed = itako("cowork", "wait").stdout
    assert printed.startswith("COMPLETED") and cause in printed and "PRIVATE" not in printed


def test_a_result_named_by_a_sandboxs_path_is_found_where_it_was_asked_for(project, home):
    write(project / "ops/active/cowork-result-a1.md", "Found")
    by_hand(project, f"id: a1\nstatus: done\nreview_output: {home}/mnt/project/ops/active/cowork-result-a1.md")
    assert itako("cowork", "wait").stdout.endswith("\nFound\n")


def test_an_answer_written_into_the_request_follows_it_to_the_archive(project):
    by_hand(project, "id: old\nstatus: done\nreview_output: ops/active/cowork-pending.md", "# Old\nMy answer\n")
    new("Newer")
    printed = itako("cowork", "wait", "old").stdout
    assert "My answer" in printed and "Newer" not in printed
