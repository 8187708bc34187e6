import csv
import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.home import itako, public_samples, write
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, listed
from tui.agents import jsonl
from tui.agents.refresh import refresh
from tui.base import clock, places
from tui.base.settings import Settings
from tui.index.sessions import history_edits, sessions_between, turns_of

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
EVER = ("--since", "2020-01-01")


def read():
    assert refresh(Settings(), clock.now()).problems == []
    return {session.id: session for session in sessions_between(LONG_AGO, None, scope_of())}


def said(session):
    return [(turn.role, turn.text) for turn in turns_of(session, scope_of())]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def test_the_recorded_history_gives_exactly_its_edits_and_tokens(home):
    folder = public_samples("claude-code/history")
    shutil.copytree(folder / "projects", home / ".claude/projects")
    sessions = listed(*EVER)
    edits = history_edits(LONG_AGO, LONG_AGO + timedelta(days=9000)).values()
    assert [(edit.ts[:19], edit.session, edit.agent, edit.tool, edit.file) for edit in edits] == [
        (row["timestamp"][:19], row["session_id"], row["agent_id"], row["tool"], row["file"])
        for row in rows(folder / "history.tsv")
    ]
    assert sum(session["tokens"]["input"] for session in sessions.values()) == 1800
    assert [each["title"] for each in sessions.values()] == [
        *("Two text files", "Have a subagent write a test", "greeting work", "greeting work")
    ]


def test_older_versions_give_every_expected_value(home):
    folder = public_samples("older-histories")
    shutil.copytree(folder / "samples/claude/projects", home / ".claude/projects")
    expected = [
        row for row in rows(folder / "expected.tsv") if row["agent"] == "claude-code" and row["listed"] == "yes"
    ]
    assert {
        name: (each.title or "-", " ".join(each.prompt.split())[:60].strip(), each.files.total(), len(each.files))
        for name, each in read().items()
    } == {
        row["session_id"]: (
            row["title"],
            row["first_prompt_start"].strip(),
            int(row["edits"]),
            int(row["files_edited"]),
        )
        for row in expected
    }


def test_a_session_is_listed_with_all_its_fields_and_no_install(tree):
    start = clock.now().replace(microsecond=0) - timedelta(hours=1)
    talk = Transcript(tree, at=start).prompt("Fix the\njitter").edit("a.py").edit("a.py")
    talk.call("Write", file_path=f"{tree}/refused.py").result(is_error=True).wait(60).reply("2 tests still fail")
    Transcript(tree, at=start, subagent="a7").prompt("Help").edit("b.py").reply("Not the last message")
    assert listed()["s1"] == {
        "id": "s1",
        "agent": "claude-code",
        "title": "Fix the jitter",
        "last_message": "2 tests still fail",
        "project": str(tree),
        "cwd": str(tree),
        "branch": "main",
        "state": "ended",
        "waiting_for": None,
        "pane": None,
        "started_at": start.isoformat(),
        "last_at": (start + timedelta(minutes=1)).isoformat(),
        "edits": 3,
        "files": [f"{tree}/a.py", f"{tree}/b.py"],
        "tokens": {"input": 600, "output": 120},
        "commits": [],
        "also_edited": [],
    }
    talk.add("custom-title", customTitle="Mine").title("A later guess")
    assert listed()["s1"]["title"] == "Mine"


def test_echoes_notices_and_what_an_editor_adds_are_not_prompts(tree):
    talk = Transcript(tree, version="2.0.1")
    for text in ("<command-name>/clear</command-name>", "<bash-input>ls</bash-input>", "[Request interrupted by user]"):
        talk.add("user", message={"content": text})
    talk.add("user", message={"content": "Caveat"}, isMeta=True).add(
        "user", message={"content": "Hi"}, isSidechain=True
    )
    assert read() == {}
    slash = "<command-message>x</command-message><command-name>/review</command-name><command-args>a b</command-args>"
    talk.add("user", message={"content": slash}).add("user", message={"content": "done"}, promptSource="system")
    talk.add("user", message={"content": [{"text": "<ide_selection>x"}, {"type": "image"}, {"text": "Why?"}]})
    assert said(read()["s1"]) == [("prompt", "/review a b"), ("prompt", "Why?")]


def test_an_old_title_in_a_new_file_renames_the_session_that_it_points_at(tree):
    Transcript(tree, version="1.0.128").prompt("First").add("assistant", uuid="leaf", message={"content": "Done"})
    assert read()["s1"].task == "First"
    Transcript(tree, "s2").raw('{"type":"summary","summary":"The title","leafUuid":"leaf"}\n')
    assert [session.task for session in read().values()] == ["The title"]


@pytest.mark.parametrize("parent_is_there", [True, False])
def test_a_fork_has_only_its_own_edits_and_tokens(tree, parent_is_there):
    parent = Transcript(tree).prompt("Begin").edit("a.py").reply("Begun")
    parent.fork("s2").prompt("Go on").edit("b.py").reply("Gone on")
    if not parent_is_there:
        parent.path.unlink()
    fork = read()["s2"]
    assert (fork.task, list(fork.files), fork.spent_between().input) == ("Go on", [f"{tree}/b.py"], 200)
    assert len(history_edits(LONG_AGO, clock.now())) == 1 + parent_is_there


def test_of_an_old_resume_that_copied_everything_the_original_keeps_its_edits_even_when_read_later(tree):
    first = Transcript(tree, version="1.0.120").prompt("Begin").edit("a.py")
    original = first.path.read_bytes()
    first.path.unlink()
    Transcript(tree, "s2", version="1.0.120").raw(original).wait(9).prompt("Go on").edit("b.py")
    assert read()["s2"].files.total() == 2
    first.raw(original)
    assert {name: (each.task, each.files.total()) for name, each in read().items()} == {
        "s1": ("Begin", 1),
        "s2": ("Go on", 1),
    }


def test_time_and_tokens_are_kept_by_when_they_were_spent(tree):
    start = (clock.now() - timedelta(days=3)).replace(minute=1)
    Transcript(tree, at=start).prompt("a").wait(30).reply("b").wait(2 * 86400).prompt("c").wait(50).reply("d")
    session, middle = read()["s1"], (start + timedelta(days=1)).timestamp()
    assert [
        (round(part.seconds), part.input) for part in (session.spent_between(0, middle), session.spent_between(middle))
    ] == [*((30, 100), (50, 100))]


@settings(max_examples=25)
@given(cuts=st.lists(st.floats(0, 1), max_size=4))
def test_a_transcript_read_in_pieces_cut_anywhere_gives_what_one_read_does(home, cuts):
    for folder in (home / ".claude", places.cache_folder(), places.state_folder()):
        shutil.rmtree(folder, ignore_errors=True)
    talk = Transcript(home).prompt("認証を直して").edit("a.py").bash("make", changed=["b.py"]).reply("直しました")
    whole = talk.path.read_bytes()
    talk.path.unlink()
    ends = sorted(int(cut * len(whole)) for cut in (0, *cuts, 1))
    for start, end in zip(ends, ends[1:], strict=False):  # noqa: RUF007
        talk.raw(whole[start:end])
        sessions = read()
    assert said(sessions["s1"]) == [("prompt", "認証を直して"), ("reply", "直しました")]
    assert (sessions["s1"].files.total(), sessions["s1"].spent_between().input) == (2, 300)


def test_only_what_was_appended_is_read_unless_the_file_was_rewritten(tree):
    talk = Transcript(tree).prompt("a" * 500).reply("the middle").reply("z" * 500)
    read()
    write(talk.path, talk.path.read_bytes().replace(b"the middle", b"not reread"))
    assert [text[:10] for _, text in said(talk.reply("more") and read()["s1"])][1:] == ["the middle", "z" * 10, "more"]
    talk.path.unlink()
    assert said(talk.prompt("Anew") and read()["s1"]) == [("prompt", "Anew")]


@pytest.mark.parametrize(
    "line",
    [
        b'{"type":"user","message":{"con\n',
        b"\0\xff\xfe\n\r\n[1]\n7\n",
        b'{"type":"assistant","message":{"content":7}}\n{"type":"user","message":"x"}\n',
        b'{"type":"assistant","timestamp":"0001-01-01","message":{"id":"m","usage":{"input_tokens":%d}}}\n' % 10**30,
        b'{"type":"new","x":' + b"[" * 100_000 + b"\n",
        b'{"type":"user","x":"' + b"x" * 300_000 + b'"}\n',
    ],
    ids=len,
)
def test_a_bad_or_endless_line_costs_only_itself(tree, line, monkeypatch):
    monkeypatch.setattr(jsonl, "LINE_LIMIT", 110_000)
    monkeypatch.setattr(jsonl, "_STEP", 1000)
    Transcript(tree).raw("\ufeff").prompt("Before").raw(line).reply("After")
    assert said(read()["s1"]) == [("prompt", "Before"), ("reply", "After")]


def test_a_count_of_another_shape_does_not_cost_the_reply(tree):
    usage = {"input_tokens": 100.0, "output_tokens": "20"}
    Transcript(tree).prompt("Go").add("assistant", message={"id": "m", "content": "Done", "usage": usage})
    assert [(each["last_message"], each["tokens"]["input"]) for each in listed().values()] == [("Done", 100)]


def test_half_an_emoji_and_bytes_that_are_not_utf8_are_mended(tree):
    talk = Transcript(tree).prompt("cut \ud83d").reply("BYTES")
    write(talk.path, talk.path.read_bytes().replace(b"BYTES", b"a\xffb"))
    assert said(read()["s1"]) == [("prompt", "cut \ufffd"), ("reply", "a\ufffdb")]


def test_a_history_from_windows_keeps_its_paths():
    Transcript("C:\\Users\\me\\app").prompt("Hi").call("Edit", file_path="C:\\Users\\me\\app\\a.py").result()
    session = read()["s1"]
    assert (session.project.name, list(session.files)) == ("app", ["C:\\Users\\me\\app\\a.py"])


def test_a_transcript_that_moves_with_its_session_into_a_worktree_stays_one_session(tree):
    talk = Transcript(tree).prompt("Begin").edit("a.py").reply("Begun")
    read()
    moved = Transcript(tree / ".claude/worktrees/fix", at=talk.at)
    talk.path.rename(moved.path)
    moved.edit("b.py")
    (session,) = read().values()
    assert (session.cwd, session.files.total(), session.message, session.spent_between().input) == (
        str(tree),
        2,
        "Begun",
        300,
    )


def test_doctor_tells_of_a_format_that_yields_nothing_and_of_a_file_that_cannot_be_read(tree):
    Transcript(tree).raw((json.dumps({"type": "turn", "parts": ["Hello"]}) + "\n") * 20)
    os.mkfifo(Transcript(tree, "pipe").path)
    assert listed() == {}
    found = itako("doctor", status=1).stdout
    assert "nothing could be read from 1 file of Claude Code" in found and "pipe.jsonl: not an ordinary file" in found
