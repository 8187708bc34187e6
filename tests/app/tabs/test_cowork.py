# ruff: noqa: F811
import base64
import shlex
from datetime import timedelta

import pytest

from tests.support.app import open_app
from tests.support.cowork import answer, by_hand, model, ours, project, root_in  # noqa: F401
from tests.support.home import ITAKO, configure, eventually, repository, write
from tests.support.model_server import Reply
from tui.base import clock
from tui.base.project import project_at, remember


@pytest.fixture
def root(home):
    return root_in(home)


def line_with(user, text):
    return next(line for line in user.listing() if text in line).split()


@pytest.mark.parametrize("size", [(60, 20), (160, 45)])
async def test_requests_of_all_projects_show_status_age_and_time_left(root, home, size):
    ours(repository(home / "api"), "Timed [/x]", deadline=clock.now() + timedelta(minutes=48))
    stamp = f"{clock.now() - timedelta(hours=3):%Y-%m-%d %H:%M}"
    by_hand(root, f"status: blocked\ncreated_at: {stamp}", "# Odd\n")
    by_hand(root, f"status: pending\ndue_at: {stamp}", "# Late\n", "cowork-pending-b.md")
    write(root / "ops/active/cowork-pending-c.md", b"\xff\0")
    async with open_app(root, size) as user:
        await user.browse("cowork")
        await user.sees("Timed [/x]")
        assert {"waiting", "0m", "48m", "api"} <= set(line_with(user, "Timed"))
        assert {"blocked", "3h", "itako"} <= set(line_with(user, "Odd"))
        assert "overdue" in line_with(user, "Late")
        await user.sees("cowork-pending-c.md")
        await user.type("api")
        await user.stops_seeing("Odd")
        assert "Timed" in user.screen()


async def test_a_request_is_written_and_its_line_copied_from_the_empty_tab(root, project):
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.sees("No requests. ctrl+w")
        await user.press("ctrl+w")
        for question, reply in (("which project", "1"), ("What kind", "2"), ("do in project", "Check it"),
                                ("Copy the line", "1")):  # fmt: skip
            await user.sees(question)
            await user.answer(reply)
        await user.sees("Copied")
        await user.sees("Check it")
        path = project / "ops/active/cowork-pending.md"
        assert user.app.clipboard == f"Read {path} and do what it asks."
    assert "# Check it" in path.read_text() and "Blind spots" in path.read_text()


async def test_the_words_of_a_request_that_cannot_be_written_are_kept(root):
    obstacle = write(root / "ops", "")
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.press("ctrl+w")
        await user.sees("What kind")
        await user.answer("1")
        await user.sees("do in itako")
        await user.answer("My words")
        await user.sees("ops/active:")
        obstacle.unlink()
        await user.press("enter")
        await user.sees("Copy the line")
    assert "# My words" in (root / "ops/active/cowork-pending.md").read_text()


async def test_a_result_stays_after_its_name_is_taken_until_it_is_dismissed(root, project):
    path = ours(project, "First")
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.sees("waiting")
        write(project / "out.md", "No [b]blockers\x1b[2J")
        answer(path, "status: done\nreview_output: out.md")
        await user.stops_seeing("waiting")
        ours(project, "Second")
        await user.sees("Second")
        await user.press("f6")
        await user.sees("has already ended")
        await user.press("enter")
        await user.sees("No [b]blockers␛[2J")
        await user.press("escape", "ctrl+d")
        await user.stops_seeing("First")
        await user.press("ctrl+d")
        await user.sees("still open")
    assert "# First" in next((project / "ops/archive").glob("*.md")).read_text()
    assert "# Second" in path.read_text()


async def test_a_result_outside_the_project_is_named_and_not_shown(root, home):
    write(home / "diary.md", "PRIVATE")
    by_hand(root, "status: done\nreview_output: ../diary.md")
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.sees("Review the cache")
        await user.press("enter")
        await user.sees("outside the project")
        assert "PRIVATE" not in user.screen()


async def test_cancelling_asks_first_and_enter_alone_keeps_the_request(root, project):
    path = ours(project, "Doubtful")
    async with open_app(root) as user:
        await user.browse("cowork")
        for keys, status in ((["enter"], "waiting"), (["1", "enter"], "cancelled")):
            await user.sees("waiting")
            await user.press("ctrl+x")
            await user.sees("Keep it open")
            await user.press(*keys)
            await user.sees(status)
        assert "has ended" not in user.screen()
    assert "\nstatus: cancelled\n" in path.read_text()


@pytest.mark.parametrize("key", ["f5", "f6", "ctrl+x", "ctrl+d"])
async def test_a_key_that_needs_a_request_says_so_in_an_empty_tab(root, key):
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.press(key)
        await user.sees("Move to a request")


async def test_a_row_becomes_a_memo_or_the_next_action(root):
    by_hand(root, "status: done")
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.sees("Review the cache")
        await user.press("ctrl+y")
        await user.until(lambda: 'Read the result of "Review the cache"' in (root / "chart.md").read_text())
        await user.press("ctrl+g")
        await user.until(lambda: user.is_home)
        await user.sees('Read the result of "Review')


async def test_an_excluded_request_is_not_shown(root, project):
    configure('[ledger]\nexclude = ["project/ops"]')
    by_hand(project, body="# Secret\n")
    remember(project_at(project))
    by_hand(root)
    async with open_app(root) as user:
        await user.browse("cowork")
        await user.sees("Review the cache")
        assert "Secret" not in user.screen()


async def start_a_run(user, model):
    await user.browse("cowork")
    await user.sees("waiting")
    await user.press("f5")
    await user.sees("Run it")
    assert model.requests == []
    await user.answer("1")


async def test_claude_works_on_a_request_once_the_user_has_agreed(root, project, model):
    ours(project)
    model.replies = ["All is well."]
    async with open_app(root) as user:
        await start_a_run(user, model)
        await user.until(lambda: "> done" in user.screen())
        await user.press("enter")
        await user.sees("All is well.")


def in_tmux(tmux, *keys):
    tmux.shows("Errand")
    tmux.press("C-o")
    tmux.shows("History")
    tmux.press(*["Tab"] * 4)
    tmux.shows("Title")
    tmux.press(*keys)


def test_quitting_during_a_run_stops_claude_and_leaves_the_request_pending(root, project, model, tmux):
    tmux.environment |= model.environment() | {"PATH": f"{root.parent}/bin:{tmux.environment['PATH']}"}
    path = ours(project, "Errand")
    before = path.read_bytes()
    model.replies = [Reply(fault="hang")]
    tmux.start("sh", "-c", '"$0" --root "$1"; echo left with $?; read _', ITAKO, root)
    in_tmux(tmux, "F5")
    tmux.shows("Run it")
    tmux.answer("1")
    tmux.shows("working")
    eventually(lambda: model.requests)
    tmux.press("C-q")
    tmux.shows("left with 0")
    assert path.read_bytes() == before
    eventually(lambda: model.requests[0].abandoned)


def test_the_line_reaches_tmux_and_the_terminal_at_the_far_end_of_ssh(root, project, home, tmux):
    line = f"Read {ours(project, 'Errand')} and do what it asks."
    tmux.start("env", "SSH_CONNECTION=1", ITAKO, "--root", root)
    output = write(home / "output", "")
    tmux.run("pipe-pane", "-t", "main:0", f"cat >> {shlex.quote(str(output))}")
    in_tmux(tmux, "F6")
    tmux.shows("Copied")
    assert tmux.run("show-buffer") == line
    eventually(lambda: b"\x1b]52;c;" + base64.b64encode(line.encode()) in output.read_bytes())
