import errno
import os
from datetime import date
from pathlib import Path

import pytest
from msgspec import Struct

from tests.support.home import write
from tui.base.files import locked
from tui.base.problem import Problem
from tui.base.state import StateFile

NAME = os.fsdecode("計画".encode("cp932"))


class Seen(Struct):
    files: dict[str, tuple[str, date]] = {}


def test_names_that_are_not_utf8_come_back_exactly(home):
    value = Seen({f"/{NAME}/a": (f"\\{NAME}", date(2027, 1, 4)), "計画": ("\\udc8c", date(2027, 1, 5))})
    StateFile(home / "seen.json", Seen).write(value)
    assert StateFile(home / "seen.json", Seen).read() == value
    assert "計画" in (home / "seen.json").read_text("utf-8")


@pytest.mark.parametrize("damaged", [b"{", b'{"files": "\\udc8c"}', b'{"files": {"\\udc8c', b'\xff"\\udc8c"'])
def test_a_damaged_file_is_set_aside(home, damaged):
    assert StateFile(write(home / "seen.json", damaged), Seen).read() == Seen()
    assert (home / "seen.json.damaged").read_bytes() == damaged


def test_a_file_that_cannot_be_read_just_now_is_not_replaced(home, monkeypatch):
    def failing(_):
        raise OSError(errno.EIO, "Input/output error")

    file = StateFile(write(home / "said.json", '["kept"]'), list[str])
    monkeypatch.setattr(Path, "read_bytes", failing)
    with pytest.raises(Problem, match=r"said\.json: Input/output error"):
        file.update(lambda old: [*old, "new"])
    assert file.path.read_text() == '["kept"]'


def test_a_writer_may_wait_less_than_usual(home, monkeypatch):
    monkeypatch.setattr("tui.base.files.LOCK_TIMEOUT", 3600)
    with locked(home), pytest.raises(Problem, match="locked by another program"):
        StateFile(home / "said.json", list[str], lock_timeout=0).write([])
