import json
import os

import pytest

from tests.support.plans import at, checklist, commit, save
from tui.base.settings import Settings
from tui.records.plan import finished_between, ticks
from tui.records.scope import Scope


@pytest.fixture
def plan(home):
    path = save(home / "api/PLAN.md", checklist("x   "), at(8))
    commit(path.parent, at(8))
    return path


def finished(plan, start, end):
    return [(item.text, item.at) for item in finished_between(plan.parent, start, end, Scope(Settings()))]


def test_each_committed_tick_has_the_time_of_its_commit(plan):
    for hour, marks in ((10, "xx  "), (12, "xxx "), (15, "xxxx")):
        save(plan, checklist(marks), at(hour))
        commit(plan.parent, at(hour))
    assert finished(plan, at(9), at(15)) == [("cache replies", at(10)), ("write docs", at(12))]
    assert finished(plan, at(12), at(16)) == [("write docs", at(12)), ("ship it", at(15))]
    assert finished(plan, at(16), at(20)) == []


def test_uncommitted_tick_keeps_its_time_through_later_edits_and_its_commit(plan):
    save(plan, checklist("xx  "), at(10))
    assert finished(plan, at(9), at(11)) == [("cache replies", at(10))]
    save(plan, checklist("xxx "), at(14))
    commit(plan.parent, at(15))
    assert finished(plan, at(13), at(16)) == [("write docs", at(14))]
    assert finished(plan, at(9), at(11)) == [("cache replies", at(10))]


def test_ticks_of_the_first_known_version_have_no_date(plan):
    assert finished(plan, at(0), at(23)) == []


def test_rewording_or_moving_a_ticked_item_does_not_finish_it_again(plan):
    save(plan, checklist("x   ").replace("- [x] parse the header", "- [ ] new\n- [x] parse the headers well"), at(10))
    assert finished(plan, at(9), at(11)) == []


def test_tick_that_was_taken_back_does_not_count(plan):
    save(plan, checklist("xx  "), at(10))
    commit(plan.parent, at(10))
    save(plan, checklist("x   "), at(11))
    assert finished(plan, at(9), at(12)) == []


def test_item_tidied_out_of_the_plan_was_still_finished(plan):
    save(plan, checklist("xx  "), at(10))
    commit(plan.parent, at(10))
    save(plan, checklist("xx  ").replace("- [x] cache replies\n", ""), at(11))
    assert finished(plan, at(9), at(12)) == [("cache replies", at(10))]


def test_outside_git_a_tick_counts_once_the_plan_has_been_seen_without_it(home):
    plan = save(home / "notes/plan.md", checklist("x "), at(10))
    assert finished(plan, at(9), at(23)) == []
    save(plan, checklist("xx"), at(11))
    assert finished(plan, at(9), at(23)) == [("cache replies", at(11))]


def test_utf16_feature_list_is_read_from_history_too(home):
    def features(*passes):
        return json.dumps([{"description": f"機能{n}", "passes": p} for n, p in enumerate(passes)]).encode("utf-16")

    plan = save(home / "api/feature_list.json", features(True, False), at(8))
    commit(plan.parent, at(8))
    save(plan, features(True, True), at(10))
    assert finished(plan, at(9), at(11)) == [("機能1", at(10))]


def test_long_history_gives_the_same_items_from_fewer_versions(plan, monkeypatch):
    monkeypatch.setattr(ticks, "_MOST_TEXT", 1)
    for hour, marks in ((10, "xx  "), (12, "xxx "), (15, "xxxx")):
        save(plan, checklist(marks), at(hour))
        commit(plan.parent, at(hour))
    assert [text for text, _ in finished(plan, at(9), at(16))] == ["cache replies", "write docs", "ship it"]


def test_plans_that_were_only_checked_out_are_not_parsed(plan, monkeypatch):
    save(plan, plan.read_text(), at(10))
    monkeypatch.setattr(ticks, "read_plan", lambda *_, **__: pytest.fail("it was parsed"))
    assert finished(plan, at(9), at(11)) == []


def test_tick_in_a_plan_that_was_never_looked_for_is_found_after_its_commit(plan):
    deep = save(plan.parent / "apps/web/TODO.md", checklist("x "), at(8))
    commit(plan.parent, at(8))
    save(deep, checklist("xx"), at(10))
    commit(plan.parent, at(10))
    os.utime(plan.parent / ".git/index", (at(10).timestamp(),) * 2)
    assert finished(plan, at(9), at(11)) == [("cache replies", at(10))]
