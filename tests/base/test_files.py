import errno
import fcntl
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import time_machine

from tests.support.home import write
from tui.base.files import edit_text, locked, signature
from tui.base.problem import Problem


@pytest.fixture(params=[errno.EISDIR, errno.ENOTSUP], ids=errno.errorcode.get)
def share(home, monkeypatch, request):
    """A folder on a file system that locks only files, as macOS does on SMB."""
    flock = fcntl.flock

    def files_only(descriptor, how):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(request.param, os.strerror(request.param))
        flock(descriptor, how)

    monkeypatch.setattr(fcntl, "flock", files_only)
    (home / "share").mkdir()
    return home / "share"


def test_writers_take_turns_in_a_folder_that_cannot_be_locked_and_leave_nothing_there(share):
    path = write(share / "chart.md", "")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: edit_text(path, lambda text: f"{text}{number}\n"), range(20)))
    assert sorted(map(int, path.read_text().split())) == [*range(20)]
    assert os.listdir(share) == ["chart.md"]
    with locked(share), pytest.raises(Problem, match="share: locked by another program"), locked(share, 0):
        pass


def test_waiting_for_a_lock_ends_although_the_clock_has_gone_back(home, monkeypatch):
    with time_machine.travel(time.time()) as traveller, locked(home):
        monkeypatch.setattr(time, "sleep", lambda _: traveller.shift(-3600))
        with pytest.raises(Problem, match="locked"), locked(home, 0.05):
            pass


def test_a_save_is_noticed_when_it_is_dated_before_the_last_one(home):
    path = write(home / "chart.md", "one\n")
    before = signature(path)

    def change(text):
        if text == "one\n":
            os.utime(write(path, "two\n"), (1e9, 1e9))
            assert signature(path) != before
        return text + "ours\n"

    assert edit_text(path, change) == path.read_text() == "two\nours\n"


def test_a_name_that_is_not_utf8_is_written_as_text_with_a_stand_in(home):
    edit_text(home / "chart.md", lambda _: os.fsdecode(b"see \x8cv.md\n"))
    assert (home / "chart.md").read_text() == "see \ufffdv.md\n"
