import msgspec
import pytest

from tests.support.charts import ENGLISH, JAPANESE, Sitting, at, bodies, chart_of, make_root, text_of
from tests.support.home import repository, write
from tests.support.plans import edited
from tui.base.problem import Problem
from tui.companion.checkin.commands import Answer, Back, Memo, SetAction, Undo
from tui.companion.checkin.memos import add_memo
from tui.companion.checkin.open_check_ins import check_ins_path


@pytest.fixture
def root():
    return make_root()


@pytest.fixture
def user(root):
    return Sitting(root)


def last(root):
    return next(chart_of(root).history())[:3]


def test_three_answers_leave_exactly_the_expected_files(root, user):
    user.answer("1", "Ship it")
    assert text_of(root) == ENGLISH
    user.now = at("13:20")
    assert user.answer("1").view.conversation is None
    assert text_of(root) == (
        ENGLISH.replace("- 2026-08-10(Mon) 11:00 noted:\n  Meeting at three\n", "")
        .replace("09:00 set:\n  Write the login tests", "13:00 set:\n  Ship it")
        .replace(
            "History\n",
            "History\n- 2026-08-10(Mon) 09:00 set → 2026-08-10(Mon) 13:00 reviewed:\n"
            "  Write the login tests\n  → done\n",
        )
    )
    assert list(chart_of(root, "chart-archive.md").memos) == [("2026-08-10(Mon) 11:00 noted:", "Meeting at three", ())]


@pytest.mark.parametrize(
    "typed", ["15時まで", "3 tests fail", "1.", "1.5倍になった", "2、3件残った", "1:30 call", "done with half"]
)
def test_typed_text_is_the_account_and_no_outcome_is_guessed(root, user, typed):
    user.answer(typed)
    user.pick("Carry on with it")
    user.answer("１")
    assert text_of(root).count(f"Write the login tests\n  → {typed}\n") == 1
    assert chart_of(root).next_action.body == "Write the login tests"


def test_a_number_with_no_choice_says_so(user):
    with pytest.raises(Problem, match="1 to 6"):
        user.answer("7")
    assert not user.wait().view.conversation.earlier
    user.answer("1", "Ship it", "3")
    with pytest.raises(Problem, match="nothing to pick"):
        user.answer("1")


def test_a_long_history_moves_in_a_step_of_its_own_after_the_save():
    root = make_root(ENGLISH.replace("covered\n", "covered\n" + "- 2025-01-01 09:00 reviewed:\n  Old\n" * 3000))
    user = Sitting(root)
    assert user.answer("1", "Ship it", "1").work_is_due
    user.catch_up()
    assert [len(bodies(chart_of(root, name), "history")) for name in ("chart.md", "chart-archive.md")] == [2, 3000]


@pytest.mark.parametrize(("answer", "kept"), [("1", ["Write the login tests"]), ("2", [])])
def test_replacing_an_unfinished_action_asks_whether_to_park_it(root, user, answer, kept):
    user.answer("3", "", "Ask about expiry")
    assert user.step == "park"
    user.answer(answer, "1")
    assert bodies(chart_of(root), "candidates") == [*kept, "Mend the runbook"]
    assert last(root) == ("Write the login tests", "stuck", "")


def test_candidates_are_listed_only_on_request_and_the_picked_one_leaves(root, user):
    user.answer("1")
    assert "runbook" not in str(user.conversation)
    user.pick("Show my candidates")
    user.answer("1", "1")
    assert (chart_of(root).next_action.body, bodies(chart_of(root), "candidates")) == ("Mend the runbook", [])


def test_thanks_draw_on_recent_history(user):
    assert "Read the spec" in user.answer("1").view.conversation.question


def test_nothing_for_now_empties_the_action(root, user):
    user.answer("1")
    user.pick("Nothing for now")
    user.answer("1")
    assert chart_of(root).next_action is None
    user.wait("16:00")
    assert user.step == "next"


@pytest.mark.parametrize(
    ("pick", "action", "account"), [("1", "sure thing", ""), ("2", "Ship it", "sure thing"), ("3", "Ship it", "")]
)
def test_text_at_the_read_back_never_saves(root, user, pick, action, account):
    user.answer("1", "Ship it", "sure thing")
    user.answer(pick)
    assert text_of(root) == ENGLISH
    user.answer("1")
    assert (chart_of(root).next_action.body, last(root)[2]) == (action, account)


def test_stepping_back_returns_the_typed_text(user):
    first = user.question
    user.answer("1", "Ship it")
    assert user.do(Back()).returned == "Ship it"
    assert user.step == "next"
    user.do(Back())
    assert user.question == first


def test_answers_survive_a_restart(root, user):
    user.answer("half of them pass", "Mend the rest")
    again = Sitting(root, "14:10")
    assert not again.result.arrived
    again.answer("2", "1")
    assert last(root) == ("Write the login tests", "partly", "half of them pass")
    assert chart_of(root).next_action.stamp.at.hour == 13


@pytest.mark.parametrize("restart", ["13:05", "08-11 10:00"])
def test_a_crash_between_the_chart_and_the_state_saves_once(root, user, restart):
    user.answer("1", "Ship it")
    state = {path: path.read_bytes() for path in check_ins_path(root).parent.glob("*.json")}
    user.answer("1")
    saved = text_of(root), text_of(root, "chart-archive.md")
    for path, data in state.items():
        path.write_bytes(data)
    assert Sitting(root, restart).answer("1").view.conversation is None
    assert (text_of(root), text_of(root, "chart-archive.md")) == saved


def test_memo_written_mid_check_in_stays_unread(root, user):
    user.answer("1")
    add_memo(root, "Meeting at three", at("11:00"))
    add_memo(root, "synced late", at("08-01 09:00"))
    view = user.answer("Ship it", "1").view
    assert [memo.body for memo in view.memos] == ["synced late", "Meeting at three"]


def test_memos_older_than_the_action_of_a_chart_we_take_over_are_raised_once():
    root = make_root(JAPANESE.replace("メモ\n", "メモ\n- 2026-08-10 9時記入: 同時\n- 2026-08-10 8時記入: 古い\n"))
    user = Sitting(root)
    assert [memo.body for memo in user.conversation.memos] == ["同時", "古い", "15時から会議"]
    user.answer("1", "次", "1")
    assert bodies(chart_of(root, "chart-archive.md"), "memos") == ["同時", "古い", "15時から会議"]


def test_an_edit_elsewhere_in_the_chart_survives_the_save(root, user):
    user.answer("1", "Ship it")
    write(root / "chart.md", ENGLISH.replace("October", "November"))
    user.answer("1")
    assert "November" in text_of(root)
    assert chart_of(root).next_action.body == "Ship it"


@pytest.mark.parametrize(("keep_theirs", "action", "parked"), [(False, "Ours", "Theirs"), (True, "Theirs", "Ours")])
def test_an_action_changed_on_disk_is_read_back_and_neither_is_lost(root, user, keep_theirs, action, parked):
    user.answer("1", "Ours")
    theirs = write(root / "chart.md", ENGLISH.replace("Write the login tests", "Theirs")).read_text()
    user.answer("1")
    assert text_of(root) == theirs
    assert ("Changed meanwhile", "Theirs") in user.conversation.details
    if keep_theirs:
        user.pick("Keep the changed action")
    user.answer("1")
    assert (chart_of(root).next_action.body, bodies(chart_of(root), "candidates")[0]) == (action, parked)


def test_undo_is_the_inverse_change_so_later_edits_survive(root, user):
    user.answer("2", "Ship it", "1", "1")
    write(root / "chart.md", text_of(root).replace("October", "November"))
    user.do(Undo())
    assert "Ship it" in text_of(root)
    user.answer("1")
    assert text_of(root) == ENGLISH.replace("October", "November")
    assert chart_of(root, "chart-archive.md").memos == ()
    assert user.do(Undo()).notice == "Nothing to undo."


def test_undo_refuses_once_the_action_has_changed(root, user):
    user.answer("1", "Ship it", "1")
    edited = write(root / "chart.md", text_of(root).replace("Ship it", "Ship it today")).read_text()
    user.do(Undo())
    with pytest.raises(Problem, match="backups"):
        user.answer("1")
    assert text_of(root) == edited


def test_history_older_than_thirty_days_moves_at_a_save():
    old = "- 2026-07-12 09:00 reviewed:\n  Kept\n- no date\n- 2026-07-10 09:00 reviewed:\n  Old\n  → stuck: why\n"
    root = make_root(ENGLISH.replace("covered\n", "covered\n" + old))
    Sitting(root).answer("1", "Ship it", "1")
    assert bodies(chart_of(root), "history")[2:] == ["Kept", "no date"]
    assert bodies(chart_of(root, "chart-archive.md"), "history") == ["Old\n→ stuck: why"]


def test_an_archive_that_cannot_be_read_stops_the_save_and_keeps_the_answers(root, user):
    archive = write(root / "chart-archive.md", b"\xff\x00\x01")
    user.answer("1", "Ship it")
    with pytest.raises(Problem, match=r"chart-archive\.md"):
        user.answer("1")
    assert text_of(root) == ENGLISH
    archive.unlink()
    user.answer("1")
    assert chart_of(root).next_action.body == "Ship it"


@pytest.mark.parametrize("pick", ["memo", "action"])
def test_text_between_check_ins_becomes_a_memo_or_the_action(root, pick):
    user = Sitting(root, "08:00")
    user.answer("Try a smaller cache", *(["1"] if pick == "memo" else ["2", "1", "1"]))
    chart = chart_of(root)
    assert (chart.memos[0] if pick == "memo" else chart.next_action).body == "Try a smaller cache"
    assert chart.memos[-1].body == "Meeting at three"
    assert user.conversation is None


def test_with_no_action_the_app_opens_a_check_in_at_once():
    assert Sitting(make_root(""), "07:00").step == "next"


def test_an_answer_never_lands_on_another_question(root, user):
    other = Sitting(root)
    user.answer("1", "Ship it")
    other.wait()
    user.answer("1")
    with pytest.raises(Problem, match="question has changed"):
        other.answer("1")
    assert text_of(root).count("Write the login tests") == 1


def test_a_candidate_made_the_action_from_a_row_leaves_the_list(root):
    user = Sitting(root, "08:00")
    user.do(SetAction("Mend the runbook"))
    user.answer("1", "1")
    assert bodies(chart_of(root), "candidates") == ["Write the login tests"]


def test_a_suggestion_that_comes_as_enter_is_pressed_does_not_refuse_the_answer(root, user, home):
    edited(repository(home / "api") / "a.py", at("10:00"), times=9)
    shown = user.answer("1").view.conversation
    user.catch_up()
    assert user.labels == [*(option.label for option in shown.options), "Look over a.py in api"]
    with pytest.raises(Problem, match="1 to 2"):
        user.do(Answer("3", shown.id))
    user.do(Answer("Ship it", shown.id))
    assert user.details["Next"] == "Ship it"


def test_a_look_and_a_command_after_a_slot_leave_the_announcement_to_the_tick(root, home):
    app, popup = Sitting(root, "12:00"), Sitting(root, "12:00")
    files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    assert msgspec.json.encode(popup.service.look(at("13:01")))
    assert files == {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    assert not popup.service.apply(Memo("From the popup"), at("13:01")).arrived
    assert app.wait("13:01").arrived
