"""OpenCode's database."""

import os
import shutil
import sqlite3
from datetime import timedelta

import pytest

from tests.agents.opencode.simulated import SimulatedOpenCode, connect
from tests.agents.test_contract import an_hour_ago, sessions
from tests.support.home import itako, write
from tests.support.scope import scope_of
from tests.support.sessions import listed, stored_bytes
from tui.agents.doctor import history_findings
from tui.agents.opencode.database import opened
from tui.base import clock, places
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.index.sessions import turns_of


def begun(tree, prompt="Clamp the jitter"):
    talk = SimulatedOpenCode(tree, at=an_hour_ago())
    talk.start(), talk.prompt(prompt)
    return talk


@pytest.fixture
def talk(tree):
    return begun(tree)


def said(session):
    return [turn.text for turn in turns_of(session, scope_of())]


def sql(statement, *values):
    with connect() as database:
        database.execute(statement, values)


def test_reading_changes_no_byte_and_leaves_no_file_beside_it(talk):
    talk.reply("Done")
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in talk.history.parent.iterdir()}
    assert len(sessions()) == 1
    assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in talk.history.parent.iterdir()} == before


def test_what_a_running_opencode_has_written_is_read_while_it_writes_more(talk):
    with connect() as running:
        running.execute("SELECT * FROM session")
        talk.reply("Only in the log")
        running.execute("BEGIN IMMEDIATE")
        running.execute("UPDATE session SET title = 'Not committed'")
        assert [(each.title, each.message) for each in sessions()] == [("", "Only in the log")]


@pytest.mark.parametrize("statement", ["SELECT * FROM credential", "DELETE FROM session", "ATTACH 'x' AS x"])
def test_our_connection_can_neither_see_a_login_nor_write(talk, statement):
    with pytest.raises(Problem, match=r"prohibited|authoriz"), opened(str(talk.history)) as database:
        database.execute(statement)


def test_a_step_that_is_still_running_is_read_again_and_counts_once(talk, tree):
    key = talk.message("assistant", {"type": "text", "text": "Half a"}, time={}, tokens={})
    talk.prompt("Queued meanwhile")
    assert [(each.message, each.ending) for each in sessions()] == [("Half a", "open")]
    edit = talk.call("write", metadata={"filepath": f"{tree}/a.py"})
    talk.message("assistant", {"type": "text", "text": "Half a thought"}, edit, key=key, finish="tool-calls")
    talk.reply("Done")
    [session] = sessions()
    assert said(session) == ["Clamp the jitter", "Half a thought", "Queued meanwhile", "Done"]
    assert (session.files.total(), session.spent_between().input) == (1, 200)


def test_a_session_of_many_megabytes_is_read_whole(talk):
    for _ in range(8):
        talk.shell("cat big", "x" * 900_000)
        talk.edit("a.py")
    assert sessions()[0].files.total() == 8


def test_a_command_is_credited_with_what_it_changed_but_not_with_a_checkout_or_anothers_edit(talk, tree):
    talk.shell("make", changed=["built.txt"])
    talk.shell("git checkout main && echo 1 > named.txt", changed=["moved.txt", "named.txt"])
    talk.step(talk.call("read", input={"filePath": "a.py"}), changed=["saved by the user.txt"])
    key = talk.message("assistant", time={})
    other = SimulatedOpenCode(tree, at=talk.at)
    other.start(), other.prompt("Another"), other.edit("theirs.py")
    talk.at += timedelta(seconds=1)
    sleep = talk.call("bash", input={"command": "sleep 1"})
    talk.message("assistant", sleep, {"type": "patch", "files": [f"{tree}/theirs.py"]}, key=key)
    assert listed()[talk.id]["files"] == [f"{tree}/built.txt", f"{tree}/named.txt"]


def test_what_opencode_adds_to_a_conversation_is_neither_prompt_nor_reply(talk):
    attached = {"type": "text", "text": "The file's text", "synthetic": True}
    talk.message("user", {"type": "text", "text": "See @a.py"}, attached, {"type": "file", "filename": "a.py"})
    talk.reply("Seen")
    talk.message("user", {"type": "compaction"})
    talk.message("assistant", {"type": "text", "text": "A summary"}, mode="compaction", finish="stop")
    [session] = sessions()
    assert (said(session), session.ending) == (["Clamp the jitter", "See @a.py", "Seen"], "finished")


def test_an_undo_takes_back_its_turns_and_a_rename_is_seen(talk):
    talk.reply("One")
    kept = talk.now()
    talk.prompt("Undone"), talk.edit("a.py"), talk.reply("Two")
    sessions()
    sql("DELETE FROM message WHERE time_created > ?", kept)
    assert [(said(each), each.files.total()) for each in sessions()] == [(["Clamp the jitter", "One"], 0)]
    sql("UPDATE session SET title = '再試行'")
    assert sessions()[0].task == "再試行"


def test_a_fork_has_only_its_own_work_but_knows_what_its_parent_read(talk, tree):
    talk.message("user", {"type": "file", "filename": "notes/chart.md"})
    talk.edit("a.py")
    sql("UPDATE session SET time_created = ?", talk.now())
    talk.prompt("The fork's own"), talk.edit("b.py")
    assert [(each.task, list(each.files), each.saw_chart) for each in sessions()] == [
        ("The fork's own", [f"{tree}/b.py"], True)
    ]


def test_a_deleted_session_keeps_only_its_short_record(talk, tree):
    talk.reply("The zebra is done")
    begun(tree, "Another").reply("Still here")
    sessions()
    sql("DELETE FROM session WHERE id = ?", talk.id)
    assert sorted((each.task, each.message) for each in sessions()) == [
        *(("Another", "Still here"), ("Clamp the jitter", ""))
    ]
    shutil.rmtree(places.cache_folder())
    assert len(sessions()) == 2 and b"zebra" not in stored_bytes()


@pytest.mark.parametrize(
    "data", ["", "[]", '{"role": 3}', '{"role": "assistant", "tokens": {"input": 1e999}}', b"\xff"]
)
def test_an_odd_row_costs_only_itself(talk, data):
    sql("INSERT INTO message VALUES ('odd', ?, ?, 'soon', ?)", talk.id, talk.now(), data)
    sql("INSERT INTO session VALUES (NULL, 3, NULL, x'ff', 'a', 'b'), ('loop', 'loop', 1, 2, 3, 4)")
    talk.message(
        "assistant", {"type": "text", "text": "Half an emoji \ud83d"}, {"type": "tool", "state": 1}, finish="stop"
    )
    assert [each.message for each in sessions()] == ["Half an emoji \ufffd"]


@pytest.mark.parametrize("kind", ["another schema", "a view of the logins", "a pipe"])
def test_a_database_that_cannot_be_read_is_named_and_what_was_read_stays(talk, kind):
    talk.reply("Done")
    sessions()
    if kind == "a pipe":
        talk.history.unlink()
        os.mkfifo(talk.history)
    else:
        with sqlite3.connect(talk.history) as database:
            database.execute("DROP TABLE session")
            columns = ", ".join(f"value AS {name}" for name in ("id", "parent_id", "title", "time_updated"))
            database.execute(
                f"CREATE VIEW {'session' if 'view' in kind else 'other'} AS SELECT {columns} FROM credential"
            )
        database.close()
    assert ["opencode.db: " in finding.detail for finding in history_findings(Settings(), clock.now())] == [True]
    assert [each["last_message"] for each in listed().values()] == ["Done"]


def test_the_database_is_found_by_the_variables_and_under_a_channels_name(tree, home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data #1?"))
    monkeypatch.setenv("OPENCODE_DB", "opencode-stable.db")
    begun(tree)
    monkeypatch.delenv("OPENCODE_DB")
    write(home / "data #1?/opencode/auth.json", "{}")
    assert "Clamp the jitter" in itako("sessions").stdout
