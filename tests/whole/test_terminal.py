"""What only a real terminal shows."""

import inspect
import os
import resource
import signal
import subprocess
import sys
from hashlib import sha256

import pytest
from textual.drivers.linux_driver import LinuxDriver

from tests.support.app import left_drafts
from tests.support.charts import ENGLISH, bodies, chart_of, make_root, text_of
from tests.support.home import ITAKO, configure, eventually, write
from tests.support.model_server import Reply
from tests.support.running import Running, alive
from tui.app.screens.help import TMUX_LINES
from tui.base import places


@pytest.fixture
def root():
    configure("[notify]\ndesktop = false")
    return make_root()


def test_the_first_run_asks_where_and_later_runs_remember(home, tmux):
    tmux.start("sh", "-c", f"{ITAKO}; cd /; {ITAKO} status; sleep 600")
    tmux.shows("Enter for ~/itako")
    tmux.press("Enter")
    tmux.shows("> 1 ")
    tmux.answer("Plant the beans")
    tmux.answer("1")
    tmux.shows("Next check-in")
    tmux.press("C-q")
    tmux.shows("Plant the beans | next")
    assert chart_of(home / "itako").next_action.body == "Plant the beans"


def test_alt_enter_a_paste_and_a_lone_escape_arrive_as_meant(root, tmux):
    Running(tmux, root, "13:00")
    tmux.shows("1 Done")
    tmux.press("C-n", "a", "M-Enter")
    tmux.run("set-buffer", "日本語\nc")
    tmux.run("paste-buffer", "-p", "-t", "main:0")
    tmux.press("Escape")
    tmux.shows("1 Done")
    tmux.press("C-n", "Enter")
    tmux.shows("2 unread")
    assert bodies(chart_of(root), "memos")[0] == "a\n日本語\nc"


def test_the_real_cursor_is_in_the_box_for_the_ime(root, tmux):
    Running(tmux, root, "13:00")
    tmux.shows("1 Done")
    tmux.type("日本")
    tmux.shows("日本")
    [(y, line)] = [(y, line) for y, line in enumerate(tmux.screen().split("\n")) if "日本" in line]
    eventually(lambda: (tmux.ask("cursor_x"), tmux.ask("cursor_y")) == (str(line.index("日") + 4), str(y)))


def test_a_closed_terminal_ends_the_app_and_keeps_the_draft(root, tmux):
    app = Running(tmux, root, "13:00")
    tmux.shows("1 Done")
    tmux.type("half a thought")
    tmux.shows("half a thought")
    tmux.run("kill-server")
    eventually(lambda: not alive(app.pid))
    assert left_drafts(root).answer == "half a thought"


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
def test_while_no_file_can_grow_the_app_stays_up_and_afterwards_saves(root, tmux):
    app = Running(tmux, root, "13:00")
    tmux.shows("1 Done")
    resource.prlimit(app.pid, resource.RLIMIT_FSIZE, (10, resource.RLIM_INFINITY))
    for answer in ("1", "Ship it", "1"):
        tmux.answer(answer)
    tmux.shows("~/notes/chart-archive.md: ")
    assert [path.name for path in root.iterdir()] == ["chart.md"]
    assert text_of(root) == ENGLISH
    resource.prlimit(app.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    tmux.press("Enter")
    tmux.shows("Next check-in")
    assert chart_of(root).next_action.body == "Ship it"


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
def test_quitting_prints_the_text_that_cannot_be_stored(root, home, tmux):
    tmux.start("sh", "-c", f"sh -c 'echo $$ > ~/pid; exec {ITAKO} --root {root}'; echo status $?; sleep 600")
    tmux.shows("Hotspots today")
    tmux.shows("No edits")
    resource.prlimit(int((home / "pid").read_text()), resource.RLIMIT_FSIZE, (1, 1))
    tmux.answer("a line that was sent")
    tmux.shows("> a line that was sent")
    tmux.type("half an answer")
    tmux.press("C-n")
    tmux.type("メモの途中")
    tmux.press("C-q")
    tmux.shows("status 1")
    assert (
        "a line that was sent\n\nhalf an answer\n\nメモの途中\n" in tmux.screen()
        and "could not be stored" in tmux.screen()
    )


def test_the_draft_of_a_killed_app_is_in_the_next_one(root, tmux):
    app = Running(tmux, root, "13:00")
    tmux.shows("1 Done")
    tmux.type("half a thought")
    eventually(lambda: any("thought" in path.read_text() for path in places.root_state(root).glob("drafts/*.json")))
    assert left_drafts(root).answer == ""
    os.kill(app.pid, signal.SIGKILL)
    assert eventually(lambda: left_drafts(root).answer) == "half a thought"


def test_a_crash_leaves_a_report_without_private_text_and_a_usable_terminal(root, home, tmux):
    fault = "lambda self, changed: changed.view.memos[1:] and int(changed.view.memos[0].body)"
    imports = "from tui.cli import main; from tui.app.screens.home.screen import Home"
    script = f"{imports}; Home.on_view_changed = {fault}; main()"
    launcher = write(home / "faulty.py", script)
    tmux.start("sh", "-c", f"{sys.executable} {launcher} --root {root}; stty -a > ~/modes; echo over; sleep 600")
    tmux.shows("Hotspots")
    tmux.type("half an answer")
    tmux.press("C-n")
    tmux.answer("a secret")
    tmux.shows("over")
    [report] = places.state_folder().glob("crash-*")
    assert "ValueError" in report.read_text()
    assert "secret" not in report.read_text() + tmux.screen()
    assert left_drafts(root).answer == "half an answer"
    assert tmux.ask("alternate_on") == "0"
    assert {"echo", "icanon"} <= set((home / "modes").read_text().split())


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_the_app(root, server, tmux, ending):
    configure('[notify]\ndesktop = false\n[model]\nbackend = "claude-code"')
    server.replies = [Reply(fault="hang")]
    app = Running(tmux, root, "13:00")
    tmux.shows("1 Done")
    tmux.answer("1")
    eventually(lambda: server.requests)
    children = subprocess.check_output(["pgrep", "-P", str(app.pid)]).split()
    os.kill(app.pid, ending)
    eventually(lambda: not any(alive(int(child)) for child in children))
    eventually(lambda: server.requests[0].abandoned)


def test_textuals_input_thread_is_still_the_one_that_our_driver_replaces():
    """When this fails, compare the new source with tui/app/runtime/driver.py, and then update the digest."""
    source = inspect.getsource(LinuxDriver.run_input_thread) + inspect.getsource(LinuxDriver.disable_input)
    assert sha256(source.encode()).hexdigest()[:12] == "790b04c744be"


def test_tmux_takes_the_lines_that_the_app_offers(home, tmux):
    tmux.start("sleep", "600")
    tmux.run("source-file", write(home / "tmux.conf", TMUX_LINES))
    assert "itako-tui jump" in tmux.run("list-keys")
