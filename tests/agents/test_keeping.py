"""What is kept of sessions, where, for how long, and who sees it."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import timedelta

import pytest

from tests.support.home import ITAKO, configure, git, itako, repository, write
from tests.support.ledger import record, recorded
from tests.support.plans import checklist, commit
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, listed, stored_bytes
from tui.agents.hooks.session import handle
from tui.agents.refresh import refresh
from tui.base import clock, places
from tui.base.matching import terms_of
from tui.base.project import known_worktrees, project_at
from tui.base.settings import Settings
from tui.index.database import index_file
from tui.index.sessions import search_sessions
from tui.records.sessions.store import Store

KEY = "sk-ant-api03-" + "a1B2" * 10


def hook(event, tree, session="s1", now=None, **fields):
    return handle({"hook_event_name": event, "cwd": str(tree), "session_id": session, **fields}, now or clock.now())


def found(words, scope=None):
    refresh(Settings(), clock.now())
    return [(hit.session.id, hit.kind, hit.line) for hit in search_sessions(terms_of(words), scope or scope_of())]


@pytest.fixture
def talk(tree):
    return (
        Transcript(tree).prompt("Clamp the jitter").edit("a.py").prompt("And the timeout").reply("Two tests still fail")
    )


def test_show_prints_the_conversation_as_text_and_an_id_may_be_cut_short(tree):
    Transcript(tree, "abc-1").prompt("Why \x1b[2J?").reply("Because.\nThat is all.")
    Transcript(tree, "abd-2").prompt("Other")
    shown = itako("sessions", "show", "abc").stdout
    assert (
        "you\n  Why ␛[2J?\n" in shown and "agent\n  Because.\n  That is all.\n" in shown and "100 in, 20 out" in shown
    )
    assert "several sessions" in itako("sessions", "show", "ab", status=1).stderr
    assert "no such session" in itako("sessions", "forget", "", status=1).stderr


def test_the_list_covers_a_week_and_can_be_narrowed(home, tree):
    Transcript(tree, "old", clock.now() - timedelta(days=8)).prompt("Old")
    Transcript(tree, "new").prompt("New")
    Transcript(repository(home / "web"), "web").prompt("Web")
    assert set(listed()) == {"new", "web"} and listed("--live") == {}
    assert list(listed("--since", "9d", "--project", "api")) == ["new", "old"]
    assert itako("sessions", "--project", ".", cwd=home / "web").stdout.split()[::5] == ["web", "Web"]


def test_resume_runs_the_agent_in_the_sessions_folder_unless_that_cannot_work(
    home, tree, talk, start_agent, monkeypatch
):
    write(home / "bin/claude", '#!/bin/sh\necho "$PWD $*"\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    assert itako("sessions", "resume", "s1").stdout == f"{tree} --resume s1\n"
    agent = start_agent(talk).is_("idle")
    assert "still running" in itako("sessions", "resume", "s1", status=1).stderr
    agent.kill()
    shutil.rmtree(tree)
    assert "folder has gone" in itako("sessions", "resume", "s1", status=1).stderr
    talk.path.unlink()
    assert "no longer has its history" in itako("sessions", "resume", "s1", status=1).stderr


def test_search_finds_prompts_replies_titles_and_commits_but_no_tool_output(tree):
    talk = (
        Transcript(tree).prompt("Look\n認証のＡＰＩ").bash("cat log", output="認証 in a file").reply("認証は直りました")
    )
    talk.title("認証の再試行").bash("git commit", output="[main e94b809] 認証を直す")
    assert [kind for _, kind, _ in found("認証")] == ["title", "commit", "reply", "prompt"]
    assert found("api 認証") == [("s1", "prompt", "認証のＡＰＩ")]
    assert [kind for _, kind, _ in found("認証", scope_of(audience="team"))] == ["title", "commit"]
    assert b"in a file" not in stored_bytes()


def test_a_session_that_only_answered_is_found_and_told_even_without_a_history(tree):
    hook("SessionStart", tree)
    hook("Stop", tree, last_assistant_message="The 429s cluster on the hour")
    hook("SessionEnd", tree)
    assert found("429s") == [("s1", "reply", "The 429s cluster on the hour")]
    assert "Last message: The 429s cluster on the hour" in hook("SessionStart", tree, "s2")


def test_the_briefing_and_the_report_name_a_session_by_its_task_with_its_last_message(home, tree, talk):
    talk.title("Jitter").reply("Much was done. " * 200 + "But 2 tests still fail.")
    told = itako("brief", cwd=tree).stdout
    assert "ended normally: Jitter\n  Last message: Much was done." in told
    assert "2 tests still fail.\n  Changes: 1 edit in 1 file (a.py ×1)" in told
    hook("SessionEnd", tree)
    assert "# Jitter" in itako("logs", "read", "session", cwd=tree).stdout


@pytest.mark.parametrize(
    "reading",
    [
        lambda talk: talk.call("Read", file_path="/notes/chart.md"),
        lambda talk: talk.bash("/bin/itako-tui review"),
        lambda talk: talk.prompt("See @../notes/chart.md"),
    ],
)
def test_a_session_that_read_the_chart_is_shown_to_no_agent(home, tree, talk, reading):
    reading(talk).reply("You see the doctor at three")
    hook("Stop", tree, last_assistant_message="You see the doctor at three")
    (report,) = home.glob("cclogs/api/*")
    assert "doctor" not in report.read_text() + itako("brief", cwd=tree).stdout
    assert found("doctor") and not found("doctor", scope_of(audience="agent", project=project_at(tree)))


def test_exclude_and_the_scope_hold_for_every_part_of_a_session(home, tree):
    talk = Transcript(tree).prompt("Rotate keys/prod.pem\nRotate it all").edit("keys/prod.pem").edit("../web/a.py")
    talk.reply("Rotated prod.pem").bash("git commit", output="[main e94b809] Rotate prod.pem")
    Transcript(repository(home / "web"), "web").prompt("Rotate the logo")
    configure('[ledger]\nexclude = ["*.pem"]')
    shown = [
        itako(*words, cwd=tree).stdout for words in (["sessions", "--json"], ["sessions", "show", "s1"], ["brief"])
    ]
    assert "pem" not in "".join(shown) and "Rotate it all" in shown[1] and "logo" not in shown[2]
    assert found("rotate", scope_of(["*.pem"], "agent", project=project_at(tree))) == [
        ("s1", "prompt", "Rotate it all")
    ]
    assert found("rotate", scope_of(audience="model")) == []


def test_a_key_is_masked_in_everything_that_is_captured(home, tree, start_agent):
    talk = (
        Transcript(tree)
        .prompt(f"Use {KEY}")
        .title(KEY)
        .edit("a.py")
        .error(f"Bad key {KEY}")
        .reply("x" * 19_980 + f" {KEY}")
    )
    talk.bash("git commit", output=f"[main e94b809] Add {KEY}").call("Bash", command=f"curl -u {KEY}")
    start_agent(talk).is_("waiting", "permission prompt", name=KEY, nameSource="auto")
    commit(tree, clock.now(), f"Add {KEY}")
    hook("Stop", tree, last_assistant_message=f"It is {KEY}")
    hook("StopFailure", tree, error=KEY)
    hook("SubagentStop", tree, agent_type="reviewer", last_assistant_message=f"Found {KEY}")
    shown = (
        itako("sessions", "--json").stdout + itako("sessions", "show", "s1").stdout + hook("SessionStart", tree, "s2")
    )
    assert "curl -u [secret]" in shown and len(list(home.glob("cclogs/api/*"))) == 2
    assert b"sk-ant" not in stored_bytes() + shown.encode()


def test_a_deleted_report_stays_deleted(home, tree, talk):
    hook("Stop", tree)
    (report,) = home.glob("cclogs/api/*")
    report.unlink()
    talk.edit("b.py")
    shutil.rmtree(places.cache_folder())
    for event in ("Stop", "SessionEnd", "SessionStart", "Stop"):
        assert "Log:" not in hook(event, tree)
    assert list(home.glob("cclogs/api/*")) == []


@pytest.mark.parametrize("index_is_deleted", [False, True])
def test_when_the_agent_deletes_its_history_the_short_record_stays_and_the_words_go(talk, index_is_deleted):
    before = listed()["s1"]
    talk.path.unlink()
    if index_is_deleted:
        shutil.rmtree(places.cache_folder())
    assert listed()["s1"] == before | {"last_message": ""}
    assert b"timeout" not in stored_bytes() and b"still fail" not in stored_bytes()
    assert "has deleted" in itako("sessions", "show", "s1").stderr


def test_keep_text_outlives_the_history_and_the_index_until_it_is_turned_off(talk):
    listed()
    configure("[sessions]\nkeep_text = true")
    listed()
    talk.path.unlink()
    for _ in range(2):
        assert itako("sessions", "show", "s1").stdout.count("And the timeout") == 1
        shutil.rmtree(places.cache_folder())
    listed()
    configure("")
    assert listed()["s1"]["last_message"] == "" and b"timeout" not in stored_bytes()


def test_a_forgotten_session_leaves_no_word_and_never_comes_back(home, tree, talk, start_agent):
    record(talk.at, tree / "hooked.py")
    hook("SubagentStop", tree, agent_type="reviewer", last_assistant_message="The jitter is wide")
    hook("Stop", tree)
    start_agent(talk).is_("busy")
    assert found("jitter")
    assert itako("sessions", "forget", "s1").stdout.count("Removed ~/cclogs") == 2
    assert b"jitter" not in stored_bytes() and talk.path.exists() and len(recorded()) == 1
    talk.prompt("More jitter")
    hook("Stop", tree, last_assistant_message="jitter")
    for _ in range(2):
        assert listed() == {} and found("jitter") == [] and itako("brief", cwd=tree).stdout == ""
        assert b"jitter" not in stored_bytes() and "a.py" not in itako("ledger", "--since", "1h").stdout
        shutil.rmtree(places.cache_folder())


def test_the_mark_alone_is_enough_to_forget_a_session(talk):
    listed()
    Store().forget(("claude-code", "s1"))
    assert listed() == {} and found("jitter") == []


@pytest.mark.parametrize("damage", ["garbage", "cut short", "the pages of the turns", "a file in its folder's place"])
def test_a_damaged_index_still_gives_the_true_answer(talk, damage):
    before = listed(), itako("sessions", "show", "s1").stdout
    data = bytearray(index_file().read_bytes())
    with closing(sqlite3.connect(index_file())) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'session_turns'").fetchone()
    data[(page - 1) * 4096 : page * 4096] = b"\xff" * 4096
    write(index_file(), bytes({"garbage": b"x" * 9999, "cut short": data[:5000]}.get(damage, data)))
    if "folder" in damage:
        shutil.rmtree(places.cache_folder())
        write(places.cache_folder(), "")
        assert itako("sessions", "show", "s1").stderr.count("index.sqlite: cannot be written") == 1
    else:
        assert itako("sessions", "show", "s1").stdout == before[1]
    assert listed() == before[0]


def test_several_processes_filling_at_once_count_everything_once(tree):
    for number in range(120):
        Transcript(tree, f"s{number}").prompt("Go").edit("a.py").reply("x" * (20_000 if number else 3_000_000)).edit(
            "a.py"
        )
    fillers = [subprocess.Popen([ITAKO, "sessions", "--json"], stdout=subprocess.PIPE) for _ in range(3)]
    for answer in [json.loads(filler.communicate()[0]) for filler in fillers]:
        assert [(each["edits"], each["tokens"]["input"]) for each in answer] == [(2, 300)] * 120


def test_a_first_read_reports_its_progress_and_can_be_done_in_slices_newest_first(tree):
    for number in range(5):
        os.utime(Transcript(tree, f"s{number}").prompt("Go").path, (1e9 + number, 1e9 + number))
    assert not refresh(Settings(), clock.now(), seconds=0).done
    assert [hit.session.id for hit in search_sessions(["go"], scope_of())] == ["s4"]
    steps = []
    assert refresh(Settings(), clock.now(), progress=lambda *step: steps.append(step)).done
    assert len(steps) == 4 and steps == sorted(steps) and steps[-1][0] == steps[-1][1]


def test_a_deleted_project_keeps_only_its_sessions_short_records(home, tree):
    git(tree, "worktree", "add", "-q", home / "fix")
    record(clock.now(), home / "fix/a.py")
    for event in ("SessionStart", "Stop", "SessionEnd"):
        hook(event, home / "fix", last_assistant_message="Private words")
    for folder in (tree, home / "fix", places.logs_home()):
        shutil.rmtree(folder)
    refresh(Settings(), clock.now() + timedelta(days=1))
    assert b"Private words" in stored_bytes() and known_worktrees()
    refresh(Settings(), clock.now() + timedelta(days=31))
    assert b"Private words" not in stored_bytes() and not known_worktrees()
    assert listed()["s1"]["edits"] == 1


def test_what_was_noted_of_the_plans_and_logs_of_a_deleted_project_goes_after_a_month(home, tree):
    def noted():
        return sorted(
            path.parent.name
            for path in places.state_folder().rglob("*")
            if path.name.startswith(("api", "PLAN")) and path.is_file()
        )

    write(tree / "PLAN.md", checklist("x "))
    itako("plan", "verify", cwd=tree)
    log = itako("logs", "save", "api.md", "Words", cwd=tree).stdout.strip()
    hook("SessionStart", tree)
    before = noted()
    refresh(Settings(), clock.now() + timedelta(days=31))
    assert noted() == before and {"api", "plans", "verify"} <= set(before)
    shutil.rmtree(tree)
    os.unlink(log)
    refresh(Settings(), clock.now() + timedelta(days=10))
    assert noted() == before
    refresh(Settings(), clock.now() + timedelta(days=40))
    assert noted() == []


def released_state(tree, name, **fields):
    """As version 0.1 wrote it."""
    now = clock.now().timestamp()
    old = {"id": name, "main": str(tree), "tree": str(tree), "in_git": True, "started": now - 90, "resumed": now - 90}
    old |= {"seen": now - 60, "last_edit": now - 70, "watched": True, "process": None, "state": "finished", "noted": 3}
    old |= {
        "edits": {"2026-08-10": {"a.py": 2}},
        "commits": [["e94b809" * 5, now - 65, "Add a", ["a.py"]]],
        "answered": 2,
    }
    return write(places.state_folder() / f"sessions/api-12345678/{name}-0.json", json.dumps(old | fields))


def test_the_releases_state_is_taken_over_whole_and_masked(home, tree):
    report = write(home / "cclogs/api/0810_0900-session-open.md", "# Session: 2 edits")
    released_state(tree, "done", message=f"The key is {KEY}")
    released_state(tree, "open", state="running", report=str(report))
    write(places.state_folder() / "sessions/api-12345678/torn.json.damaged", f'{{"message": "{KEY}')
    hook("Stop", tree, "open", last_assistant_message="Carried on")
    hook("SessionEnd", tree, "open")
    assert list(home.glob("cclogs/api/*")) == [report] and "Carried on" in report.read_text()
    told = itako("brief", cwd=tree).stdout
    assert told.count('ended normally: 2 edits in 1 file (a.py ×2), 1 commit ("Add a")') == 2
    assert "The key is [secret]" in told and b"sk-ant" not in stored_bytes()
