import shutil

import pytest

from tests.support.home import write
from tui.companion.notices.clipboard import copy

TEXT = "依頼 $(x)"
CAT = shutil.which("cat")


@pytest.fixture
def program(home, monkeypatch):
    """Puts a clipboard program on an otherwise empty PATH, and gives the file that it writes to."""
    monkeypatch.setenv("PATH", str(home / "bin"))

    def install(name, status=0):
        write(home / "bin" / name, f"#!/bin/sh\n{CAT} > ~/{name}\nexit {status}\n").chmod(0o755)
        return home / name

    return install


@pytest.mark.parametrize(("name", "encoding"), [("pbcopy", "utf-8"), ("clip.exe", "utf-16-le")])
def test_the_text_reaches_the_machines_clipboard(program, name, encoding):
    received = program(name)
    copy(TEXT)
    assert received.read_bytes() == TEXT.encode(encoding)


def test_the_first_program_that_works_is_the_last_to_be_tried(program, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    monkeypatch.setenv("DISPLAY", "none")
    tried = program("wl-copy", status=1), program("xclip"), program("xsel")
    copy(TEXT)
    assert [path.exists() for path in tried] == [True, True, False]


def test_over_ssh_the_servers_clipboard_is_left_alone(program, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "1")
    received = program("pbcopy")
    copy(TEXT)
    assert not received.exists()
