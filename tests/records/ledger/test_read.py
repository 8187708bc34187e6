import os
from datetime import date, datetime, timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.home import git, repository, write
from tests.support.ledger import add, line, record
from tests.support.scope import scope_of
from tui.base import clock
from tui.records.ledger.append import append
from tui.records.ledger.read import Edits, Tail, edits_between, file_of

DAY = date(2026, 8, 10)
NOON = "2026-08-10T03:00:00Z"


def read(*span):
    edits = edits_between(*(span or clock.day_range(DAY)), scope_of())
    return [edit.file for edit in edits], edits.bad_lines


def follow(tail, day=DAY):
    afresh, edits = tail.read(day)
    return afresh, [edit.file for edit in edits]


def test_a_local_day_spans_two_files_and_ends_before_midnight():
    for at in ("09T23:59:59", "10T00:00:00", "10T09:00:00", "10T23:59:59", "11T00:00:00"):
        record(f"2026-08-{at}+09:00", at)
    assert read() == (["10T00:00:00", "10T09:00:00", "10T23:59:59"], 0)
    assert len(read(clock.local(date(1999, 1, 1)), clock.local(date(2030, 1, 1)))[0]) == 5


def test_a_line_that_landed_in_the_file_of_the_day_before_is_found():
    add("2026-08-09", line("2026-08-10T00:00:00Z", "/late"))
    assert read(clock.local(DAY) + timedelta(hours=9), clock.local(DAY) + timedelta(hours=10)) == (["/late"], 0)


@pytest.mark.parametrize(
    "bad",
    [
        b'{"ts":"2026-08-10T03:00:00Z","sess',
        b'{"other":"tool"}',
        b"\0\xff\xfe",
        b"[1]",
        b'{"x":' + b"[" * 50_000,
        line("yesterday", "/x").encode(),
        line("2026-08-10T03:00:00", "/x").encode(),
        line("9999-12-31T23:59:59-23:00", "/x").encode(),
        line(NOON, "").encode(),
        line(NOON, "x" * (3 << 20)).encode(),
    ],
    ids=len,
)
def test_a_bad_line_costs_only_itself_and_is_counted(bad):
    add(DAY, line(NOON, "/a").encode() + bad.rstrip(b"\n") + b"\n" + line(NOON, "/b").encode())
    assert read() == (["/a", "/b"], 1)


@given(st.lists(st.binary(max_size=40) | st.integers(0, 80).map(lambda n: line(NOON, "/good").encode()[:n])))
@example([b"\xff\xfe", b""])
@example([b"\xfe\xff"])
def test_no_rubbish_between_good_lines_costs_one_of_them(rubbish):
    write(file_of(DAY), b"".join(each + b"\n" + line(NOON, "/good").encode() for each in rubbish))
    assert read()[0] == ["/good"] * len(rubbish)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_reads_the_same(encoding):
    add(DAY, (line(NOON, "/あ") + "\n" + line(NOON, "/b").strip()).replace("\n", "\r\n").encode(encoding))
    assert read() == (["/あ", "/b"], 0)


def test_a_large_file_gives_the_same_hours_at_every_read_also_out_of_order_and_after_a_rewrite():
    start = clock.local(DAY) + timedelta(hours=9)
    lines = [line(start + timedelta(seconds=n), f"/{n}") for n in range(20_000)]
    hour = (start + timedelta(hours=1), start + timedelta(hours=2))
    expected = [f"/{n}" for n in range(3600, 7200)]
    path = add(DAY, "torn\n" + "".join(lines))
    assert read(*hour) == read(*hour) == (expected, 1)
    record(hour[0], "/late")
    assert read(*hour) == ([*expected, "/late"], 1)
    assert follow(Tail(scope_of()))[1] == [*(f"/{n}" for n in range(20_000)), "/late"]
    write(path, "".join(reversed(lines)) + "\n" * 200)
    assert read(*hour) == read(*hour) == (expected[::-1], 0)


def test_a_line_whose_session_and_agent_are_null_still_counts():
    add(DAY, line(NOON, "/a", agent=None, session=None))
    assert read() == (["/a"], 0)


def test_a_long_line_within_the_limit_is_read():
    record(NOON, "x" * 900_000, times=2)
    assert read() == (["x" * 900_000] * 2, 0)


def test_a_file_that_cannot_be_read_is_reported_and_the_other_still_shows():
    record(NOON, "/a")
    os.mkfifo(file_of(date(2026, 8, 9)))
    edits = edits_between(*clock.day_range(DAY), scope_of())
    assert [edit.file for edit in edits] == ["/a"]
    assert "2026-08-09.jsonl" in str(edits.problems[0])


def test_the_tail_gives_only_what_is_new_and_waits_for_an_unfinished_line():
    tail = Tail(scope_of())
    assert follow(tail) == (True, [])
    add(DAY, line(NOON, "/a") + line(NOON, "/b")[:30])
    assert follow(tail) == (False, ["/a"])
    add(DAY, line(NOON, "/b")[30:])
    assert follow(tail) == (False, ["/b"])
    assert (follow(tail), tail.bad_lines) == ((False, []), 0)
    assert follow(tail, DAY + timedelta(days=1)) == (True, [])


def test_the_tail_starts_again_after_a_file_is_cut_rewritten_replaced_or_removed(home):
    tail, path = Tail(scope_of()), record(NOON, "/a", times=3)
    follow(tail)
    write(path, line(NOON, "/a"))
    assert follow(tail) == (True, ["/a"])
    write(path, line(NOON, "/b") * 2)
    assert follow(tail) == (True, ["/b", "/b"])
    write(home / "new", line(NOON, "/b") * 3).replace(path)
    assert follow(tail) == (True, ["/b"] * 3)
    path.unlink()
    assert follow(tail) == (True, [])


@pytest.mark.parametrize(
    ("glob", "hidden", "shown"),
    [
        (".env", "/r/.env", "/r/x.env"),
        ("*.pem", "/r/keys/a.pem", "/r/a.pem.md"),
        ("secret/", "/r/secret/a/b", "/r/secrets/a"),
        ("**/secret/**", "secret/a", "not-secret/a"),
        ("/r/**/key", "/r/key", "/r/monkey"),
        ("/r/client-*", "/r/client-a/b", "/x/r/client-a"),
        ("/r/private", "/r/open/../private/a", "/r/open/a"),
        ("app/[id]", "/r/app/[id]/page", "/r/app/x/page"),
        ("ガ", "/r/カ\u3099/a", "/r/カ/a"),
    ],
)
def test_exclusion_globs(glob, hidden, shown):
    assert (scope_of([glob]).hides(hidden), scope_of([glob]).hides(shown)) == (True, False)


def test_an_excluded_project_is_also_excluded_through_a_worktree_or_a_symlink(home):
    git(repository(home / "client"), "worktree", "add", home / "copy")
    (home / "link").symlink_to(home / "client")
    for glob in ("~/client/**", "~/link"):
        assert all(scope_of([glob]).hides(f"{home}/{name}/src/a.py") for name in ("client", "copy", "link"))
        assert not scope_of([glob]).hides(f"{home}/other/a.py")


def test_an_unfinished_line_past_the_limit_is_counted_once_and_the_next_record_is_read():
    tail, day = Tail(scope_of()), date(2026, 8, 10)
    add(day, bytes(3 * 1024 * 1024))
    assert (list(tail.read(day)[1]), tail.bad_lines) == ([], 1)
    add(day, "\n" + line("2026-08-10T03:00:00Z", "/a"))
    assert ([edit.file for edit in tail.read(day)[1]], tail.bad_lines) == (["/a"], 1)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("appended", ["/odd", "/even"])
def test_lines_that_a_hook_appends_to_a_file_saved_as_utf_16_are_read_with_it(encoding, appended):
    path = add(DAY, ("\ufeff" + line(NOON, "/saved")).encode(encoding))
    append(str(path.parent), datetime.fromisoformat(NOON).timestamp(), "s1", "main", "Edit", [appended])
    edits = Edits([path], None, scope_of())
    assert ([edit.file for edit in edits], edits.bad_lines) == (["/saved", appended], 0)
