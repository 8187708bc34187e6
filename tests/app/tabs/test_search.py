import pytest

from tests.support.app import open_app
from tests.support.home import configure, write
from tests.support.plans import at
from tests.support.working_day import CHART, at_one_o_clock, chart_of, kept_as_memo, log
from tui.app.screens.tabs.search import MOST_HITS


@pytest.fixture
def day(home):
    with at_one_o_clock(home) as played:
        yield played


async def search(user, words, then):
    await user.press("ctrl+f")
    await user.type(words)
    await user.sees(then)


@pytest.mark.parametrize("size", [(60, 20), (160, 45)])
async def test_hits_come_as_one_types_with_their_date_and_source(day, size):
    async with open_app(day.root, size) as user:
        await search(user, "", "Type to search the chart")
        await user.type("ＣＡＣＨＥ")
        await user.sees(" lines")
        rows = [line.lstrip("> ").split()[:2] for line in user.listing() if "cache" in line]
        assert rows == [["2026-08-10", "plan"], ["2026-08-10", "plan"], ["2026-08-10", "cowork"]]
        await user.type(" never")
        await user.sees("1 line")
        await user.type("more")
        await user.sees("Nothing matches.")


async def test_a_japanese_word_far_into_a_line_is_in_view_in_a_narrow_pane(day):
    configure('language = "ja"\n[notify]\ndesktop = false\n')
    write(day.root / "chart.md", CHART.replace("Tidy the appendix", "長い前置き" * 30 + "最後に認証のテスト"))
    async with open_app(day.root, (60, 20)) as user:
        await search(user, "認証", "1 件")
        (row,) = [line for line in user.screen().split("\n") if "カルテ" in line]
        assert "最後に認証" in row


async def test_enter_opens_a_long_log_at_the_hit_and_the_cursor_is_still_there_afterwards(day):
    text = "".join(f"line {number}{' needle' * (number in (5, 300, 900))}\n" for number in range(1000))
    log(day.api, "long.md", text, at(12))
    async with open_app(day.root) as user:
        await search(user, "needle", "3 lines")
        await user.press("down", "down", "enter")
        await user.sees("line 901")
        assert "line 900 needle" in user.screen() and "long.md" in user.screen()
        log(day.api, "older.md", "a needle\n", at(9))
        await user.press("escape")
        await user.sees("4 lines")
        assert await kept_as_memo(user, day) == "line 900 needle"


@pytest.mark.parametrize(
    ("written", "words"),
    [("- [X] port it to C#", "port it to C#"), ("## port it", "port it"), ("#12 port it [/b]", "#12 port it [/b]")],
)
async def test_a_hit_becomes_the_next_action_without_its_markdown(day, written, words):
    log(day.web, "notes.md", f"{written}\n", at(12))
    async with open_app(day.root) as user:
        await search(user, "port it", "1 line")
        await user.press("ctrl+g")
        await user.agrees()
    assert chart_of(day).next_action.body == words


async def test_a_very_common_word_lists_the_first_lines_and_says_so(day):
    log(day.api, "long.md", "needle\n" * (MOST_HITS + 1), at(12))
    async with open_app(day.root) as user:
        await search(user, "needle", "The first 1,000 lines; add a word")


async def test_what_is_excluded_is_not_found_and_what_is_broken_is_named(day, home):
    configure('[notify]\ndesktop = false\n[ledger]\nexclude = ["~/api"]\n')
    log(day.web, "notes.md", "no cache here\n", at(12))
    write(home / "cclogs/web/old.md", "認証".encode("shift_jis"))
    async with open_app(day.root) as user:
        await search(user, "cache", "1 line")
        assert "no cache here" in user.screen() and "~/cclogs/web/old.md" in user.screen()
