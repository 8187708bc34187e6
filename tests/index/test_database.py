import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.home import write
from tui.base import places
from tui.base.problem import Problem
from tui.index.database import Tables, index_file, with_index, writing

WORDS = Tables("words", "CREATE TABLE words (word TEXT PRIMARY KEY)")


def add(*words, tables=WORDS, **options):
    def job(database):
        with writing(database):
            database.executemany(f"INSERT OR REPLACE INTO {tables.prefix} (word) VALUES (?)", zip(words))
        return [word for (word,) in database.execute(f"SELECT word FROM {tables.prefix} ORDER BY word")]

    return with_index(tables, job, **options)


def test_what_was_written_is_kept_and_private():
    add("one")
    assert add("two") == ["one", "two"]
    assert index_file().stat().st_mode & 0o077 == 0


def test_a_changed_schema_starts_its_own_tables_afresh_and_no_others():
    others = Tables("others", "CREATE TABLE others (word TEXT)")
    add("one")
    add("kept", tables=others)
    assert add("two", tables=Tables("words", "CREATE TABLE words (word TEXT, more TEXT)")) == ["two"]
    assert add(tables=others) == ["kept"]


@pytest.mark.parametrize("start", [0, 100, 4096, 20_000])
def test_a_damaged_index_is_replaced(start):
    add(*map(str, range(5000)))
    whole = index_file().read_bytes()
    write(index_file(), whole[:start] + b"\xff" * (len(whole) - start))
    assert add("one") == ["one"]
    assert add("two") == ["one", "two"]


def test_the_answer_is_true_when_the_cache_folder_cannot_be_made():
    write(places.cache_folder(), "a file")
    assert add("one") == ["one"]


def test_a_writer_that_hangs_holds_up_no_reader_and_loses_nothing():
    add("one")
    with closing(sqlite3.connect(index_file(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert with_index(WORDS, lambda database: database.execute("SELECT * FROM words").fetchall()) == [("one",)]
        assert add("two", timeout=0) == ["two"]
    assert add() == ["one"]


def test_processes_that_fill_a_new_index_at_once_all_get_in():
    words = [f"word {number}" for number in range(8)]
    script = f"""
import sys
from tui.index.database import Tables, with_index
with_index({WORDS!r}, lambda database: database.execute("INSERT INTO words VALUES (?)", sys.argv[1:]), timeout=60)
"""
    fillers = [subprocess.Popen([sys.executable, "-c", script, word]) for word in words]
    assert [filler.wait() for filler in fillers] == [0] * len(words)
    assert add() == words


def test_a_job_that_fails_writes_nothing_and_its_problem_is_heard():
    def job(database):
        with writing(database):
            database.execute("INSERT INTO words VALUES ('half')")
            raise Problem("unreadable")

    with pytest.raises(Problem, match="unreadable"):
        with_index(WORDS, job)
    assert add() == []


def test_deleted_words_leave_no_trace_in_the_file():
    add("confidential", "other")
    with_index(WORDS, lambda database: database.execute("DELETE FROM words WHERE word < 'd'"))
    assert not [file for file in places.cache_folder().iterdir() if b"confidential" in file.read_bytes()]
