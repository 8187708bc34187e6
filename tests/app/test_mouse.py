import pytest

from tests.support.app import open_app
from tests.support.home import write
from tests.support.working_day import CHART, at_one_o_clock
from tui.app.actions import TABS
from tui.app.screens.home import layout


@pytest.fixture
def day(home, monkeypatch):
    monkeypatch.setattr(layout, "ARRIVAL_GUARD", 0)
    with at_one_o_clock(home) as played:
        yield played


async def test_one_click_highlights_a_choice_and_two_pick_it_whatever_the_box_holds(day):
    async with open_app(day.root) as user:
        await user.caught_up()
        label = user.offered()[2]
        await user.click(f"3 {label}")
        await user.sees(f"> 3 {label}")
        assert user.conversation.earlier == ()
        await user.type("half")
        await user.click("1 Done", times=2)
        await user.until(lambda: user.conversation.earlier)
        assert ([turn.said for turn in user.conversation.earlier], user.typed) == (["Done"], "half")


async def test_a_small_pane_shows_the_whole_greeting_above_two_columns_of_choices_that_can_be_clicked(day):
    write(day.root / "chart.md", CHART.replace("Memos\n", "Memos\n- Meeting at three\n"))
    async with open_app(day.root, (60, 20)) as user:
        await user.caught_up()
        labels, talk = user.offered(), user.conversation
        for text in (talk.greeting[:30], *(note[:30] for note in talk.notes), "Meeting at three", *labels):
            await user.sees(text)
        assert any(labels[0] in line and labels[3] in line for line in user.screen().split("\n"))
        await user.click(labels[4], times=2)
        await user.until(lambda: [turn.said for turn in user.conversation.earlier] == [labels[4]])


async def test_two_clicks_open_a_row_of_a_pane_a_tab_or_a_dialog(day):
    async with open_app(day.root) as user:
        await user.click("src/retry.ts", times=2)
        await user.until(lambda: user.tab == "ledger")
        await user.click("History")
        await user.click("Read the RFC", times=2)
        await user.sees("→ partly")
        await user.click("Esc close")
        await user.press("ctrl+p")
        await user.click("Write a memo", times=2)
        await user.until(lambda: user.is_home and user.writing_memo)


async def test_a_click_on_a_key_in_the_foot_presses_it(day):
    async with open_app(day.root) as user:
        await user.click("^o browse")
        await user.click("Tab next tab")
        assert user.tab == "ledger"
        await user.click("F4 day/week")
        await user.sees("Mon Aug 10 to Sun Aug 16")


async def test_the_wheel_scrolls_a_list_a_text_and_a_pane_that_has_no_cursor(day):
    memos = "".join(f"- memo <{n}>\n" for n in range(40))
    long = "".join(f"  line <{n}>\n" for n in range(80))
    write(day.root / "chart.md", CHART.replace("Memos\n", f"Memos\n{memos}").replace("  → partly\n", long))
    async with open_app(day.root) as user:
        await user.press("ctrl+s")
        await user.stops_seeing("1 Done")
        await user.scroll("- memo <0>", 60)
        await user.sees("- memo <39>")
        await user.browse("history")
        await user.scroll("Tidy the appendix" if "Tidy" in user.screen() else "memo <5>", 60)
        await user.until(lambda: user.row.said().startswith("Read the RFC"))
        await user.press("enter")
        await user.scroll("line <0>", 30)
        await user.sees("line <79>")


async def test_the_palette_reaches_every_tab_and_ctrl_o_returns_to_the_last(day):
    async with open_app(day.root) as user:
        for tab in TABS:
            await user.palette("search everything" if tab == "search" else f"open the {tab}")
            assert user.tab == tab
            await user.press("ctrl+o")
            assert user.is_home
            await user.press("ctrl+o")
            assert user.tab == tab
