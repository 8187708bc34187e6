"""A played day, through the running app: the digest, suggestions, help when stuck, and rows as actions and memos."""

import threading

import pytest
import time_machine

from tests.support.app import open_app
from tests.support.home import configure, itako, write
from tests.support.plans import at, edited, save
from tests.support.working_day import CHART, at_one_o_clock, chart_of, offered, pick, saves, sees_choice
from tui.insight import sources
from tui.records.cowork.request import read_requests

RESULT, ITEM, HOTSPOT = 'Read the result of "Review the cache"', "api: write docs", "Look over src/client.ts in api"
DIGEST = (
    "31 edits: api 24 (client.ts 14x), web 7",
    "3 commits, 1 plan item finished, 1 new log",
    "Came back: Review the cache",
)
HELP = ["Cut a smaller step", "Park it and do something else", "Ask for a second opinion"]


@pytest.fixture
def day(home):
    with at_one_o_clock(home) as played:
        yield played


def carried_since(day, *days):
    past = "".join(
        f"- 2026-08-{each:02} 09:00 set → 2026-08-{each:02} 16:00 reviewed:\n  Write the retry tests\n  → partly\n"
        for each in days
    )
    write(day.root / "chart.md", CHART.replace("### History\n", f"### History\n{past}"))


@pytest.mark.parametrize("size", [(60, 20), (160, 45)])
async def test_three_picks_lead_from_the_greeting_to_a_saved_action_and_every_number_is_as_played(day, size):
    async with open_app(day.root, size) as user:
        for line in DIGEST:
            await user.sees(line)
        await user.sees("1 Done")
        await user.press("down", "up", "enter")
        await user.sees(f"> 1 {RESULT}")
        assert [(choice.label, choice.reason) for choice in user.conversation.options] == [
            (RESULT, "came back 20m ago in api"),
            (ITEM, "next in the plan, 2 of 4 done"),
            (HOTSPOT, "edited 14 times"),
            ("Show my candidates", ""),
            ("Nothing for now", ""),
        ]
        await user.press("enter")
        await user.sees("> 1 Save")
        await user.press("enter")
        await user.until(lambda: chart_of(day).next_action.body == RESULT)

        await user.browse("review")
        await user.sees("31 edits")
        await user.type("api:")
        await user.sees("api: 24 edits, 2 commits, 1 plan item finished, 1 new")
    assert chart_of(day).next_action.head == "2026-08-10(Mon) 13:00 set:"
    report = itako("--root", day.root, "review", "2026-08-10").stdout
    for line in (
        "- 08:00 Write the retry tests → done\n",
        "- api: 24 edits, 2 commits, 1 plan item finished, 1 new log, 1 request ended\n",
        "    - Most edited: src/client.ts 14x, src/retry.ts 10x\n",
        "- web: 7 edits, 1 commit\n",
        f"- Next action: {RESULT}\n",
        "08:00  9 █████████████\n09:00 14 ████████████████████\n10:00  8 ████████████\n",
    ):
        assert line in report


async def test_the_next_digest_holds_only_what_came_after_the_save(day):
    async with open_app(day.root) as user:
        await pick(user, "Done", RESULT)
        await saves(user)
    edited(day.web / "style.css", at(14), times=2)
    with time_machine.travel(at(16).timestamp()):
        async with open_app(day.root) as user:
            await user.sees("2 edits: web (style.css 2x)")
            assert "commit" not in user.screen() and "Came back" not in user.screen()
            await pick(user, "Done")
            await sees_choice(user, ITEM)
            assert RESULT not in offered(user)


async def test_a_suggestion_that_was_passed_over_twice_stops_coming(day):
    async with open_app(day.root) as user:
        for _ in range(2):
            await pick(user, "Partly done")
            await sees_choice(user, RESULT)
            await pick(user, "Carry on with it")
            await saves(user)
            await user.press("ctrl+t")
    save(day.web / "PLAN.md", "## Checklist\n- [ ] centre the footer\n", at(12))
    async with open_app(day.root) as user:
        await user.caught_up()
        await pick(user, "Partly done")
        await sees_choice(user, "web: centre the footer")
        assert offered(user) == ["Carry on with it", "web: centre the footer", "Show my candidates", "Nothing for now"]


async def test_a_slow_source_does_not_delay_the_question_and_late_suggestions_change_no_number(day, monkeypatch):
    released, folders = threading.Event(), sources.log_folders
    monkeypatch.setattr(sources, "log_folders", lambda: released.wait() and folders())
    async with open_app(day.root) as user:
        await pick(user, "Done")
        await sees_choice(user, "Nothing for now")
        before = offered(user)
        released.set()
        await sees_choice(user, RESULT)
        assert before == offered(user)[:2] == ["Show my candidates", "Nothing for now"]


async def test_a_broken_source_is_one_line_beside_the_rest_of_the_digest(day):
    save(day.api / "PLAN.md", "計画".encode("shift_jis"), at(12))
    async with open_app(day.root) as user:
        await user.sees(DIGEST[0])
        await user.sees("~/api/PLAN.md")
        await pick(user, "Done", RESULT)
        await saves(user)


async def test_what_is_excluded_is_neither_in_the_digest_nor_suggested(day):
    configure('[ledger]\nexclude = ["~/api"]\n')
    async with open_app(day.root) as user:
        await user.sees("7 edits: web (index.html 7x)")
        await pick(user, "Done")
        await sees_choice(user, "Nothing for now")
        assert offered(user) == ["Show my candidates", "Nothing for now"]
        assert "api" not in user.screen() and "cache" not in user.screen()


@pytest.mark.parametrize(("days", "helps"), [((9, 9, 9), False), ((10, 9), False), ((9, 7), True)])
async def test_help_comes_once_an_action_has_been_carried_over_on_three_different_days(day, days, helps):
    carried_since(day, *days)
    async with open_app(day.root) as user:
        await user.sees(DIGEST[0])
        await pick(user, "Stuck", "Nothing to add")
        await sees_choice(user, "Carry on with it")
        assert [label for label in offered(user) if label in HELP] == HELP * helps
        assert ("3 days" in user.conversation.question) == helps


async def test_a_smaller_step_takes_the_place_of_a_stuck_action_which_can_be_kept(day):
    carried_since(day, 9, 7)
    async with open_app(day.root) as user:
        await pick(user, "Stuck", "Nothing to add", HELP[0])
        await user.until(lambda: not offered(user))
        await user.answer("Test one 429")
        await pick(user, "Yes, keep it")
        await saves(user)
    assert chart_of(day).next_action.body == "Test one 429"
    assert [each.body for each in chart_of(day).entries("candidates")] == ["Write the retry tests", "Tidy the appendix"]


async def test_a_stuck_action_is_parked_without_a_second_question(day):
    carried_since(day, 9, 7)
    async with open_app(day.root) as user:
        await pick(user, "Stuck", "Nothing to add", HELP[1], ITEM)
        await saves(user)
    assert chart_of(day).next_action.body == ITEM
    assert next(chart_of(day).entries("candidates")).body == "Write the retry tests"


def opinions(tree):
    return [request for request in read_requests(tree)[0] if request.title.startswith("Second opinion")]


@pytest.mark.parametrize("stamp", ["08:00", "12:55"], ids=["a busy morning", "nothing happened"])
async def test_a_second_opinion_is_a_request_in_a_project_and_holds_nothing_else_of_the_chart(day, stamp):
    carried_since(day, 9, 7)
    write(day.root / "chart.md", chart_of(day).text.replace("(Mon) 08:00 set:", f"(Mon) {stamp} set:"))
    async with open_app(day.root) as user:
        await user.press("ctrl+t")
        await user.is_asked()
        await user.caught_up()
        await pick(user, "Stuck", "Nothing to add", HELP[2])
        await user.sees("a cowork request in ~/api")
        assert not opinions(day.api)
        await saves(user)
        await user.sees("Give the worker this line")
    (request,) = opinions(day.api)
    assert (request.title, request.is_open) == ("Second opinion: Write the retry tests", True)
    assert "appendix" not in request.path.read_text() and "parser" not in request.path.read_text()
    assert chart_of(day).next_action.body == "Write the retry tests"
    assert not (day.root / "ops").exists()


async def test_a_second_opinion_on_an_action_from_a_project_is_asked_in_that_project(day):
    async with open_app(day.root) as user:
        await user.sees("Check the README")
        await user.press("shift+tab", "ctrl+g")
        await pick(user, "No, let it go")
        await saves(user)
    assert chart_of(day).next_action.projects == ("~/web",)
    carried_since(day, 9, 7)
    write(day.root / "chart.md", chart_of(day).text.replace("Write the retry tests", "Check the README"))
    write(day.root / "chart.md", chart_of(day).text.replace("08:00 set:\n", "08:00 set: <!-- itako:from ~/web -->\n"))
    edited(day.api / "src/client.ts", at(14))
    with time_machine.travel(at(16).timestamp()):
        async with open_app(day.root) as user:
            await user.sees("32 edits: api")
            await pick(user, "Stuck", "Nothing to add", HELP[2])
            await saves(user)
    assert (len(opinions(day.web)), opinions(day.api)) == (1, [])


PANE_ROWS = {
    HOTSPOT: ("tab", "tab"),
    "Look over src/retry.ts in api": ("tab", "tab", "down"),
    "Check the README": ("shift+tab",),
    RESULT: ("shift+tab", "down"),
}


async def panes_are_filled(user):
    await user.until(lambda: user.pane("hotspots") and len(user.pane("requests")) == 2)


@pytest.mark.parametrize("size", [(60, 20), (120, 36)])
@pytest.mark.parametrize(("words", "keys"), PANE_ROWS.items())
async def test_a_row_of_a_side_pane_becomes_a_memo_or_after_a_read_back_the_next_action(day, words, keys, size):
    async with open_app(day.root, size) as user:
        await panes_are_filled(user)
        await user.press(*keys, "ctrl+y")
        await user.sees("Memo saved.")
        assert [memo.body for memo in chart_of(day).memos] == [words]
        await user.press("ctrl+g")
        await pick(user, "Yes, keep it")
        await sees_choice(user, "Save")
        assert chart_of(day).next_action.body == "Write the retry tests"
        await saves(user)
    assert chart_of(day).next_action.body == words
    assert [memo.body for memo in chart_of(day).memos] == [words]


async def test_the_row_keys_say_how_to_reach_a_row_when_there_is_none(day):
    async with open_app(day.root) as user:
        await user.press("ctrl+g")
        await user.sees("Move to a row first")
    assert (day.root / "chart.md").read_text() == CHART


async def test_making_a_row_the_action_does_not_pass_over_suggestions_that_were_never_shown(day):
    async with open_app(day.root) as user:
        await user.sees(DIGEST[0])
        await panes_are_filled(user)
        for keys in (("shift+tab",), ("tab", "tab", "down")):
            await user.press(*keys, "ctrl+g")
            await pick(user, "No, let it go")
            await saves(user)
        await user.press("ctrl+t")
        await pick(user, "Done")
        await sees_choice(user, RESULT)
