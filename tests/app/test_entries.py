"""Changing single entries of the chart from the app, with no check-in."""

import pytest
import time_machine

from tests.support.app import open_app
from tests.support.charts import ENGLISH, at, bodies, chart_of, make_root, text_of
from tests.support.home import configure, write

FULL = ENGLISH.replace(
    "### Candidates",
    "### Waiting\n- 2026-08-10(Mon) 07:00 noted:\n  the nightly run\n\n"
    "### Findings\n- 2026-08-09(Sun) 20:00 noted:\n  the clock is mocked\n\n### Candidates",
)
TALKS = "### Talks\n- 2026-08-09(Sun) 20:00 noted:\n  is it the seed?\n\n### Memos\n- an old memo\n"


@pytest.fixture
def root():
    configure("[notify]\ndesktop = false\n[schedule]\ntimes = []\n")
    with time_machine.travel(at("13:00").timestamp()):
        yield make_root(FULL)


@pytest.mark.parametrize("keys", [["f2"], ["tab", "ctrl+e"]])
async def test_the_action_is_reworded_in_place_from_its_own_text(root, keys):
    async with open_app(root) as user:
        await user.type("half")
        await user.press(*keys)
        assert user.typed == "Write the login tests"
        await user.answer(" for #881")
        await user.until(lambda: text_of(root) == FULL.replace("login tests", "login tests for #881"))
        assert (user.typed, user.conversation) == ("half", None)


@pytest.mark.parametrize("size", [(60, 20), (120, 36)])
async def test_what_is_waited_for_is_under_the_action_and_can_be_closed_there(root, size):
    async with open_app(root, size) as user:
        await user.sees("waiting: the nightly run")
        assert user.screen().index("Write the login") < user.screen().index("waiting: the nightly")
        await user.press("tab", "down", "ctrl+x")
        await user.answer("1")
        await user.until(lambda: user.is_home and "nightly" not in user.screen())
    assert bodies(chart_of(root), "waiting") == []


async def test_a_memo_is_edited_with_its_stamp_kept_and_then_deleted(root):
    async with open_app(root) as user:
        await user.press("tab", "down", "down", "ctrl+e")
        await user.answer(" thirty")
        await user.sees("- Meeting at three thirty")
        assert text_of(root) == FULL.replace("at three", "at three thirty")
        await user.press("ctrl+x")
        await user.answer("1")
        await user.stops_seeing("unread memo")
    assert chart_of(root).memos == ()


async def test_the_history_has_findings_waiting_and_talks_and_the_archive_cannot_be_changed(root):
    write(root / "chart-archive.md", TALKS)
    async with open_app(root) as user:
        await user.browse("history")
        for text in ("08-10 07:00  the nightly run", "the clock is mocked", "08-09 20:00  is it the seed?"):
            await user.sees(text)
        await user.type("waiting")
        await user.press("ctrl+x")
        await user.sees("1 Close it")
        await user.answer("1")
        await user.sees("Nothing matches")
        await user.press("ctrl+u", *"handled", "ctrl+x")
        await user.sees("Move to a memo")
    assert (bodies(chart_of(root), "waiting"), text_of(root, "chart-archive.md")) == ([], TALKS)


async def lose_two_memos(user, root):
    for memo in ("call Ana", "book the room"):
        await user.press("ctrl+n", *memo, "enter")
        await user.sees(f"- {memo}")
    await user.type("half")
    write(root / "buffer", FULL).replace(root / "chart.md")
    await user.sees('without "call Ana" (Memos), and 1 more; F8 puts it back')
    await user.type(" a line")
    assert user.typed == "half a line"


@pytest.mark.parametrize(("answers", "kept"), [("21", {"book the room"}), ("3", {"call Ana", "book the room"})])
async def test_memos_that_an_outside_save_dropped_are_offered_back_without_taking_the_keyboard(root, answers, kept):
    async with open_app(root) as user:
        await lose_two_memos(user, root)
        await user.press("f8")
        for answer in answers:
            await user.sees("1 Put it back")
            await user.answer(answer)
        await user.until(lambda: user.is_home and not user.view.vanished)
        await user.stops_seeing("puts it back")
    assert set(bodies(chart_of(root), "memos")) == {"Meeting at three", *kept}
