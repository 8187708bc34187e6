import os
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.charts import ENGLISH, Sitting, at, chart_of, make_root
from tests.support.home import configure, write
from tui.companion.checkin.timekeeping import go_away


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
    assert user.view.arrived
    assert [mark for _, mark in user.view.slots] == ["missed", "missed", "asked", None]
    again = Sitting(root, "17:40").view
    assert (again.arrived, again.check_in.at) == (False, at("17:30"))
    assert user.wait("08-13 14:00").arrived
    assert arrivals(user, 1) == []


def test_an_untouched_check_in_is_replaced_by_the_next_and_lapses_at_midnight(root):
    user = Sitting(root)
    assert user.wait("16:00").check_in.at == at("16:00")
    assert user.wait("08-11 00:01").check_in is None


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
    assert user.do(user.desk.skip).check_in is None
    assert user.do(user.desk.skip).notice == "Already skipped the 13:00 check-in. Next check-in: 16:00."
    assert user.do(user.desk.undo).check_in


def test_skipping_ahead_takes_one_slot_and_can_be_undone(root):
    user = Sitting(root)
    user.answer("1", "Ship it", "1")
    for _ in range(2):
        assert user.do(user.desk.skip).next_slot == at("20:00")
    assert user.do(user.desk.undo).next_slot == at("16:00")
    user.do(user.desk.skip)
    assert arrivals(user, 8) == ["10 20:00"]


def test_answers_outlive_a_skip(root):
    user = Sitting(root)
    user.answer("only the expiry is left")
    user.do(user.desk.skip)
    assert user.wait("16:00").check_in.answers.account == "only the expiry is left"


def test_later_comes_back_in_thirty_minutes_even_after_a_restart(root):
    user = Sitting(root)
    assert user.do(user.desk.later).check_in is None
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
    [("Asia/Bangkok", ["10 16:00", "10 20:00"]), ("Pacific/Auckland", ["10 16:10", "10 20:00"])],
)
def test_a_change_of_zone_neither_loses_nor_repeats_a_slot(root, zone, expected):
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
    assert Sitting(make_root(ENGLISH.replace("2026-08-10(Mon) 09:00 set:", "2027-08-10 09:00 set:"))).view.arrived


@pytest.mark.parametrize(
    "name", ["chart (conflicted copy 2026-08-10).md", "chart.sync-conflict-20260810-1.md", "chart 2.md"]
)
def test_a_conflict_copy_is_pointed_out(root, name):
    write(root / name, ENGLISH)
    assert [name in problem for problem in Sitting(root).view.problems] == [True]


def test_an_unknown_country_is_named_and_slots_go_on(root):
    configure('[schedule]\nholidays = "Atlantis"')
    view = Sitting(root).view
    assert view.arrived
    assert "ATLANTIS" in view.problems[0]


def test_going_away_withdraws_the_waiting_check_in(root):
    user = Sitting(root)
    go_away(root, ["tomorrow"], user.now)
    view = user.wait()
    assert (view.check_in, view.next_slot) == (None, datetime(2026, 8, 12, 9).astimezone())
