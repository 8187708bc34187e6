import pytest

from tests.support.app import open_app
from tests.support.home import write
from tests.support.working_day import CHART, at_one_o_clock, chart_of, kept_as_memo

ARCHIVE = """### Memos
- 2026-01-06(Tue) 10:00 noted:
  Call the printer

### History
- 2026-01-05(Mon) 09:00 set → 2026-01-05(Mon) 13:00 reviewed:
  Draw ＦＩＧＵＲＥ 3
  → stuck: the lines overlap
  and the legend is too wide
"""


@pytest.fixture
def day(home):
    with at_one_o_clock(home) as played:
        yield played


def bodies(day, part):
    return [entry.body for entry in chart_of(day).entries(part)]


@pytest.mark.parametrize("size", [(60, 20), (160, 45)])
async def test_the_chart_and_its_archive_are_one_list_that_typing_narrows(day, size):
    write(day.root / "chart-archive.md", ARCHIVE)
    async with open_app(day.root, size) as user:
        await user.browse("history")
        for text in (
            "> Tidy the appendix",
            "08-10 08:00 done Profile the client",
            "01-06 10:00 Call the printer",
        ):
            await user.until(lambda text=text: text in " ".join(user.screen().split()))
        await user.type("figure")
        await user.stops_seeing("Profile")
        await user.sees("stuck")
        await user.press("enter")
        await user.sees("and the legend is too wide")


async def test_the_cursor_stays_in_the_archive_when_the_list_is_loaded_again(day):
    write(day.root / "chart-archive.md", ARCHIVE)
    async with open_app(day.root) as user:
        await user.browse("history")
        await user.sees("Call the printer")
        await user.press("down", "down", "down")
        write(day.root / "chart-archive.md", ARCHIVE.replace("printer", "plumber"))
        await user.sees("Call the plumber")
        assert await kept_as_memo(user, day) == "Draw ＦＩＧＵＲＥ 3"


async def test_a_past_action_becomes_the_next_one_without_its_outcome(day):
    async with open_app(day.root) as user:
        await user.browse("history")
        await user.sees("Read the RFC")
        await user.press("down", "down", "ctrl+g")
        await user.agrees()
    assert chart_of(day).next_action.body == "Read the RFC"


async def test_candidates_and_notes_are_added_edited_and_removed_and_no_other_byte_changes(day):
    chart = write(day.root / "chart.md", CHART.replace("\n", "\r\n"))
    before = chart.read_bytes()
    async with open_app(day.root) as user:
        await user.browse("history")
        await user.sees("> Tidy the appendix")
        await user.press("enter")
        await user.sees("Enter save")
        await user.answer(" [/b]")
        await user.sees("> Tidy the appendix [/b]")
        await user.until(lambda: bodies(day, "candidates") == ["Tidy the appendix [/b]"])

        await user.press("ctrl+w")
        await user.sees("Add to which?")
        await user.answer("2")
        await user.sees("Enter save")
        await user.answer("朝は手短に")
        await user.until(lambda: bodies(day, "notes") == ["朝は手短に"])
        await user.sees("   朝は手短に")

        await user.press("down", "ctrl+x")
        await user.sees("> 2 Keep it")
        await user.answer("1")
        await user.until(lambda: not bodies(day, "notes"))
    assert chart.read_bytes() == before.replace(b"appendix", b"appendix [/b]")


async def test_an_edit_to_a_candidate_that_went_meanwhile_is_not_lost(day):
    async with open_app(day.root) as user:
        await user.browse("history")
        await user.sees("> Tidy the appendix")
        await user.press("ctrl+e")
        await user.sees("Enter save")
        write(day.root / "chart.md", CHART.replace("Tidy the appendix", "Buy milk"))
        await user.answer(" today")
        await user.until(lambda: bodies(day, "candidates") == ["Tidy the appendix today", "Buy milk"])


async def test_the_past_cannot_be_edited_or_removed(day):
    async with open_app(day.root) as user:
        await user.browse("history")
        await user.sees("Read the RFC")
        for key in ("ctrl+e", "ctrl+x"):
            await user.press("down", key)
            await user.sees("Move to a memo, a waiting entry")
    assert (day.root / "chart.md").read_text() == CHART


@pytest.mark.parametrize(("broken", "left"), [("chart.md", "Call the printer"), ("chart-archive.md", "Read the RFC")])
async def test_a_file_that_cannot_be_read_is_named_and_the_other_still_shows(day, broken, left):
    write(day.root / "chart-archive.md", ARCHIVE)
    write(day.root / broken, "記録".encode("shift_jis"))
    async with open_app(day.root) as user:
        await user.browse("history")
        await user.sees(left)
        await user.sees(f"~/notes/{broken}")


async def test_an_empty_history_says_how_it_fills_in_the_charts_language(day):
    write(day.root / "chart.md", "### 次のアクション\n- 図3を描く\n")
    async with open_app(day.root, (60, 20)) as user:
        await user.browse("history")
        await user.sees("チェックインのたびに増えていきます")
