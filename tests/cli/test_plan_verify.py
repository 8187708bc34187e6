import json
import signal
import subprocess

import pytest

from tests.support.home import ITAKO, eventually, git, itako, repository, write
from tests.support.plans import checklist, is_gone, shown
from tui.base import places


@pytest.fixture
def tree(home, monkeypatch):
    monkeypatch.chdir(repository(home / "api"))
    return home / "api"


def test_verify_shows_the_command_and_records_the_result_with_the_commit(tree):
    write(tree / "PLAN.md", checklist("x ", "cat README.md"))
    assert itako("plan", "verify").stdout.startswith("$ cat README.md\n# A project\n")
    assert shown()["result"]["commit"] == git(tree, "rev-parse", "HEAD")
    assert "Result: passed 0m ago" in itako("plan").stdout
    write(tree / "PLAN.md", checklist("x ", "make other"))
    assert shown()["result"] is None


def test_command_of_several_lines_fails_at_the_first_failure(tree):
    write(tree / "PLAN.md", "## Verify\n```sh\n(exit 3)\ntrue\n```\n")
    assert "failed with status 3" in itako("plan", "verify", status=1).stderr


def test_time_limit_ends_the_command_and_its_children(tree):
    write(tree / "PLAN.md", checklist(" ", "sleep 300 & echo $! > pid; wait"))
    assert "timed out" in itako("plan", "verify", "--timeout", 0.02, status=124).stderr
    eventually(lambda: is_gone(tree / "pid"))
    assert "timed out" in itako("plan").stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_output_is_live_and_an_interrupted_run_leaves_no_process_or_result(tree, number):
    write(tree / "PLAN.md", checklist(" ", "trap '' TERM; sleep 300 & echo $! > pid; echo started; wait"))
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([ITAKO, "plan", "verify"], stdout=subprocess.PIPE, text=True, preexec_fn=restore) as run:
        assert [run.stdout.readline(), run.stdout.readline()][1] == "started\n"
        run.send_signal(number)
    eventually(lambda: is_gone(tree / "pid"))
    assert shown()["result"] is None


def test_output_loses_its_colours_even_when_one_comes_in_two_parts(tree):
    write(tree / "PLAN.md", checklist(" ", r"printf 'a\033[3'; sleep 0.3; printf '2mb\033[K\rc\r\n\007'"))
    assert "\nab\nc\n␇" in itako("plan", "verify").stdout


@pytest.mark.parametrize("command", ["(exit 3) | tail -5", "(exit 3) && echo ok\ntrue"])
def test_failure_in_a_pipe_or_above_another_line_ticks_nothing(tree, command):
    plan = write(tree / "PLAN.md", f"## How to verify\n```sh\n{command}\n```\n- [ ] a\n")
    assert "failed with status 3" in itako("plan", "done", 1, status=1).stderr
    assert "[ ] a" in plan.read_text()


def test_command_reads_no_input_and_waits_only_for_its_own_children(tree):
    write(tree / "PLAN.md", checklist(" ", "true & wait; cat"))
    assert "passed" in itako("plan", "verify").stdout


@pytest.mark.parametrize(("command", "doubted"), [("echo a | cat", True), ("true && true", False)])
def test_pass_stored_by_plain_bash_is_kept_and_doubted_if_it_could_be_false(tree, command, doubted):
    plan = write(tree / "PLAN.md", checklist("x ", command))
    last = {"command": command, "at": "2026-08-10T09:00:00+09:00", "status": 0, "seconds": 1.0, "commit": ""}
    stored = {"last": last, "verified": ["parse the header#1"]}
    write(places.state_folder() / f"verify/{places.folder_key(plan)}.json", json.dumps(stored))
    assert shown()["result"] == last
    assert ["verify again" in sign for sign in shown()["stale"]] == [True] * doubted
    itako("plan", "verify")
    assert shown()["stale"] == []


def test_item_is_ticked_even_where_the_result_cannot_be_recorded(tree):
    plan = write(tree / "PLAN.md", checklist(" "))
    write(places.state_folder(), "a file, so that nothing can be written below it")
    assert "not recorded" in itako("plan", "done", 1).stdout
    assert plan.read_text() == checklist("x")
