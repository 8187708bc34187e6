"""The life of the `claude` processes, and what is said when the command cannot be used."""

import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.fake_claude import install_fake_claude
from tests.support.home import eventually, write
from tests.voices.backends.contract import ANSWER, PROMPT, SCHEMA, Asker, processes, soon
from tui.agents.claude_code.run import ClaudeRun
from tui.base.settings import Model

# Deaf to SIGTERM and to the end of its input, with a child that is too.
STUBBORN = 'trap "" TERM; sleep 300 & echo started; sleep 300'


@pytest.fixture
async def asker(server):
    async with Asker(Model(backend="claude-code")) as asker:
        yield asker


@pytest.fixture
def claude_does(server, tmp_path):
    return lambda script: write(
        tmp_path / "bin/claude", f'#!/bin/sh\n[ "$1" = --version ] && exec echo 3.0.0\n{script}\n'
    )


def runs():
    """Each run is a process group that its guard, our child, leads."""
    return {pid for pid in processes("ppid", os.getpid()) if processes("pgid", pid)}


async def test_missing_command_is_named(asker, home):
    os.environ["PATH"] = str(home)
    await asker.backend.prepare(PROMPT.system, SCHEMA)
    assert "claude: command not found" in await asker.problem()


async def test_command_is_found_where_its_installer_puts_it(server, asker, home):
    os.environ["PATH"] = str(home)
    install_fake_claude(home / ".local/bin")
    server.replies = [ANSWER]
    assert await asker.ask() == ANSWER


async def test_old_version_gets_no_text_and_works_once_it_is_updated(server, asker, tmp_path):
    install_fake_claude(tmp_path / "bin", "2.1.99")
    assert "2.1.99 is older than 2.1.248; run `claude update`" in await asker.problem()
    assert server.requests == []
    install_fake_claude(tmp_path / "bin", "2.10.0")
    server.replies = [ANSWER]
    assert await asker.ask() == ANSWER


async def test_no_login_is_named_and_counts_no_request(asker):
    del os.environ["ANTHROPIC_API_KEY"]
    assert await asker.problem() == "claude: not logged in; run `claude auth login`"
    assert asker.usage == []


async def test_command_that_dies_is_quoted_without_the_key(asker, claude_does):
    claude_does('echo "a banner"; echo "cannot use $ANTHROPIC_API_KEY" >&2; exit 1')
    assert "stopped without an answer (cannot use ***)" in await asker.problem()


async def test_command_that_chatters_and_never_answers_times_out(claude_does):
    claude_does("""while :; do echo '{"type": "keep_alive"}'; sleep 0.05; done""")
    async with Asker(Model(backend="claude-code", timeout=0.3)) as asker:
        assert "no answer" in await asker.problem()


async def test_prepared_process_is_the_one_that_is_asked(server, asker):
    await asker.backend.prepare(PROMPT.system, SCHEMA)
    server.replies = [ANSWER]
    os.environ["PATH"] = "/nowhere"
    assert await asker.ask() == ANSWER


async def test_at_most_three_are_prepared_and_none_twice(asker):
    before = runs()
    await asyncio.gather(*(asker.backend.prepare("the same", SCHEMA) for _ in range(3)))
    assert len(runs() - before) == 1
    for number in range(5):
        await asker.backend.prepare(f"system {number}", SCHEMA)
    await soon(lambda: len(runs() - before) == 3)


async def test_prepared_process_that_died_is_replaced(server, asker):
    before = runs()
    await asker.backend.prepare(PROMPT.system, SCHEMA)
    [group] = runs() - before
    os.killpg(group, signal.SIGKILL)
    await soon(lambda: not processes("pgid", group))
    server.replies = [ANSWER]
    assert await asker.ask() == ANSWER


async def test_cancelling_during_the_start_leaves_no_process(server, asker):
    before = runs()
    tasks = [asyncio.create_task(job) for job in (asker.ask(), asker.backend.prepare("other", SCHEMA))]
    await asyncio.sleep(0)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    await asker.backend.rest()
    assert (runs() - before, server.requests) == (set(), [])


def test_run_has_an_empty_private_folder_and_no_prompt_on_its_command_line(claude_does):
    claude_does('pwd; ls -A; echo "$@"; env')
    with ClaudeRun(system="the private persona") as run:
        folder, options, *variables = run.process.communicate()[0].decode().splitlines()
        assert Path(folder).parent.stat().st_mode & 0o077 == 0
    assert options.startswith("--print")
    assert "private persona" not in options + str(variables)
    assert not Path(folder).parent.exists()


def test_closing_ends_a_stubborn_process_and_its_children(claude_does):
    claude_does(STUBBORN)
    with ClaudeRun() as run:
        run.process.stdout.readline()
        group = os.getpgid(run.process.pid)
        assert len(processes("pgid", group)) >= 3
    eventually(lambda: not processes("pgid", group))


def test_no_process_or_file_outlives_kill_9(claude_does, tmp_path):
    claude_does(STUBBORN)
    script = (
        "import os, time; from tui.agents.claude_code.run import *; run = ClaudeRun(system='private');"
        "run.process.stdout.readline(); print(os.getpgid(run.process.pid), flush=True); time.sleep(60)"
    )
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment) as app:
        group = int(app.stdout.readline())
        assert processes("pgid", group) and any(scratch.iterdir())
        app.kill()
    eventually(lambda: not processes("pgid", group))
    assert not any(scratch.iterdir())
