import os
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.support.cowork import by_hand
from tests.support.home import write
from tui.base import words
from tui.records.cowork.request import ended_between, parse_request, read_requests
from tui.records.cowork.waiting import with_waiting
from tui.records.cowork.writing import set_fields
from tui.records.front_matter import read_fields


def at(text):
    return datetime.fromisoformat(text).astimezone()


def only(tree):
    [request], problems = read_requests(tree)
    assert problems == []
    return request


SPELLINGS = {
    "completed": [
        '"completed"',
        "'completed'",
        "Completed",
        "done",
        "完了",
        "✅ DONE",
        "ｄｏｎｅ",
        "completed # at last",
    ],
    "cancelled": ["cancelled", "canceled", "中止", "Cancelled (no time)"],
    "in_progress": ["in_progress", "in progress", "In-Progress", "作業中"],
    "failed": ["failed"],
    "pending": ["pending", ""],
}


@pytest.mark.parametrize(("written", "meant"), [(word, key) for key, each in SPELLINGS.items() for word in each])
def test_every_spelling_of_a_status_is_understood(home, written, meant):
    by_hand(home, f"status: {written}")
    assert (only(home).status, only(home).is_open) == (meant, meant in ("pending", "in_progress"))


@pytest.mark.parametrize("word", ["blocked", "not completed", "未完了", "done?", "completed partly"])
def test_an_unknown_word_is_shown_as_it_is_and_ends_nothing(home, word):
    by_hand(home, f"status: {word}")
    assert (only(home).label, only(home).is_open) == (word, True)


def test_a_status_in_the_body_or_in_another_field_is_not_the_status(home):
    by_hand(home, "status: pending\nnotes: |\n  status: completed", "# T\nstatus: completed\n---\nstatus: done\n---\n")
    assert only(home).status == "pending"


@pytest.mark.parametrize("body", ["#　題\n", "#\xa0題\n", "Intro\n\n## 題\n", "\n題\nMore\n"])
def test_the_title_is_the_first_heading_or_line_and_never_the_waiting_section(home, body):
    by_hand(home, body=with_waiting(body, at("2026-05-20 18:00"), at("2026-05-20 19:00")))
    assert only(home).title == "題"


def test_a_status_added_above_the_old_one_still_ends_the_request(home):
    by_hand(home, "status: completed\nstatus: pending")
    assert only(home).status == "completed"


def test_front_matter_that_is_not_yaml_is_read_line_by_line(home):
    by_hand(home, 'id: a1\n\tnote: [oops\nStatus："完了"\nreview_output: out: final.md')
    request = only(home)
    assert (request.id, request.status, request.fields["review_output"]) == ("a1", "completed", "out: final.md")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_request_saved_on_windows_reads_the_same(home, encoding):
    write(home / "ops/active/cowork-pending.md", "\r\n---\r\nstatus: 完了\r\n---\r\n# 題\r\n".encode(encoding))
    assert (only(home).status, only(home).title) == ("completed", "題")


@pytest.mark.parametrize(
    "written",
    ["2026-05-20 18:35:00", "2026-05-20T09:35:00Z", "2026/5/20 18:35 JST", "2026-05-20 09:35 UTC",
     "2026年5月20日(水) 18時35分", "'2026-05-20 05:35:00 -0400'", "２０２６－０５－２０　１８：３５"],
)  # fmt: skip
def test_dates_are_read_in_any_spelling_and_zone(home, written):
    by_hand(home, f"status: done\ncompleted_at: {written}")
    assert only(home).ended == at("2026-05-20 18:35")


@pytest.mark.parametrize(
    "written", ["just now", "2026-02-31 10:00", "2024-01-01 00:00:00", "0001-01-01T00:00:00Z", "2026-05-21 03:40", ""]
)
def test_the_time_of_the_save_stands_in_for_an_impossible_end(home, written):
    path = by_hand(home, f"status: done\ncreated_at: 2026-05-20 18:00:00\ncompleted_at: {written}")
    os.utime(path, (0, at("2026-05-20 18:40").timestamp()))
    assert only(home).ended == at("2026-05-20 18:40")


def test_a_deadline_is_read_from_another_tools_waiting_section(home):
    by_hand(
        home, body="# 題\n\n## ⏰ CLI 側で待ち受け中\n待機中（タイムアウト: 30 分、開始: 2026-05-20 18:00:00 JST）。\n"
    )
    request = only(home)
    assert request.time_left(at("2026-05-20 18:18")) == "12m left"
    assert (request.overdue(at("2026-05-20 18:30")), request.status) == (True, "pending")
    words.speak("ja")
    assert (request.label, request.time_left(at("2026-05-20 18:30"))) == ("待機中", "期限切れ")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xff\x00\x01", "binary"),
        ("---\nstatus: 完了\n---\n".encode("shift_jis"), "UTF-8"),
        ("", "front matter"),
        ("---\nstatus: comp", "front matter"),
        ("# A title\n---\nstatus: completed\n---\n", "front matter"),
        ("---\nnote: " + "x" * 70_000 + "\n---\n", "64 KB"),
        ("---\na: &x [1]\nb: *x\n---\n", "aliases"),
    ],
    ids=range(7),
)
def test_an_unreadable_request_is_named_and_the_rest_still_show(home, content, cause):
    by_hand(home)
    write(home / "ops/active/cowork-pending-bad.md", content)
    requests, [problem] = read_requests(home)
    assert [request.title for request in requests] == ["Review the cache"]
    assert "cowork-pending-bad.md" in str(problem) and cause in str(problem)


def test_a_link_to_some_other_file_is_not_taken_for_a_request(home):
    (home / "p/ops/active").mkdir(parents=True)
    (home / "p/ops/active/cowork-pending.md").symlink_to(write(home / "diary.txt", "Dear diary\n"))
    requests, problems = read_requests(home / "p")
    assert (requests, len(problems)) == ([], 1)


def test_ended_between_also_looks_in_the_archive(home):
    by_hand(home, "id: late\nstatus: done\ncompleted_at: 2026-05-21 00:00")
    by_hand(home, "id: b\nstatus: cancelled\ncancelled_at: 2026-05-20 12:00", name="cowork-pending-b.md")
    by_hand(home, "id: a\nstatus: done\ncompleted_at: 2026-05-20 00:00", name="../archive/cowork-pending-a.md")
    start = at("2026-05-20 00:00")
    assert [request.id for request in ended_between(home, start, start + timedelta(days=1))] == ["a", "b"]


def test_plain_front_matter_is_read_without_importing_yaml(home):
    by_hand(home, 'id: 1\nstatus: "pending"\ncreated_at: 2026-05-20 18:00:00\ndue_at: 2026-05-20 19:00:00+09:00\nby:')
    code = "import sys, pathlib, tui.records.cowork.request as r; print(len(r.read_requests(pathlib.Path())[0]), 'yaml' in sys.modules)"  # noqa: E501
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 False\n"


@given(st.text("ab 完:#'\"\\-[{,", max_size=8))
def test_the_quick_reader_agrees_with_yaml(home, value):
    head = f"note: {value}\n"
    try:
        yaml.safe_load(head)
    except yaml.YAMLError:
        return
    if isinstance(expected := read_fields(head, home)["note"], str):
        assert parse_request(f"---\n{head}---\n", home, home).fields["note"] == expected.strip()


@pytest.mark.parametrize("form", ["**{}**: {}", "**{}:** {}", "`{}`: {}", "- {}: {}", "- **{}**: {}", "{}:\xa0{}"])
def test_keys_that_a_model_wrote_as_markdown_are_read_and_replaced(home, form):
    lines = [form.format(*pair) for pair in (("status", "completed"), ("review_output", "a_b.md"))]
    path = by_hand(home, "\n".join(["id: x", *lines]))
    assert (only(home).status, only(home).fields["review_output"]) == ("completed", "a_b.md")
    assert set_fields(path.read_text(), {"status": "pending"}).split("\n")[1:4] == [
        "id: x",
        "status: pending",
        lines[1],
    ]


def test_lines_that_end_in_cr_alone_are_named_as_the_cause(home):
    write(home / "ops/active/cowork-pending.md", "---\rid: x\rstatus: pending\r---\r# Read the form\r")
    [], [problem] = read_requests(home)
    assert "cowork-pending.md: lines end in CR alone" in str(problem)
