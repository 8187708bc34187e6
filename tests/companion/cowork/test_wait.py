# ruff: noqa: F811
import json
import os
import random
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.cowork import (  # noqa: F401
    WAITING,
    answer,
    answered,
    background,
    by_hand,
    new,
    ours,
    outcome,
    project,
    until_waiting,
)
from tests.support.home import eventually, itako, write
from tui.base import clock
from tui.base.files import locked
from tui.companion.cowork import wait as cowork_wait
from tui.companion.cowork.requests import finish, new_request
from tui.records.cowork.request import read_request


class Wait:
    """A wait on a thread, with a wall clock that the test can move."""

    def __init__(self, pool, path, tree):
        self.told, self.skew = [], timedelta()
        deadline = clock.now() + timedelta(hours=1)
        request = read_request(path, tree)
        self.future = pool.submit(cowork_wait.wait_for, request, deadline, self.now, self.told.append)
        until_waiting(path)

    def now(self):
        return clock.now() + self.skew

    def ending(self):
        return self.future.result(30)


@pytest.fixture
def wait(home, monkeypatch):
    monkeypatch.setattr(cowork_wait, "SETTLING", 0.3)
    waits = []
    with ThreadPoolExecutor() as pool:
        yield lambda path: waits.append(Wait(pool, path, home)) or waits[-1]
        for each in waits:
            each.skew = timedelta(days=1)


def test_twenty_waits_at_once_each_report_their_own_result(project, background):
    waits = [background("new", f"Task {number}", "--wait") for number in range(20)]
    paths = [Path(process.stdout.readline().strip()) for process in waits]
    assert len(set(paths)) == 20
    for number in random.Random(5).sample(range(20), 20):
        assert waits[number].poll() is None
        write(project / f"out-{number}.md", f"Result of {number}\n")
        answer(paths[number], f"status: completed\nreview_output: out-{number}.md")
        printed = outcome(waits[number], 0)
        assert f" Task {number}\n" in printed and printed.endswith(f"\nResult of {number}\n")


def test_progress_goes_to_standard_error_and_the_answer_comes_first_on_standard_output(project, background):
    path = new("Task")
    process = background("wait")
    until_waiting(path)
    answer(path, "status: in progress")
    assert "in_progress" in process.stderr.readline()
    answer(path, "status: failed\nreason: out of disk")
    printed = outcome(process, 3)
    assert printed.startswith("CANCELLED") and "failed: out of disk" in printed


def test_after_a_timeout_nobody_is_said_to_wait_and_the_request_is_overdue(project):
    path = new("Task")
    assert itako("cowork", "wait", "--timeout", "0.01", status=124).stdout.startswith("TIMEOUT")
    assert WAITING not in path.read_text()
    [row] = json.loads(itako("cowork", "list", "--json").stdout)
    assert (row["status"], row["overdue"]) == ("pending", True)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_wait_leaves_the_file_as_it_found_it(project, background, number):
    path = by_hand(project)
    before = path.read_bytes()
    process = background("wait")
    until_waiting(path)
    process.send_signal(number)
    outcome(process, 128 + number)
    assert path.read_bytes() == before


def test_the_section_stays_while_another_waits_but_not_for_one_that_was_killed(project, background):
    path = new("Task")
    longer = background("wait")
    until_waiting(path)
    itako("cowork", "wait", "--timeout", "0.005", status=124)
    assert "time limit: 59." in path.read_text() or "time limit: 60" in path.read_text()
    longer.kill()
    longer.wait()
    itako("cowork", "wait", "--timeout", "0.005", status=124)
    assert WAITING not in path.read_text()


def test_the_deadline_is_on_the_wall_clock(home, wait):
    waiting = wait(ours(home))
    waiting.skew = timedelta(hours=8)
    assert waiting.ending().word == "TIMEOUT"


def test_a_save_that_sends_no_event_is_still_seen(home, wait, monkeypatch):
    monkeypatch.setattr("tui.base.watch.MOST_FOLDERS", 0)
    waiting = wait(path := ours(home))
    answer(path, "status: in_progress")
    eventually(lambda: waiting.told)
    answer(path)
    assert waiting.ending().word == "COMPLETED"


def test_a_half_written_file_is_reported_and_waited_out(home, wait):
    waiting = wait(path := ours(home))
    whole = answered(path, "status: completed")
    path.write_text(whole[: whole.index("created_at")])
    assert "front matter" in eventually(lambda: waiting.told)[0]
    assert not waiting.future.done()
    path.write_text(whole)
    assert waiting.ending().word == "COMPLETED"


def test_a_save_by_deleting_and_writing_again_is_not_a_deletion(home, wait, monkeypatch):
    monkeypatch.setattr(cowork_wait, "SETTLING", 30)
    waiting = wait(path := ours(home))
    whole = answered(path, "status: completed")
    shutil.rmtree(home / "ops")
    assert not threading.Event().wait(0.2) and not waiting.future.done()
    write(path, whole)
    assert waiting.ending().word == "COMPLETED"


def test_a_result_saved_just_after_the_status_is_waited_for(home, wait, monkeypatch):
    monkeypatch.setattr(cowork_wait, "SETTLING", 30)
    waiting = wait(path := ours(home))
    answer(path, "status: completed\nreview_output: late.md")
    assert not threading.Event().wait(0.2) and not waiting.future.done()
    write(home / "late.md", "Here")
    assert waiting.ending().word == "COMPLETED"


def test_an_unknown_word_is_reported_at_once_and_again_at_the_timeout(home, wait):
    waiting = wait(path := ours(home))
    answer(path, "status: blocked")
    assert '"blocked"' in eventually(lambda: waiting.told)[0]
    waiting.skew = timedelta(hours=2)
    assert waiting.ending().word == "TIMEOUT" and '"blocked"' in waiting.ending().cause


def test_a_status_written_in_the_body_ends_nothing_and_is_pointed_out(home, wait):
    waiting = wait(path := ours(home))
    write(path.with_name(".swap"), path.read_text() + "\nstatus: completed\n").replace(path)
    assert "in the body" in eventually(lambda: waiting.told)[0]
    waiting.skew = timedelta(hours=2)
    assert waiting.ending().word == "TIMEOUT" and "in the body" in waiting.ending().cause


def test_a_deleted_request_is_told_and_not_made_again(home, wait):
    waiting = wait(path := ours(home))
    path.unlink()
    assert waiting.ending().word == "CANCELLED" and "deleted" in waiting.ending().cause
    assert not path.exists()


@pytest.mark.parametrize(("first", "second"), [("id: a\n", "id: b\n"), ("id: a\n", ""), ("", "")])
def test_a_replacement_never_passes_for_the_request(home, wait, first, second):
    waiting = wait(path := by_hand(home, f"{first}status: pending", "# Request\nCheck the cache\n"))
    by_hand(home, f"{second}status: completed", "# Request\nCheck the README\n")
    kept = path.read_bytes()
    assert waiting.ending().word == "CANCELLED" and "replaced" in waiting.ending().cause
    assert path.read_bytes() == kept


def test_an_old_twin_in_the_archive_never_passes_for_the_request(home, wait):
    by_hand(home, "status: completed", name="../archive/cowork-pending-old.md")
    waiting = wait(path := by_hand(home))
    path.unlink()
    assert waiting.ending().word == "CANCELLED"


@pytest.mark.parametrize("keeps_body", [True, False])
def test_a_worker_may_write_the_front_matter_anew_without_our_keys(home, wait, keeps_body):
    waiting = wait(path := ours(home))
    before = read_request(path, home)
    by_hand(home, "status: done", before.body.replace("## Task", "## Task (seen)") if keeps_body else "")
    assert (waiting.ending().word, waiting.ending().request.id) == ("COMPLETED", before.id)


@pytest.mark.parametrize("fields", ["id: mine\nstatus: pending", "status: pending"])
def test_a_wait_follows_its_request_into_the_archive(project, background, fields):
    path = by_hand(project, fields)
    process = background("wait")
    until_waiting(path)
    with locked(path.parent):  # Or it might be stopped while it holds the lock.
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
    finish(read_request(path, project), clock.now(), write(project / "mine.md", "My result\n"))
    finish(new_request(project, "Next", clock.now()), clock.now(), write(project / "next.md", "Not mine\n"))
    process.send_signal(signal.SIGCONT)
    assert outcome(process, 0).endswith("My result\n")


def test_a_read_only_request_can_still_be_waited_for(project):
    by_hand(project).chmod(0o444)
    done = itako("cowork", "wait", "--timeout", "0.01", status=124)
    assert "permission denied" in done.stderr
