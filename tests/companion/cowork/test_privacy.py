# ruff: noqa: F811
"""What of a request reaches git, a worker, and the screen."""

import os

import pytest

from tests.support.cowork import answer, by_hand, id_in, model, new, ours, project  # noqa: F401
from tests.support.home import configure, git, itako, repository, write

KEY = "sk-ant-api03-" + "aB3" * 12


def staged(tree):
    git(tree, "add", "-A")
    return git(tree, "diff", "--cached", "--name-only").split()


def complete(path):
    write(path.with_name(f"cowork-result-{id_in(path)}.md"), "A result")
    answer(path)


def test_requests_and_results_are_not_staged_wherever_they_move(project):
    write(project / ".gitignore", "*\n!*/\n!*.md\n")
    complete(new("First"))
    complete(new("Second"))
    itako("cowork", "dismiss")
    new("Third")
    write(project / "ops/active/runbook.md", "The user's own")
    assert staged(project) == ["ops/active/runbook.md"]


def test_a_user_who_tracks_requests_goes_on_tracking_them(project):
    path = new("First")
    git(project, "add", "-f", path)
    git(project, "commit", "-qm", "Keep requests")
    second = new("Second")
    assert staged(project) == [f"ops/active/{second.name}"]
    assert not (project / "ops/active/.gitignore").exists()


@pytest.mark.parametrize("tracking", ["never", "before", "after"])
def test_words_of_the_chart_are_never_staged_and_only_the_user_reads_them(project, model, tracking):
    def track():
        git(project, "add", "-f", by_hand(project, "status: done", name=names[tracking]))
        git(project, "commit", "-qm", "Keep requests")
        new("An ordinary one")

    names = {"before": "cowork-pending.md", "after": "cowork-pending-old.md"}
    if tracking == "before":
        track()
        itako("cowork", "cancel")
    path = ours(project, "Second opinion: my private action", private=True)
    if tracking == "after":
        track()
    model.replies = ["On your private action: wait."]
    itako("cowork", "run", path)
    for _ in ("in place", "in the archive"):
        staged(project)
        assert "private action" not in git(project, "diff", "--cached")
        holders = [file for file in project.glob("ops/*/cowork-*") if "private action" in file.read_text()]
        assert [file.stat().st_mode & 0o077 for file in holders] == [0, 0]
        itako("cowork", "dismiss")


def test_a_private_request_stays_out_of_a_repository_that_is_made_later(home):
    ours(home / "vault", "Second opinion: my private action", private=True)
    assert git(repository(home / "vault"), "ls-files") == "README.md"


def test_the_users_own_rules_in_that_folder_are_kept(project):
    rules = write(project / "ops/active/.gitignore", "*.tmp\r\n!*.md")
    new("First")
    new("Second")
    assert rules.read_bytes().startswith(b"*.tmp\r\n!*.md\r\n#") and rules.read_text().count("/cowork-*") == 1
    assert staged(project) == ["ops/active/.gitignore"]


def test_a_key_reaches_no_worker_and_none_is_kept_from_its_answer(project, model):
    done = itako("cowork", "new", f"Why is {KEY} refused?")
    assert "[secret]" in done.stderr and KEY not in (project / "ops/active/cowork-pending.md").read_text()
    path = by_hand(project, "id: mine", f"# Check\n\nUse {KEY}\n", "cowork-pending-mine.md")
    model.replies = [f"I found {KEY} in the code."]
    assert itako("cowork", "run", path).stdout.endswith("I found [secret] in the code.\n")
    assert "Use [secret]" in model.requests[0].user and KEY.encode() not in model.requests[0].raw


def test_an_excluded_project_is_neither_listed_nor_shown(project):
    new("The merger")
    write(project / "ops/active/cowork-pending-merger.md", "")
    configure('[ledger]\nexclude = ["~/project"]')
    for arguments in (["list"], ["list", "--all"], ["list", "--all", "--json"]):
        done = itako("cowork", *arguments)
        assert "merger" not in done.stdout + done.stderr
    assert "exclude" in itako("cowork", "show", "ops/active/cowork-pending.md", status=1).stderr


def test_a_result_that_names_the_chart_is_not_printed_for_the_waiting_agent(project):
    write(project / "chart.md", "### Memos\n- my private memo\n")
    by_hand(project, "status: completed\nreview_output: chart.md")
    assert "private memo" not in itako("cowork", "wait").stdout


@pytest.fixture
def wslpath(home, monkeypatch):
    def answering(path):
        write(home / "bin/wslpath", f"#!/bin/sh\nprintf '%s\\n' '{path}'\n").chmod(0o755)
        monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)

    return answering


@pytest.mark.parametrize("named", ["docs\\review.md", "c:\\Users\\me\\仕事\\docs\\review.md"])
def test_under_wsl_the_desktop_app_is_given_windows_paths_and_may_answer_with_them(project, wslpath, named):
    wslpath("C:\\Users\\me\\仕事")
    path, line = itako("cowork", "new", "Task").stdout.splitlines()
    assert line == "Read C:\\Users\\me\\仕事\\ops\\active\\cowork-pending.md and do what it asks."
    assert "`C:\\Users\\me\\仕事`" in (project / path).read_text()
    write(project / "docs/review.md", "All good.")
    answer(project / path, f"status: completed\nreview_output: {named}")
    assert itako("cowork", "wait").stdout.endswith("All good.\n")


def test_a_folder_inside_wsl_is_named_as_closed_to_the_desktop_app(project, wslpath):
    wslpath("\\\\wsl.localhost\\Ubuntu\\home\\me\\project")
    done = itako("cowork", "new", "Task")
    assert "cowork run" in done.stderr and f"Read {project}/ops" in done.stdout
