import re
from datetime import datetime, timedelta

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.support.cowork import answer, by_hand
from tests.support.scope import scope_of
from tui.base import words
from tui.base.problem import Problem
from tui.companion.cowork.requests import cancel, finish, new_request
from tui.records.cowork.brief import compose
from tui.records.cowork.request import parse_request, read_request
from tui.records.cowork.shown import shown_requests
from tui.records.cowork.waiting import with_waiting, without_waiting
from tui.records.cowork.writing import dismiss, set_fields

NOW = datetime.fromisoformat("2026-05-20 18:00:00+09:00")
LATER = NOW + timedelta(hours=1)
PIECES = [
    "status: completed",
    "---",
    "\n",
    "\r",
    "\r\n",
    "## ⏰ CLI 側で待ち受け中",
    "- status",
    "# ",
    "語",
    "\x1b",
    "\0",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@given(TEXTS, st.sampled_from(["en", "ja"]))
def test_no_task_or_file_name_can_look_like_an_answer(home, text, language):
    words.speak(language)
    written = compose("20260520-1800-a3f9", f"Title\n{text}", home, [f"a{text}"], True, NOW)
    waiting = with_waiting(written, NOW, LATER)
    assert re.findall(r"(?m)^status:.*", waiting) == ["status: pending"]
    assert without_waiting(waiting) == written
    assert parse_request(waiting, home, home).deadline == LATER


@given(st.text(max_size=20).filter(lambda text: text.isprintable()) | TEXTS)
def test_any_value_is_written_as_valid_yaml_on_one_line(value):
    head = set_fields("---\nid: 1\n---\n", {"reason": value}).removeprefix("---\n").removesuffix("---\n")
    assert yaml.load(head, yaml.BaseLoader) == {"id": "1", "reason": value}
    assert head.count("\n") == 2


@pytest.mark.parametrize("text", ["---\r\na: 1\r\n---\r\nBody\r\n", "---\n---\nno final line end"])
def test_the_waiting_section_leaves_no_trace(text):
    assert without_waiting(with_waiting(with_waiting(text, NOW, LATER), NOW, LATER)) == text


def test_what_a_worker_adds_below_the_waiting_section_is_kept():
    text = with_waiting("Body\n", NOW, LATER) + "- my status so far: half\n"
    assert without_waiting(text) == "Body\n\n- my status so far: half\n"


def test_finishing_changes_only_the_lines_concerned(home):
    before = (
        "---\r\n# mine\r\nzeta: 18:35\r\nStatus:  'pending'\r\n  # why\r\nalpha: [1,  2]\r\n---\r\n本文\r\nstatus: x"
    )
    path = by_hand(home)
    path.write_bytes(before.encode("utf-16"))
    finish(read_request(path, home), NOW)
    after = before.replace("Status:  'pending'", "status: completed")
    assert path.read_bytes() == after.replace("2]\r\n", "2]\r\ncompleted_at: 2026-05-20 18:00:00\r\n").encode("utf-16")


def test_an_ended_request_makes_way_and_is_shown_until_it_is_dismissed(home):
    first = finish(new_request(home, "First", NOW), NOW)
    kept = first.path.read_bytes()
    second = new_request(home, "Second", NOW)
    assert second.path == first.path
    [shown_open, moved], _ = shown_requests([home], scope_of())
    assert (shown_open.id, moved.id, moved.path.parent.name) == (second.id, first.id, "archive")
    dismiss(moved)
    assert [request.id for request in shown_requests([home], scope_of())[0]] == [second.id]
    assert moved.path.read_bytes() == kept


def test_the_archive_never_overwrites_and_an_id_cannot_leave_it(home):
    for number in range(3):
        dismiss(read_request(by_hand(home, "id: ../../x\nstatus: done", f"Body {number}"), home))
    assert sorted(path.read_text()[-1] for path in (home / "ops/archive").iterdir()) == ["0", "1", "2"]


def test_an_unreadable_file_keeps_its_name_and_its_bytes(home):
    path = by_hand(home)
    path.write_bytes(b"\xff\x00")
    assert new_request(home, "Next", NOW).path != path
    assert path.read_bytes() == b"\xff\x00"


def test_a_key_pressed_on_a_stale_row_does_not_touch_the_next_request(home):
    first = new_request(home, "Same title", NOW)
    answer(first.path)
    ended = read_request(first.path, home)
    kept = new_request(home, "Same title", NOW).path.read_bytes()
    for act in (lambda: cancel(first, NOW), lambda: dismiss(ended)):
        with pytest.raises(Problem, match="another request"):
            act()
    assert first.path.read_bytes() == kept


def test_a_deleted_request_is_not_brought_back(home):
    request = new_request(home, "Gone", NOW)
    request.path.unlink()
    with pytest.raises(Problem, match="no such file"):
        cancel(request, NOW)
    assert not request.path.exists()
