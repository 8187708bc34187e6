import os
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.charts import ENGLISH, JAPANESE, Sitting, at, chart_of, make_root, text_of
from tests.support.home import configure, write
from tui.companion.away import go_away
from tui.companion.checkin.commands import Later, Skip, Talk, Undo


@pytest.fixture
def root():
    return make_root()


def move_to(zone):
    os.environ["TZ"] = zone
    time.tzset()


def arrivals(user, hours, minutes=10):
    """When check-ins come, while the clock runs on."""
    start = user.now.astimezone(UTC)
    moments = (start + timedelta(minutes=step) for step in range(minutes, hours * 60 + 1, minutes))
    return [f"{user.now:%d %H:%M}" for moment in moments if user.wait(moment.astimezone()).arrived]


def test_each_slot_comes_once(root):
    assert arrivals(Sitting(root, "08-11 00:00"), 24) == ["11 09:00", "11 13:00", "11 16:00", "11 20:00"]


def test_weekdays_holidays_and_absences_have_no_slots(root):
    configure('[schedule]\ntimes = ["9"]\ndays = ["Mon", "tue", "wed", "木", "friday"]\nholidays = "jp"')
    go_away(root, ["2026-08-13", "2026-08-13"], at("12:00"))
    # The 11th is Mountain Day.
    assert arrivals(Sitting(root), 24 * 7, 60) == ["12 09:00", "14 09:00", "17 09:00"]


def test_a_late_start_or_a_sleep_gives_one_catch_up_and_a_restart_none(root):
    user = Sitting(root, "17:30")
    assert user.result.arrived
    assert [slot.mark for slot in user.view.slots] == ["missed", "missed", "asked", None]
    again = Sitting(root, "17:40").result
    assert (again.arrived, again.view.conversation.at) == (False, at("17:30"))
    assert user.wait("08-13 14:00").arrived
    assert arrivals(user, 1) == []


def test_an_untouched_check_in_is_replaced_by_the_next_and_lapses_at_midnight(root):
    user = Sitting(root)
    assert user.wait("16:00").view.conversation.at == at("16:00")
    assert user.wait("08-11 00:01").view.conversation is None


@pytest.mark.parametrize("later", ["16:00", "08-11 00:01"])
def test_one_under_way_gets_the_new_time_and_keeps_its_answers(root, later):
    user = Sitting(root)
    user.answer("1", "Ship it")
    assert user.wait(later).arrived == (later == "16:00")
    user.answer("1")
    assert chart_of(root).next_action.stamp.at == at(later).replace(tzinfo=None)


@pytest.mark.parametrize(("saved", "comes"), [("15:29", ["10 16:00"]), ("15:31", [])])
def test_a_save_in_the_half_hour_before_a_slot_answers_it(root, saved, comes):
    user = Sitting(root, saved)
    user.answer("1", "Ship it", "1")
    assert arrivals(user, 2, 1) == comes


def test_skipping_takes_the_waiting_check_in_and_never_a_second(root):
    user = Sitting(root)
    assert user.do(Skip()).view.conversation is None
    assert user.do(Skip()).notice == "Already skipped the 13:00 check-in. Next check-in: 16:00."
    assert user.do(Undo()).view.conversation


def test_skipping_ahead_takes_one_slot_and_can_be_undone(root):
    user = Sitting(root)
    user.answer("1", "Ship it", "1")
    for _ in range(2):
        assert user.do(Skip()).view.next_slot == at("20:00")
    assert user.do(Undo()).view.next_slot == at("16:00")
    user.do(Skip())
    assert arrivals(user, 8) == ["10 20:00"]


def test_answers_outlive_a_skip(root):
    user = Sitting(root)
    user.answer("only the expiry is left")
    user.do(Skip())
    user.wait("16:00")
    user.answer("2", "1", "1")
    assert next(chart_of(root).history())[1:3] == ("partly", "only the expiry is left")


def test_later_comes_back_in_thirty_minutes_even_after_a_restart(root):
    user = Sitting(root)
    assert user.do(Later()).view.conversation is None
    assert arrivals(Sitting(root, "13:10"), 2) == ["10 13:30"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2026-03-08 00:00", ["08 01:30", "08 03:30", "08 09:00"]),
        ("2026-11-01 00:00", ["01 01:30", "01 02:30", "01 09:00"]),
    ],
)
def test_daylight_saving_neither_loses_nor_repeats_a_slot(start, expected):
    move_to("America/New_York")
    configure('[schedule]\ntimes = ["01:30", "02:30", "09:00"]')
    assert arrivals(Sitting(make_root("### Next action\n- Go\n"), start), 20) == expected


@pytest.mark.parametrize(
    ("zone", "expected"),
    [("Asia/Bangkok", ["10 13:00", "10 16:00", "10 20:00"]), ("Pacific/Auckland", ["10 16:10", "10 20:00"])],
)
def test_after_a_change_of_zone_each_slot_that_lies_ahead_comes(root, zone, expected):
    user = Sitting(root)
    move_to(zone)
    assert arrivals(user, 10) == expected


def test_a_second_app_does_not_announce_the_same_slot(root):
    first, second = Sitting(root, "12:00"), Sitting(root, "12:00")
    assert [user.wait("13:00").arrived for user in (first, second)] == [True, False]
    assert second.question == first.question


@pytest.mark.parametrize("already_waiting", [False, True])
def test_two_machines_do_not_ask_the_same_slot(root, home, monkeypatch, already_waiting):
    def machine(name, now):
        monkeypatch.setenv("XDG_STATE_HOME", str(home / name))
        return Sitting(root, now)

    assert bool(machine("laptop", "13:00" if already_waiting else "12:00").question) == already_waiting
    machine("desktop", "13:05").answer("1", "Ship it", "1")
    laptop = machine("laptop", "14:00")
    assert laptop.question is None
    assert arrivals(laptop, 3) == ["10 16:00"]


def test_a_stamp_from_the_future_silences_nothing():
    assert Sitting(make_root(ENGLISH.replace("2026-08-10(Mon) 09:00 set:", "2027-08-10 09:00 set:"))).result.arrived


@pytest.mark.parametrize(
    "name", ["chart (conflicted copy 2026-08-10).md", "chart.sync-conflict-20260810-1.md", "chart 2.md"]
)
def test_a_conflict_copy_is_pointed_out(root, name):
    write(root / name, ENGLISH)
    assert [name in problem for problem in Sitting(root).view.problems] == [True]


def test_an_unknown_country_is_named_and_slots_go_on(root):
    configure('[schedule]\nholidays = "Atlantis"')
    result = Sitting(root).result
    assert result.arrived
    assert "atlantis" in result.view.problems[0].lower()


def test_going_away_withdraws_the_waiting_check_in(root):
    user = Sitting(root)
    go_away(root, ["tomorrow"], user.now)
    view = user.wait().view
    assert (view.conversation, view.next_slot) == (None, datetime(2026, 8, 12, 9).astimezone())


@pytest.mark.parametrize("chart", [ENGLISH, JAPANESE], ids=["en", "ja"])
@pytest.mark.parametrize(
    ("opened", "saved", "answers", "slot"),
    [
        ("12:45", "12:45", ["1", "Ship it", "1"], "13:00"),
        ("13:00", "13:10", ["1", "2", "1"], "13:00"),
        ("13:00", "15:45", ["1", "Ship it", "1"], "16:00"),
    ],
    ids=["early", "nothing next", "late, and early for the next"],
)
def test_a_save_on_one_machine_answers_the_slot_on_the_other(home, monkeypatch, chart, opened, saved, answers, slot):
    desktop = Sitting(make_root(chart), opened)
    desktop.do(Talk())
    desktop.now = at(saved)
    desktop.answer(*answers)
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "laptop"))
    laptop = Sitting(make_root(text_of(desktop.root), "copy"), f"{slot[:3]}20")
    assert not laptop.result.arrived
    assert arrivals(laptop, 4)[0] == {"13:00": "10 16:00", "16:00": "10 20:00"}[slot]


def test_a_check_in_that_changes_nothing_answers_the_slot_on_the_other_machine_too(home, monkeypatch):
    root = make_root("# chart\n\n### Next action\n")
    Sitting(root).answer("1", "1")
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "laptop"))
    laptop = Sitting(root, "13:20")
    assert not laptop.result.arrived
    laptop.wait("16:00")
    laptop.answer("Ship it", "1")
    assert "<!--" not in text_of(root)


def test_after_a_fast_clock_is_corrected_the_slots_come_and_nothing_is_stamped_in_the_future(root):
    user = Sitting(root, "16:00")
    user.answer("1", "Ship it", "1")
    user.wait("20:00")
    user.answer("2")
    user.wait("11:00")
    user.answer("1", "1")
    assert chart_of(root).next_action.head == "2026-08-10(Mon) 11:00 set:"
    assert arrivals(user, 10) == ["10 13:00", "10 16:00", "10 20:00"]


def test_after_a_flight_west_the_day_has_its_slots_again(root):
    user = Sitting(root, "20:00")
    user.answer("1", "Ship it", "1")
    move_to("America/Los_Angeles")
    assert arrivals(user, 17) == ["10 09:00", "10 13:00", "10 16:00", "10 20:00"]


@pytest.mark.parametrize("command", [Skip(), Later()])
def test_a_skip_or_a_reminder_from_the_future_is_void(root, command):
    user = Sitting(root, "16:00")
    user.do(command)
    assert user.wait("07:00").view.next_slot == at("09:00")
    assert arrivals(user, 10) == ["10 09:00", "10 13:00", "10 16:00"]
