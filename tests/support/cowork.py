"""Requests as people write them, workers that answer them, and commands that wait."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.fake_claude import install_fake_claude
from tests.support.home import ITAKO, configure, eventually, itako, repository, write
from tests.support.model_server import ModelServer
from tui.base import clock
from tui.companion.cowork.requests import new_request

WAITING = "## ⏰"


@pytest.fixture
def project(home, monkeypatch):
    folder = repository(home / "project")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def background():
    """Starts `itako-tui cowork ...`, and ends whatever is left of it."""
    started = []

    def start(*arguments):
        pipe = subprocess.PIPE
        command = [ITAKO, "cowork", *map(str, arguments)]
        started.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, encoding="utf-8"))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def model(home, monkeypatch):
    """The server behind a small `claude` on PATH."""
    install_fake_claude(home / "bin")
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    with ModelServer() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


def by_hand(tree, fields="status: pending", body="# Review the cache\n\nPlease.\n", name="cowork-pending.md"):
    return write(tree / "ops/active" / name, f"---\n{fields}\n---\n{body}")


def ours(tree, task="Task", **options):
    return new_request(tree, task, clock.now(), **options).path


def root_in(home):
    """A chart with a next action, and no slot that could ring."""
    configure("[schedule]\ntimes = []\n")
    return write(home / "itako/chart.md", "# chart\n\n### Next action\n- 2026-08-10(Mon) 09:00 set:\n  Draw\n").parent


def new(*arguments, **options):
    return Path(itako("cowork", "new", *arguments, **options).stdout.splitlines()[0])


def id_in(path):
    return re.search(r"^id: (.+)", path.read_text(), re.MULTILINE)[1]


def answered(path, lines):
    return re.sub(r"(?m)^status: .*", lambda _: lines, path.read_text(), count=1)


def answer(path, lines="status: completed"):
    """Replace the status line, saving by rename."""
    write(path.with_name(f".{path.name}.swap"), answered(path, lines)).replace(path)


def until_waiting(path):
    eventually(lambda: path.exists() and WAITING in path.read_text())


def outcome(process, status):
    process.wait(60)
    out, err = process.stdout.read(), process.stderr.read()
    assert "Traceback" not in err, err
    assert process.returncode == status, out + err
    return out
