import os
import subprocess

import pytest

from tests.support.ledger import needs
from tui.agents.adapter import Status
from tui.agents.adapters import ADAPTERS
from tui.agents.signs import corrected
from tui.records.sessions import process


@pytest.mark.parametrize("has_proc", [os.path.exists("/proc/self"), pytest.param(False, marks=needs("ps", "pgrep"))])
@pytest.mark.parametrize(
    ("asked", "state"),
    [("cat -u", "working"), ("cd src && LANG=C '/bin/cat' -u", "working"), ("at -u", "waiting"), ("cat -v", "waiting")],
)
def test_waiting_ends_when_the_command_that_it_asked_about_has_started(monkeypatch, has_proc, asked, state):
    monkeypatch.setattr(process, "_has_proc", lambda: has_proc)

    def state_after(children):
        status = Status("claude-code", "s1", state="waiting", alive=True, pid=os.getpid(), asked=asked)
        return corrected(status._replace(children=children), ADAPTERS[status.agent]).state

    before = process.children_of(os.getpid())
    with subprocess.Popen(["cat", "-u"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        os.write(running.stdin.fileno(), b"x")
        running.stdout.read(1)
        assert state_after(before) == state
        assert state_after((*before, running.pid)) == "waiting"
