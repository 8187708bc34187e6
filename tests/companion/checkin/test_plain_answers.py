"""Check-ins with the built-in voice, answered as people do."""

import pytest

from tests.support.charts import ENGLISH, JAPANESE, Sitting, at, bodies, chart_of, make_root, text_of
from tests.support.home import repository, write
from tests.support.plans import edited
from tests.support.sessions import Transcript
from tui.companion.checkin.commands import Memo, Reword, SaveNext, SetAction, Skip, Talk, Undo
from tui.companion.checkin.lists import put_entry
from tui.records.chart.talks import talk_turns

ACTION = "Write the login tests"


@pytest.fixture
def root():
    return make_root()


@pytest.fixture
def user(root):
    return Sitting(root)


def last(root):
    return next(chart_of(root).history())[1:3]


def talks(root):
    return [turn for talk in chart_of(root, "chart-archive.md").entries("talks") for turn in talk_turns(talk)]


@pytest.mark.parametrize(
    ("typed", "outcome", "account"),
    [
        ("done", "done", ""),
        ("Done!", "done", ""),
        ("終わった", "done", ""),
        ("終わりました。図も直しました", "done", "図も直しました"),
        ("1です。seed 3 だけ傾向が違います", "done", "seed 3 だけ傾向が違います"),
        ("２です", "partly", ""),
        ("2: the expiry is left", "partly", "the expiry is left"),
        ("3。モックが効かない", "stuck", "モックが効かない"),
        ("stuck: the mock clock", "stuck", "the mock clock"),
    ],
)
def test_a_choices_own_word_or_number_picks_it_and_the_rest_is_the_account(root, user, typed, outcome, account):
    user.answer(typed, "Ship it")
    while user.conversation:
        user.answer("1")
    assert (last(root), chart_of(root).next_action.body) == ((outcome, account), "Ship it")


def test_an_action_that_is_done_is_not_offered_to_carry_on(user):
    user.answer("done")
    assert "Carry on with it" not in user.labels


@pytest.mark.parametrize("yes", ["yes", "OK", "はい", "はい。", "ｙ"])
def test_yes_at_the_read_back_saves(root, user, yes):
    user.answer("1", "Ship it", yes)
    assert (user.conversation, chart_of(root).next_action.body) == (None, "Ship it")


@pytest.mark.parametrize(("word", "kept"), [("はい", [ACTION]), ("no", [])])
def test_yes_and_no_answer_the_question_about_parking(root, user, word, kept):
    user.answer("2", "Ship it", word, "1")
    assert bodies(chart_of(root), "candidates") == [*kept, "Mend the runbook"]


@pytest.mark.parametrize("word", ["yes", "いいえ"])
def test_yes_or_no_is_never_an_action(user, word):
    user.answer("1", word)
    assert user.step == "next"


def test_words_after_a_1_at_the_read_back_are_read_back_before_anything_is_saved(root, user):
    user.answer("1", "Ship it", "1です。あと、期限は金曜です")
    assert (user.step, text_of(root)) == ("sort", ENGLISH)


@pytest.mark.parametrize(("number", "outcome"), [("3", "stuck"), ("5", "other")])
@pytest.mark.parametrize("line", ["", "the staging database is down"])
def test_stuck_and_something_else_invite_one_line_and_enter_passes(root, user, number, outcome, line):
    user.answer(number, line, "1", "1")
    assert (user.conversation, last(root)) == (None, (outcome, line))


def test_an_account_and_another_action_ask_for_the_outcome_in_place_of_parking(root, user):
    user.answer("they all pass now", "Ship it")
    user.pick("Done", "Save")
    assert (last(root), bodies(chart_of(root), "candidates")) == (("done", "they all pass now"), ["Mend the runbook"])


def test_an_outcome_can_be_corrected_at_the_read_back(root, user):
    user.answer("1", "Ship it", "partly: only the happy path", "yes", "yes")
    assert (last(root), bodies(chart_of(root), "candidates")[0]) == (("partly", "only the happy path"), ACTION)


def test_an_action_that_turns_out_done_is_no_longer_carried_on(user):
    user.answer("2", "1", "done")
    assert user.step == "next"


def test_a_running_job_waits_is_listed_and_offered_and_is_never_called_stuck(root, user):
    user.answer("6", "Read the paper", "1")
    assert (last(root)[0], [entry.body for entry in user.view.waiting]) == ("running", [ACTION])
    for day in (11, 12, 13):
        user.wait(f"08-{day} 09:00")
        assert f"Waiting: {ACTION}" in user.conversation.notes
        user.answer("1")
        assert ACTION in user.labels and "Cut a smaller step" not in user.labels
        user.answer(f"Day {day}", "1")
    user.wait("08-14 09:00")
    user.answer("1")
    user.pick(ACTION, "Save")
    assert (user.view.waiting, user.view.action.body) == ((), ACTION)


def test_waiting_can_be_closed_and_the_close_undone(root, user):
    user.answer("running", "Read the paper", "1")
    user.wait("16:00")
    user.answer("2")
    user.pick("Stop waiting for something", ACTION, "Carry on with it", "Save")
    assert user.view.waiting == ()
    user.do(Undo())
    assert [entry.body for entry in user.answer("yes").view.waiting] == [ACTION]


def test_a_skip_clears_a_half_given_outcome_and_keeps_the_words(root, user):
    user.answer("3", "the mock clock does not move")
    user.do(Skip())
    user.wait("08-11 09:00")
    assert (user.step, user.conversation.earlier[0].said) == ("progress", "the mock clock does not move")
    user.wait("08-11 13:00")
    user.answer("1", "Ship it", "1")
    assert last(root) == ("done", "the mock clock does not move")
    assert user.wait("08-11 16:00").view.conversation.earlier == ()


def test_a_skip_that_is_undone_keeps_the_outcome(user):
    user.answer("2")
    user.do(Skip())
    user.wait("13:01")
    user.do(Undo())
    assert (user.step, user.draft.outcome) == ("next", "partly")


def test_a_line_typed_between_check_ins_survives_a_row_that_becomes_the_action(root):
    user = Sitting(root, "08:00")
    user.answer("the cache hides a third of them")
    user.do(SetAction("Look over client.ts"))
    user.answer("1")
    assert user.details["Your words"] == "1 line, kept in the archive"
    user.answer("1")
    assert talks(root) == ["the cache hides a third of them"]


@pytest.mark.parametrize("report", [["done: all green"], ["all green", "3", "1"]])
def test_a_report_between_check_ins_records_an_outcome_like_any_other(root, report):
    user = Sitting(root, "08:00")
    user.answer(*report, "Ship it", "1")
    assert (last(root), chart_of(root).next_action.body) == (("done", "all green"), "Ship it")


def test_a_finding_gets_its_own_section_and_leaves_the_action_alone(root):
    user = Sitting(root, "08:00")
    user.answer("Tokens expire after 15 minutes")
    user.pick("Record it as a finding or decision", "Save")
    assert list(chart_of(root).entries("findings")) == [
        ("2026-08-10(Mon) 08:00 noted:", "Tokens expire after 15 minutes", ())
    ]
    assert chart_of(root).next_action.head == "2026-08-10(Mon) 09:00 set:"


def test_a_part_is_edited_with_its_text_ready_and_a_dropped_line_is_nowhere(root, user):
    user.answer("1: my password is swordfish", "Mend #880", "Mend #88", "1", "no")
    user.pick("Account", "Drop it", "Edit or drop a part", "Next")
    assert user.pick("Edit it").returned == "Mend #88"
    user.answer("Mend #881")
    while "Your words" in user.details:
        user.pick("Edit or drop a part", "Your words", "Drop it")
    user.answer("1")
    assert chart_of(root).next_action.body == "Mend #881"
    assert "swordfish" not in text_of(root) + text_of(root, "chart-archive.md") and not talks(root)


@pytest.mark.parametrize(
    ("fate", "memos", "candidate"),
    [
        ("Keep it for next time", ["Meeting at three"], "Mend the runbook"),
        ("Make it a candidate", [], "Meeting at three"),
    ],
)
def test_a_memo_is_kept_or_made_a_candidate_at_the_read_back(root, user, fate, memos, candidate):
    user.answer("1", "Ship it")
    user.pick("Keep a memo, or make it a candidate", fate, "Save")
    assert (bodies(chart_of(root), "memos"), bodies(chart_of(root), "candidates")[0]) == (memos, candidate)


@pytest.mark.parametrize("memo", ["Thursday: release 2.1", "木曜: 2.1 をリリース"])
def test_a_memo_for_a_later_day_stays_until_that_days_first_check_in(root, user, memo):
    user.do(Memo(memo))
    raised = []
    for moment in ("08-11 09:00", "08-12 20:00", "08-13 09:00", "08-13 13:00"):
        raised.append(memo in [each.body for each in user.wait(moment).view.conversation.memos])
        user.answer("2", "1", "1")
    assert (raised, chart_of(root).memos) == ([False, False, True, False], ())


def test_a_memo_older_than_the_action_is_unread_on_a_second_machine(root, home, monkeypatch):
    user = Sitting(root, "11:30")
    user.do(Skip())
    user.do(SaveNext("Ship it"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "laptop"))
    assert [memo.body for memo in Sitting(root).conversation.memos] == ["Meeting at three"]


def test_a_memo_is_edited_in_place_or_deleted(root):
    put_entry(root, "memos", chart_of(root).memos[0], "Meeting at four")
    assert text_of(root) == ENGLISH.replace("three", "four")
    put_entry(root, "memos", chart_of(root).memos[0], "")
    assert chart_of(root).memos == ()


def test_the_action_is_reworded_in_place_also_under_a_check_in(root, user):
    user.answer("2", "1")
    user.do(Reword("Write the logout tests"))
    assert text_of(root) == ENGLISH.replace("login tests", "logout tests")
    user.answer("1")
    assert "login tests" not in text_of(root)


def test_a_strong_match_is_one_quiet_line():
    root = make_root(JAPANESE)
    write(
        root / "chart-archive.md",
        "### これまでのアクション\n- 2026-03-01 9時時点:\n  Weather で実験する\n  → 完了: これだけ傾向が逆\n",
    )
    user = Sitting(root)
    assert user.answer("2です。半分まで").view.conversation.recalled == ()
    recalled = user.answer("Weather の傾向を調べ直す").view.conversation.recalled
    assert recalled == ("以前の記録 (2026-03-01): Weather で実験する → 完了: これだけ傾向が逆",)


class TestTheDigest:
    def told(self, user):
        user.catch_up()
        return " ".join(user.conversation.notes)

    def test_covers_edits_from_before_a_change_of_action(self, root, home):
        user = Sitting(root, "09:30")
        edited(repository(home / "api") / "a.py", at("10:00"), times=2)
        user.now = at("11:30")
        user.do(SaveNext("Ship it"))
        assert "a.py 2x" in self.told(Sitting(root))

    def test_reaches_a_late_answer_and_tells_nothing_twice(self, root, home, user):
        api = repository(home / "api")
        self.told(user)
        edited(api / "late.py", at("14:00"), times=3)
        user.now = at("14:40")
        assert user.answer("2").work_is_due
        assert "late.py 3x" in self.told(user)
        edited(api / "later.py", at("14:41"), times=2)
        user.now = at("14:45")
        assert "later.py" not in self.told(user)
        user.answer("1", "1")
        user.wait("16:00")
        assert "2 edits: api (later.py 2x)" in self.told(user)

    def test_is_told_again_after_a_check_in_that_was_not_saved(self, root, home, user):
        edited(repository(home / "api") / "a.py", at("10:00"), times=2)
        self.told(user)
        user.do(Skip())
        user.do(Talk())
        assert "a.py 2x" in self.told(user)


def test_a_finished_session_is_offered_as_the_account_so_that_reporting_needs_no_typing(root, home):
    session = Transcript(repository(home / "api"), at=at("10:00"))
    session.prompt("Clamp the jitter").reply("2 tests still fail.")
    user = Sitting(root)
    user.catch_up()
    user.pick("Clamp the jitter: 2 tests still fail.", "Partly done", "Carry on with it", "Save")
    assert next(chart_of(root).history())[1:3] == ("partly", "Clamp the jitter: 2 tests still fail.")
    assert next(chart_of(root).history()).projects == ("~/api",)
