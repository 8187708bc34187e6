"""Typed text outlives the app that it was typed in."""

import pytest
import time_machine

from tests.support.app import left_drafts, open_app
from tests.support.charts import at, chart_of, make_root
from tests.support.home import configure, write
from tui.base import places
from tui.companion.checkin.drafts import Drafts


@pytest.fixture
def root():
    configure("[notify]\ndesktop = false\n")
    with time_machine.travel(at("13:00").timestamp()):
        yield make_root()


async def test_two_apps_on_one_root_keep_both_drafts_and_neither_takes_the_others(root):
    async with open_app(root) as first:
        await first.type("from the first")
        await first.until(lambda: list(places.root_state(root).glob("drafts/*.json")))
        async with open_app(root) as second:
            assert second.typed == ""
            await second.type("from the second")
    async with open_app(root) as user:
        await user.until(lambda: sorted(user.typed.split("\n")) == ["from the first", "from the second"])
    assert sorted(left_drafts(root).answer.split("\n")) == ["from the first", "from the second"]


async def test_the_drafts_of_release_0_1_are_taken_up_once_and_so_is_a_memo_that_a_command_leaves_there(root):
    file = write(places.root_state(root) / "drafts.json", '{"answer":"an answer","memo":"a memo"}')
    async with open_app(root) as user:
        await user.sees("An unsent memo is waiting: ctrl+n")
        await user.until(lambda: user.typed == "an answer")
        write(file, '{"memo":"from a popup"}')
        await user.press("ctrl+n")
        await user.until(lambda: user.typed == "from a popup\na memo")
        await user.press("enter")
        await user.until(lambda: chart_of(root).memos[0].body == "from a popup\na memo" and user.typed == "an answer")
        await user.press("ctrl+u")
    assert left_drafts(root) == Drafts()
    assert list(places.root_state(root).glob("drafts/*")) == []


async def test_text_in_a_dialog_that_is_open_at_quitting_becomes_the_memo_draft_unless_it_was_closed(root):
    for text, keys in (("let go", ["escape"]), ("until friday", [])):
        async with open_app(root) as user:
            await user.palette("be away")
            await user.press(*text, *keys)
    assert left_drafts(root) == Drafts(memo="until friday")
