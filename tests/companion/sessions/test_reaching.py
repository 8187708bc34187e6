"""Notices and `jump`, with real panes."""

import os
import shlex
import shutil
from datetime import timedelta

import pytest

from tests.support.home import ITAKO, eventually, itako
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, start_agent, write_status  # noqa: F401
from tests.support.tmux import Tmux
from tui.agents.board import Board
from tui.base import clock
from tui.base.settings import Notify, Settings
from tui.companion.sessions.notices import Notices


@pytest.fixture
def server(tmux, monkeypatch):
    tmux.start("cat")
    monkeypatch.setenv("TMUX", f"{tmux.folder}/socket,0,0")
    return tmux


def waiting_in_a_window(tmux, home, name, since):
    layout = "#{pane_pid} #{pane_id} #{session_name}:#{window_id}.#{pane_id}"
    pid, pane, place = tmux.run("new-window", "-d", "-P", "-F", layout, "cat").split()
    write_status(int(pid), Transcript(home, name).prompt(name), "waiting", "input needed", since, tmux=place)
    return pane


def current(tmux):
    return tmux.run("display-message", "-p", "-t", "main", "#{pane_id}").strip()


def test_jump_goes_to_the_longest_wait_and_again_to_the_next(server, home):
    assert "no session needs you" in itako("jump").stderr
    recent, longest = (waiting_in_a_window(server, home, f"s{n}", clock.now() - timedelta(minutes=n)) for n in (1, 9))
    assert [itako("jump") and current(server) for _ in range(3)] == [longest, recent, longest]


def test_jump_never_takes_a_pane_of_the_same_number_on_another_server(server, home):
    ours = server.run("new-window", "-d", "-P", "-F", "#{pane_id}", "cat").strip()
    with Tmux(dict(os.environ)) as other:
        other.start("cat")
        assert waiting_in_a_window(other, home, "Elsewhere", clock.now()) == ours
        assert "Elsewhere: its pane %1 has gone, or is on another tmux server" in itako("jump", status=1).stderr
    assert current(server) != ours


def test_jump_without_tmux_says_so(home, start_agent):  # noqa: F811
    start_agent(Transcript(home).prompt("Go")).is_("waiting")
    assert "no tmux pane" in itako("jump", status=1, env=os.environ | {"PATH": ""}).stderr


def due(notices, now, settings=None):
    found = notices.due(Board(scope_of()).look(now).sessions, settings or Settings(), now)
    return found.headline, found.again_in and round(found.again_in)


def test_a_wait_is_told_once_after_ten_seconds_by_one_app_and_a_failure_at_once(home, start_agent, monkeypatch):  # noqa: F811
    monkeypatch.setenv("TMUX", f"{home}/no-server,0,0")
    now, notices, talk = clock.now(), Notices(), Transcript(home).prompt("A private task")
    agent = start_agent(talk).is_("waiting", since=now)
    assert due(notices, now + timedelta(seconds=3)) == ("", 7)
    later = now + timedelta(seconds=11)
    assert due(notices, later, Settings(notify=Notify(agents=False))) == ("", None)
    assert due(notices, later) == ("1 agent session needs you", None)
    assert due(notices, later) == due(Notices(), later) == ("", None)
    agent.is_("waiting", since=later)
    assert due(notices, later + timedelta(seconds=11))[0] == "1 agent session needs you"
    talk.error("Overloaded")
    agent.is_("idle")
    assert due(notices, talk.at)[0] == "1 agent session failed"
    agent.is_("idle", since=later)
    assert due(notices, later)[0] == ""


def test_a_pane_in_view_is_told_after_two_minutes_or_when_the_user_leaves_it(server, home):
    now, notices = clock.now(), Notices()
    first, second = (waiting_in_a_window(server, home, name, now) for name in "ab")
    with Tmux({name: value for name, value in os.environ.items() if name != "TMUX"}) as terminal:
        terminal.start("sh", "-c", f"TMUX= exec tmux -S {shlex.quote(server.folder)}/socket attach")
        eventually(lambda: server.run("list-clients"))
        server.run("select-window", "-t", first)
        assert due(notices, now + timedelta(seconds=11)) == ("1 agent session needs you", 10)
        assert due(notices, now + timedelta(seconds=115)) == ("", 5)
        assert due(notices, now + timedelta(seconds=121)) == ("1 agent session needs you", None)

        server.run("bind-key", "a", "run-shell", "-b", f"{shlex.quote(ITAKO)} jump || true")
        terminal.press("C-b", "a")
        eventually(lambda: current(server) == second)
        server.run("set-option", "-g", "display-time", "0")
        shutil.rmtree(home / ".claude/sessions")
        terminal.press("C-b", "a")
        terminal.shows("no session needs you")
