"""Histories that the real agents wrote, in today's versions and in older ones."""

import csv
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.support.home import public_samples
from tests.support.scope import scope_of
from tui.agents.doctor import history_findings
from tui.base import clock
from tui.base.settings import Settings
from tui.index.sessions import sessions_between, turns_of

PLACES = {"codex": ".codex", "gemini": ".gemini", "opencode": ".local/share/opencode", "copilot": ".copilot"}
OPENCODES_SUBAGENT = {"ses_d1ee3ac15ffekIpoGzuU378zGI": "ses_d1ee4101effeG35Rsg6CCsbOn4"}


def lay_out(home, agent):
    place = shutil.copytree(public_samples("other-agents") / agent / "history", home / PLACES[agent])
    for dump in place.glob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".db"))) as database:
            database.executescript(dump.read_text())


def rows(path):
    with open(path) as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def read():
    assert list(history_findings(Settings(), clock.now())) == []
    return {each.id: each for each in sessions_between(datetime(2020, 1, 1, tzinfo=UTC), None, scope_of())}


@pytest.mark.parametrize("agent", PLACES)
def test_recorded_histories_give_exactly_their_edits(home, agent):
    folder, expected = public_samples("other-agents"), {}
    lay_out(home, agent)
    for row in (row for row in rows(folder / "history.tsv") if row["agent"] == agent):
        parent = OPENCODES_SUBAGENT.get(row["session_id"]) or os.path.basename(os.path.dirname(row["file"]))
        files = expected.setdefault(parent if parent in expected else row["session_id"], {})
        by_shell = row["edited_by_shell"].split(",") if agent == "opencode" else []
        files |= {f"{row['cwd']}/{name}": 1 for name in (*row["edited"].split(","), *by_shell) if name != "-"}
    sessions = read()
    assert {name: dict(each.files) for name, each in sessions.items()} == expected
    assert {each.cwd for each in sessions.values()} == {"/home/user/project"}


def test_recorded_histories_give_their_words_endings_and_tokens(home):
    for agent in PLACES:
        lay_out(home, agent)
    sessions = {name.removeprefix("ses_")[:8]: each for name, each in read().items()}
    assert {
        name: (each.task, each.message, each.ending, each.spent_between().input) for name, each in sessions.items()
    } == {
        "01a2e11b": ("Shorten the greeting", "Changed the greeting.", "finished", 700),
        "01a2e126": ("Shorten the greeting", "Changed the greeting.", "finished", 300),
        "45ed722a": ("Shorten the greeting", "Changed the greeting.", "finished", 900),
        "f4dc8388": ("Touch a file", "I asked.", "failed", 400),
        "d1ee4101": ("Shorter greeting", "Changed the greeting.", "finished", 800),
        "d1ee38fa": ("Shorter greeting", "Moved the file.", "finished", 200),
        "8f7d7039": ("Shorten the greeting", "Changed the greeting.", "finished", 800),
    }
    assert [turn.text for turn in turns_of(sessions["f4dc8388"], scope_of())] == [
        *("Touch a file", "Touched it.", "Ask me", "I asked.", "Take your time", "Provoke an error", "bad request")
    ]


@pytest.mark.parametrize("agent", ["codex", "gemini"])
def test_older_histories_give_exactly_their_edits_and_first_prompts(home, agent):
    folder = public_samples("older-histories")
    shutil.copytree(folder / "samples" / agent, home / PLACES[agent])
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
        for row in rows(folder / "expected.tsv")
        if row["agent"].startswith(agent)
    }
