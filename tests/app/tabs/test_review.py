import pytest
import time_machine

from tests.support.app import open_app
from tests.support.home import configure, itako, write
from tests.support.plans import at, edited
from tests.support.working_day import CHART, at_one_o_clock, kept_as_memo
from tui.records.plan import VerifyResult, read_plan
from tui.records.plan.results import record_result


@pytest.fixture
def day(home):
    with at_one_o_clock(home) as played:
        yield played


def line_with(user, text):
    return next(line for line in user.listing() if text in line)


async def test_the_day_shows_the_reports_lines_under_charts_by_hour_and_project(day):
    async with open_app(day.root, (160, 45)) as user:
        await user.browse("review")
        await user.sees("Daily review: Mon Aug 10, 2026")
        assert line_with(user, "Daily review").endswith("31 edits")
        assert line_with(user, "api   ").endswith("▰ 24") and line_with(user, "web   ").endswith("▱ 7")
        lower, axis = user.listing()[2:4]
        assert lower.index("⣿") == axis.index("9:00") - 3 and len(lower.strip()) == 3 * 3
        screen = user.screen()
    report = itako("--root", day.root, "review", "2026-08-10").stdout
    lines = [line.strip().removeprefix("- ") for line in report.split("\n") if line.strip().startswith("- ")]
    assert len(lines) > 10 and [line for line in lines if line[:60] not in screen] == []


async def test_keys_move_through_days_and_weeks_but_not_into_the_future(day):
    async with open_app(day.root) as user:
        await user.browse("review")
        await user.sees("31 edits")
        for keys, text in (
            (["f2"], "api: 5 edits"),
            (["f4"], "Weekly review: Mon Aug 3 to Sun Aug 9"),
            (["f2", "f2"], "Weekly review: Mon Jul 20"),
            (["f3"] * 5 + ["f4"], "Daily review: Mon Aug 10"),
        ):
            await user.press(*keys)
            await user.sees(text)


async def test_in_a_small_pane_every_days_bar_is_in_reach_and_enter_opens_that_day(day):
    edited(day.web / "index.html", at(9, day=11), times=2)
    with time_machine.travel(at(13, day=16).timestamp()):
        async with open_app(day.root, (60, 20)) as user:
            await user.browse("review")
            await user.sees("Daily review: Sun Aug 16")
            await user.press("f4")
            await user.sees("> Mon Aug 10")
            assert line_with(user, "> Mon Aug 10").endswith("▰ 31")
            await user.press("down", "enter")
            await user.sees("Daily review: Tue Aug 11")
            await user.sees("web: 2 edits")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("profile done", "Profile the client"),
        ("most client", "Look over src/client.ts in api"),
        ("request cache", 'Read the result of "Review the cache"'),
        ("write docs", "api: write docs"),
        ("verify", "Mend the failing verify in api"),
        ("429", "Retry on 429"),
    ],
)
async def test_a_line_is_kept_in_words_that_stand_alone(day, typed, words):
    record_result(read_plan(day.api / "PLAN.md"), VerifyResult("true", at(12), 1, 0.1, ""))
    async with open_app(day.root) as user:
        await user.browse("review")
        await user.sees("Edits by project")
        await user.paste(typed)
        await user.stops_seeing("Edits by project")
        assert await kept_as_memo(user, day) == words


@pytest.mark.parametrize("size", [(60, 20), (160, 45)])
async def test_the_shared_form_is_shown_before_it_is_copied_and_a_line_can_be_left_out(day, size):
    write(day.root / "chart.md", CHART.replace("Memos\n", "Memos\n- 2026-08-10(Mon) 11:00 noted:\n  see a doctor\n"))
    async with open_app(day.root, size) as user:
        await user.browse("review")
        await user.sees("31 edits")
        await user.press("f6")
        await user.sees("> [x] Profile the client")
        assert user.app.clipboard == ""
        await user.press("space", "down", "space", "space")
        await user.sees("[ ] Profile the client")
        await user.press("enter")
        await user.sees("Copied")
        copied = user.app.clipboard
    assert "- Profile the client" not in copied and "doctor" not in copied
    assert "## Done\n- api" in copied and "Retry on 429" in copied and "## Next" in copied


async def test_a_wide_screen_shows_the_shared_form_beside_the_private_one(day):
    async with open_app(day.root, (160, 45)) as user:
        await user.browse("review")
        await user.sees("For your team (F6)")
        await user.sees("∙ Profile the client")


async def test_what_is_excluded_is_left_out_and_a_broken_source_is_named_in_japanese_too(day):
    configure('language = "ja"\n[notify]\ndesktop = false\n[ledger]\nexclude = ["~/api"]\n')
    write(day.web / "PLAN.md", "計画".encode("shift_jis"))
    async with open_app(day.root, (60, 20)) as user:
        await user.browse("review")
        await user.sees("web: 編集 7 回、コミット 1 件")
        assert "api" not in user.screen() and "~/web/PLAN.md" in user.screen()
