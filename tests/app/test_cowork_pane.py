# ruff: noqa: F811
import re
from datetime import timedelta

import pytest

from tests.support.app import open_app
from tests.support.cowork import answer, by_hand, ours, project, root_in  # noqa: F401
from tests.support.home import configure, write
from tui.base import clock


@pytest.fixture
def root(home):
    return root_in(home)


@pytest.fixture
def notices(root, home):
    """What has left the terminal."""
    sent = write(home / "sent", "")
    configure("""[schedule]\ntimes = []\n[notify]\ncommand = ["sh", "-c", 'echo "$ITAKO_BODY" >> ~/sent']""")
    return lambda: sent.read_text().splitlines()


@pytest.mark.parametrize("size", [(60, 20), (120, 36)])
async def test_the_pane_follows_a_request_in_a_project_that_appears_later(root, project, size):
    async with open_app(root, size) as user:
        path = ours(project, "[/x] #(id)")
        await user.sees("waiting 0m  [/x] #(id)")
        answer(path, "status: In Progress")
        await user.sees("working 0m")
        path.unlink()
        await user.stops_seeing("[/x]")


async def test_an_unreadable_request_is_named_until_it_is_mended(root):
    path = write(root / "ops/active/cowork-pending.md", "---\nstatus: comp")
    async with open_app(root) as user:
        await user.sees("no complete front matter")
        write(path, "---\nstatus: pending\n---\n# Mended\n")
        await user.sees("Mended")
        await user.stops_seeing("no complete front matter")


async def test_an_ending_is_told_without_private_text_and_takes_nothing_from_a_memo(root, notices):
    path = by_hand(root)
    async with open_app(root) as user:
        await user.sees("Review the cache")
        await user.press("ctrl+n", *"half a ")
        answer(path, "status: 完了\ncompleted_at: 2024-01-01 00:00")
        await user.sees("has ended: Review the cache (done)")
        await user.answer("thought")
        await user.until(lambda: "half a thought" in (root / "chart.md").read_text())
        assert await user.until(notices) == ["A cowork request has ended"]


async def test_a_request_is_told_to_be_overdue_and_later_to_have_ended(root, project, notices):
    async with open_app(root) as user:
        path = ours(project, "Slow", deadline=clock.now() + timedelta(seconds=2))
        await user.sees("is overdue: Slow")
        await user.until(notices)
        answer(path, "status: canceled")
        await user.sees("has ended: Slow (cancelled)")
        await user.until(lambda: len(notices()) == 2)


async def test_a_restart_repeats_no_notice_and_the_result_still_shows(root, project, notices):
    first, second = ours(project, "First"), ours(project, "Second")
    for path, count in ((first, 1), (second, 2)):
        async with open_app(root) as user:
            await user.sees("First")
            answer(path)
            await user.until(lambda: len(notices()) >= count)  # noqa: B023
            await user.sees("has ended: " + ("First" if path == first else "Second"))
            await user.until(lambda: re.search(r"done +First", user.screen()))
    assert notices() == ["A cowork request has ended"] * 2


async def test_enter_on_the_pane_reads_the_result(root):
    write(root / "out.md", "No blockers.")
    by_hand(root, "status: done\nreview_output: out.md")
    async with open_app(root) as user:
        await user.sees("Review the cache")
        await user.press("shift+tab", "enter")
        await user.sees("No blockers.")
        await user.press("escape", "ctrl+d")
        await user.sees("Put away")
