"""`next`, `done`, `checkin`, `memo --on` and `later`, through the real command."""

from datetime import timedelta

import pytest

from tests.support.charts import ENGLISH, JAPANESE, bodies, chart_of, make_root, text_of
from tests.support.home import ITAKO, configure, itako
from tui.base import clock


@pytest.fixture
def root():
    configure('root = "~/notes"\n[schedule]\ntimes = []')
    return make_root()


def test_next_prints_sets_and_parks_the_unfinished_action(root):
    assert itako("next").stdout == "Write the login tests\n"
    itako("next", "Ship", "it", "--today")
    chart = chart_of(root)
    assert (chart.next_action.body, bodies(chart, "candidates")[0]) == ("Ship it --today", "Write the login tests")
    assert next(chart.history())[:2] == ("Write the login tests", None)
    assert len(chart.memos) == 1


def test_next_fix_changes_the_words_and_nothing_else(root):
    itako("next", "--fix", "Write the logout tests")
    assert text_of(root) == ENGLISH.replace("login tests", "logout tests")


def test_done_closes_the_action_with_its_account(root):
    itako("done", "all", "green")
    assert next(chart_of(root).history())[:3] == ("Write the login tests", "done", "all green")
    assert itako("next").stdout == ""
    assert "no next action" in itako("done", status=1).stderr


@pytest.mark.parametrize("command", ["memo", "next", "done"])
def test_an_unknown_option_in_first_place_is_a_usage_error(root, command):
    itako(command, "--list", status=2)
    assert text_of(root) == ENGLISH


@pytest.mark.parametrize("words", [["--", "--list"], ["-5 degrees"], ["- a bullet"], ["try", "--on", "fri"]])
def test_text_that_only_looks_like_an_option_is_a_memo(root, words):
    itako("memo", *words)
    assert chart_of(root).memos[0].body == " ".join(words).removeprefix("-- ")


def test_a_memo_for_a_later_day_is_not_raised_today(root):
    day = clock.now().date() + timedelta(days=3)
    itako("memo", "--on", day, "release", "2.1")
    assert chart_of(root).memos[0].body == f"{day}({day:%a}): release 2.1"
    assert "release" not in itako("checkin", input="1\nShip it\n1\n").stdout
    assert len(chart_of(root).memos) == 1
    assert "is over" in itako("memo", "--on", "2020-01-01", "x", status=1).stderr


def test_later_takes_a_length(root):
    before = clock.now()
    said = itako("later", "2h").stdout
    assert any(f"{moment + timedelta(hours=2):%H:%M}" in said for moment in (before, clock.now()))
    itako("later", "soon", status=1)


def test_checkin_is_the_whole_check_in_as_plain_lines(root):
    make_root(JAPANESE)
    done = itako("checkin", input="\ufeff9\r\n3\r\n\r\n/back\r\nモックが効かない\r\n1\r\nはい\r\n")
    assert "メモ: 15時から会議" in done.stdout and "1 終わった" in done.stdout and "\x1b" not in done.stdout
    assert "1〜6" in done.stderr
    assert next(chart_of(root).history())[1:3] == ("stuck", "モックが効かない")


def test_checkin_keeps_the_answers_at_the_end_of_input_and_resumes(root):
    itako("checkin", input="done: all green\n")
    assert text_of(root) == ENGLISH
    assert "> done: all green" in itako("checkin", input="Ship it\n1\n").stdout
    assert next(chart_of(root).history())[1:3] == ("done", "all green")


def test_checkin_that_is_left_unanswered_leaves_nothing_waiting(root):
    itako("checkin")
    assert "waiting" not in itako("status").stdout


def test_checkin_in_a_terminal_has_the_text_ready_for_editing(root, tmux):
    tmux.start("sh", "-c", f"{ITAKO} checkin; echo over; sleep 600")
    for seen, typed in [
        ("1 Done", "1"),
        ("Nothing for now", "Mend #880"),
        ("1 Save", "no"),
        ("2 Next", "2"),
        ("3 Edit it", "3"),
    ]:
        tmux.shows(seen)
        tmux.answer(typed)
    tmux.shows("as it should be.\n> Mend #880")
    tmux.press("BSpace", "1", "Enter")
    tmux.shows("Next: Mend #881")
    tmux.answer("1")
    tmux.shows("over\n")
    assert chart_of(root).next_action.body == "Mend #881"
