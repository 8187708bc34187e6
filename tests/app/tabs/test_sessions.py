import os
import subprocess
from datetime import timedelta

import pytest

from tests.agents.test_contract import KINDS
from tests.support.app import open_app
from tests.support.charts import at, make_root
from tests.support.home import ITAKO, configure, eventually, repository, write
from tests.support.sessions import Transcript, listed
from tui.base import clock

[CODEX] = [kind for kind in KINDS if kind.name == "codex"]


@pytest.fixture
def api(home):
    configure("[schedule]\ntimes = []\n[notify]\ndesktop = false\n")
    api = repository(home / "api #{x}")
    Transcript(api, "old", clock.now() - timedelta(days=800)).prompt("Port it to C#").reply("Ported.")
    asked = Transcript(api, "new", clock.now()).prompt("Why the [b]429s?").title("Find the 429s").edit("retry.ts")
    asked.reply("## Cause\n\nThey cluster on the **hour**.")
    return api


async def test_sessions_of_any_age_are_listed_previewed_narrowed_and_read(api):
    async with open_app(make_root(), (160, 45)) as user:
        await user.browse("sessions")
        for text in ("2 sessions", "Why the [b]429s?", "They cluster on the hour.", "retry.ts", "200 in, 40 out"):
            await user.sees(text)
        await user.press("down")
        await user.sees("Ported.")
        await user.pilot.resize_terminal(60, 20)
        await user.type("cluster")
        await user.sees("1 session ")
        await user.press("enter")
        await user.sees("They cluster on the hour.")


async def test_a_session_is_forgotten_only_after_a_yes(api):
    async with open_app(make_root()) as user:
        await user.browse("sessions")
        await user.sees("2 sessions")
        await user.press("ctrl+x", "enter")
        assert "Find the 429s" in user.screen()
        await user.press("ctrl+x")
        await user.answer("1")
        await user.sees("1 session ")
        await user.press("escape")
        await user.stops_seeing("429s")
    assert listed() == {}


async def test_outside_tmux_resuming_copies_the_command(api):
    async with open_app(make_root()) as user:
        await user.browse("sessions")
        await user.sees("2 sessions")
        await user.press("f5")
        await user.sees("Copied")
        assert user.app.clipboard == f"cd '{api}' && claude --resume new"


async def test_a_session_is_handed_to_the_agent_that_the_user_picks(api, home, monkeypatch):
    write(home / "bin/codex", f'#!/bin/sh\necho "{CODEX.version_line.format(CODEX.version)} $*"\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}/bin", prepend=os.pathsep)
    async with open_app(make_root()) as user:
        await user.browse("sessions")
        await user.sees("2 sessions")
        await user.press("f6")
        await user.sees("> 1 Codex")
        await user.press("enter")
        await user.sees("Copied")
    assert "hand-over from claude-code session new" in subprocess.getoutput(user.app.clipboard)


def test_in_tmux_it_resumes_in_a_new_window_in_its_folder(api, home, tmux):
    write(home / "bin/claude", '#!/bin/sh\necho "$(pwd) $*" > ~/ran\n').chmod(0o755)
    tmux.start("env", f"PATH={home}/bin:{os.environ['PATH']}", ITAKO, "--root", make_root())
    tmux.shows("Write the login")
    tmux.press("C-o", "BTab")
    tmux.shows("2 sessions")
    tmux.press("F5")
    eventually(lambda: (home / "ran").exists() and (home / "ran").read_text() == f"{api} --resume new\n")


async def test_the_ledger_names_the_task_behind_an_edit_that_only_a_history_knows(api):
    Transcript(api, "dated", at("09:00")).prompt("Clamp the jitter").edit("client.ts")
    async with open_app(make_root()) as user:
        await user.browse("ledger")
        await user.type("2026-08-10 clamp")
        await user.until(lambda: any("client.ts" in line and "Clamp the jitter" in line for line in user.listing()))
