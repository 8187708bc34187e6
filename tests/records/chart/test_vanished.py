import shutil
from datetime import timedelta

import pytest
import time_machine

from tests.support.charts import ENGLISH, JAPANESE, at, bodies, chart_of, make_root, text_of
from tests.support.home import itako, write
from tui.base import clock
from tui.records.chart.backups import KEPT, keep_backup, list_backups
from tui.records.chart.edits import ChartEdit, apply
from tui.records.chart.entries import Entry
from tui.records.chart.history import past_entry
from tui.records.chart.stamps import NOTED, SET
from tui.records.chart.store import edit_chart, open_chart, restore
from tui.records.chart.vanished import let_go, put_back, vanished_entries

MEMO = "Ring the plumber about the leak"
both_languages = pytest.mark.parametrize("clean", [ENGLISH, JAPANESE], ids=["en", "ja"])


def note(root, text=MEMO):
    """In the hour of the memo that the charts have, with which it shares its Japanese stamp."""
    edit_chart(root, lambda chart: [ChartEdit("memos", None, chart.stamped(text, at("11:30"), NOTED))])


def check_in(root, action):
    def change(chart):
        chart = files.move_to_archive(chart, {"memos": list(chart.placed("memos"))})[0]
        past = past_entry(chart.next_action, "done", "", at("13:00"), chart.language)
        new = chart.stamped(action, at("13:00"), SET)
        return apply(chart, [ChartEdit("history", None, past), ChartEdit("next", chart.next_action, new)])[0]

    with open_chart(root) as files:
        files.change(change)


def save_outside(root, text):
    """With the app open, which keeps each version that it reads."""
    keep_backup(root, write(root / "chart.md", text).read_bytes())
    return [each.entry.body for each in vanished_entries(root)]


@both_languages
def test_a_memo_under_a_stale_buffer_outlasts_autosaves_and_can_be_put_back(clean):
    root = make_root(clean)
    note(root)
    written = text_of(root)
    for number in range(KEPT + 5):
        assert save_outside(root, f"{clean}- typing {number}\n") == [MEMO]
    assert [backup.path.read_text() for backup in list_backups(root)[KEPT:]] == [written]
    put_back(root, *vanished_entries(root))
    assert (text_of(root), vanished_entries(root)) == (f"{written}- typing {KEPT + 4}\n", [])


@both_languages
def test_two_lost_check_ins_come_back_whole(clean):
    root = make_root(clean)
    check_in(root, "Step 1")
    check_in(root, "Step 2")
    saved = chart_of(root)
    assert len(save_outside(root, clean)) == 3
    for each in vanished_entries(root):
        put_back(root, each)
    assert [bodies(chart_of(root), part) for part in ("next", "history")] == [["Step 2"], bodies(saved, "history")]


def test_a_loss_that_nobody_looked_at_is_still_known_after_our_next_save():
    root = make_root()
    note(root)
    write(root / "chart.md", ENGLISH)
    note(root, "another")
    assert save_outside(root, text_of(root) + "- more\n") == [MEMO]


def test_an_entry_that_was_let_go_is_not_named_again():
    root = make_root()
    note(root)
    save_outside(root, ENGLISH)
    let_go(root, *vanished_entries(root))
    assert save_outside(root, ENGLISH + "- more\n") == []


EDITS = {
    "reworded": lambda text: text.replace("the plumber", "a plumber"),
    "added to": lambda text: text.replace(MEMO, f"{MEMO}\n  before noon"),
    "struck": lambda text: text.replace(MEMO, f"~~{MEMO}~~"),
    "moved": lambda text: "\n".join(text.split("\n")[:3] + text.split("\n")[5:]) + f"\n## Mine\n{MEMO}\n",
    "reformatted": lambda text: text.replace("\n- ", "\n* ").replace("\n  ", "\n\t").replace("\n", "\r\n"),
}


@both_languages
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_by_hand_is_no_loss(clean, edit):
    root = make_root(clean)
    note(root)
    assert save_outside(root, EDITS[edit](text_of(root))) == []


def test_a_next_action_that_is_typed_over_is_no_loss():
    root = make_root(JAPANESE)
    check_in(root, "Step 1")
    assert save_outside(root, text_of(root).replace("Step 1", "まったく別のこと")) == []


@pytest.mark.parametrize("keeps_later_line", [True, False])
def test_deleting_is_meant_when_the_save_has_a_line_that_came_after_the_entry(keeps_later_line):
    root, later = make_root(), "- Mornings are best\n"
    note(root)
    save_outside(root, text_of(root) + later)
    assert save_outside(root, ENGLISH + later * keeps_later_line) == ([] if keeps_later_line else [MEMO])


def test_a_memo_typed_into_the_stale_buffer_in_the_same_hour_is_not_ours_reworded():
    root = make_root(JAPANESE)
    note(root)
    assert save_outside(root, JAPANESE.replace("メモ\n", "メモ\n- 2026-08-10(月) 11時記入:\n  牛乳を買う\n")) == [MEMO]


def test_what_we_take_out_ourselves_is_no_loss():
    root = make_root()
    edit_chart(root, lambda _: [ChartEdit("candidates", None, Entry("", "Ours"))])
    edit_chart(root, lambda _: [ChartEdit("candidates", Entry("", "Ours"), None)])
    note(root)
    restore(root, list_backups(root)[-1])
    assert (text_of(root), save_outside(root, ENGLISH + "- more\n")) == (ENGLISH, [])


@pytest.mark.parametrize("archive_arrives", [True, False])
def test_a_check_in_from_another_machine_is_given_time_to_bring_its_archive(home, archive_arrives):
    root = make_root()
    note(root)
    other = shutil.copytree(root, home / "other")
    check_in(other, "Step 1")
    assert save_outside(root, text_of(other)) == []
    if archive_arrives:
        shutil.copy(other / "chart-archive.md", root)
    with time_machine.travel(clock.now() + timedelta(minutes=11)):
        assert len(vanished_entries(root)) == (0 if archive_arrives else 1)


def test_an_entry_that_comes_back_by_itself_is_no_longer_missing():
    root = make_root()
    note(root)
    whole = text_of(root)
    assert (save_outside(root, ""), save_outside(root, whole)) == ([MEMO], [])


def test_the_commands_name_vanished_entries_and_settle_them(monkeypatch):
    root = make_root()
    monkeypatch.setenv("ITAKO_ROOT", str(root))
    itako("memo", "first")
    itako("memo", "second")
    write(root / "chart.md", ENGLISH)
    assert '"second" (Memos); run `itako-tui backups put-back 2`' in itako("backups").stderr
    itako("config", "notify.desktop", "false")
    assert 'without "first"' in itako("doctor").stdout
    assert itako("backups", "let-go", "1").stdout == "Let go: first\n"
    assert itako("backups", "put-back").stdout == "Put back: second\n"
    assert (bodies(chart_of(root), "memos"), itako("backups").stderr) == (["second", "Meeting at three"], "")
    assert "no such entry" in itako("backups", "put-back", status=1).stderr
