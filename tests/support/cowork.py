"""Requests as people write them, workers that answer them, and commands that wait."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.support.home import ITAKO, eventually, itako, repository, write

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


def by_hand(tree, fields="status: pending", body="# Review the cache\n\nPlease.\n", name="cowork-pending.md"):
    return write(tree / "ops/active" / name, f"---\n{fields}\n---\n{body}")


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
