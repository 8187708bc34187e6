import json
import subprocess
import sys
from datetime import timedelta

import pytest

from tests.support.home import configure, git, itako, repository, write
from tests.support.plans import checklist, commit, edited
from tui.agents.hooks.session import handle
from tui.base import clock, words
from tui.base.settings import Settings
from tui.records.logs import project_of
from tui.records.plan import finished_between
from tui.records.scope import Scope
from tui.records.sessions import process

OPTED_IN = checklist("x ", "touch ran") + "\n## Progress\n<!-- itako-tui: auto-progress -->\n"
# Stands in for Claude Code: runs the hook through a shell, then stays until it is killed.
AGENT = """
import subprocess, sys
hook = "import json,sys; from tui.agents.hooks.session import handle; from tui.base.clock import now;"
hook += "handle(json.loads(sys.argv[1]), now())"
subprocess.run(["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", hook, sys.argv[1]])
print(flush=True)
sys.stdin.read()
"""


def payload(event, tree, session="s1", **fields):
    return {"hook_event_name": event, "cwd": str(tree), "session_id": session, **fields}


def hook(event, tree, session="s1", **fields):
    printed = handle(payload(event, tree, session, **fields), clock.now())
    return printed and json.loads(printed)["hookSpecificOutput"]["additionalContext"]


def edit(file, session="s1", times=1):
    edited(write(file, f"{clock.now()}"), clock.now(), session, times)


def reports(home):
    return sorted(home.glob("cclogs/*/*"))


def test_session_keeps_one_private_report_up_to_date(home, tree):
    assert hook("SessionStart", tree) == ""
    edit(tree / "a.py", times=2)
    assert hook("Stop", tree, last_assistant_message="First.") == ""
    edit(tree / "src/b.py")
    sha = commit(tree, clock.now(), "Add b")
    hook("PreCompact", tree)
    hook("Stop", tree / "src", last_assistant_message="# All\ndone.")
    hook("SessionEnd", tree)
    [report] = reports(home)
    for expected in ("- 2x a.py\n- 1x src/b.py", f"- {sha[:7]} Add b", "> # All\n> done.", "ended normally"):
        assert expected in report.read_text()
    assert "Start" not in report.read_text()
    assert project_of(report) == tree and report.stat().st_mode & 0o077 == 0
    briefing = hook("SessionStart", tree, "s2")
    assert "3 edits in 2 files (a.py ×2, src/b.py ×1), 1 commit" in briefing and str(report) in briefing


def test_session_that_did_nothing_here_leaves_nothing(home, tree):
    plan = write(tree / "PLAN.md", OPTED_IN)
    hook("SessionStart", tree)
    edit(repository(home / "other") / "a.py")
    edit(tree / "a.py", "someone-else")
    commit(tree, clock.now())
    hook("Stop", tree, last_assistant_message="Only looked.")
    hook("SessionEnd", tree)
    assert reports(home) == [] and plan.read_text() == OPTED_IN and not (tree / "ran").exists()


def test_amended_commit_counts_once_and_a_pulled_one_not_at_all(home, tree):
    git(home, "clone", "-q", tree, "theirs")
    hook("SessionStart", tree)
    commit(home / "theirs", clock.now(), "Theirs")
    git(tree, "pull", "-q", home / "theirs")
    commit(tree, clock.now(), "Draft")
    hook("Stop", tree)
    git(tree, "commit", "-q", "--amend", "--allow-empty", "-m", "Final")
    hook("SessionEnd", tree)
    assert '1 commit ("Final")' in hook("SessionStart", tree, "s2")


def test_transcript_gives_the_last_words_and_tells_the_users_commit_from_the_agents(home, tree):
    def entry(kind, seconds, **block):
        at = (start + timedelta(seconds=seconds)).isoformat()
        return json.dumps({"type": kind, "timestamp": at, "message": {"content": [block]}}) + "\n"

    start = clock.now()
    lines = entry("assistant", 1, text="Committing now.") + entry("assistant", 10, id="t", name="Bash", input={})
    transcript = write(home / "t.jsonl", lines + entry("user", 12, tool_use_id="t") + "{torn")
    hook("SessionStart", tree, transcript_path=str(transcript))
    commit(tree, start + timedelta(seconds=11), "By the agent")
    commit(tree, start + timedelta(seconds=60), "By the user")
    handle(payload("SessionEnd", tree), start + timedelta(seconds=90))
    text = reports(home)[0].read_text()
    assert "By the agent" in text and "By the user" not in text and "> Committing now." in text


@pytest.mark.parametrize(
    ("events", "ending"),
    [
        (["edit"], "ended mid-turn"),
        (["edit", "Stop", "edit"], "ended mid-turn"),
        (["edit", "StopFailure"], "ended on an API error"),
        (["edit", "SessionEnd", "StopFailure"], "ended on an API error"),
        (["edit", "StopFailure", "Stop"], "ended normally"),
    ],
)
def test_briefing_says_how_a_session_ended(tree, events, ending):
    for event in ("SessionStart", *events, *{"SessionEnd"}.difference(events)):
        edit(tree / "a.py") if event == "edit" else hook(event, tree)
    assert ending in hook("SessionStart", tree, "s2")


def test_api_error_is_known_from_the_transcript_when_its_hook_never_ran(home, tree):
    error = {"type": "assistant", "isApiErrorMessage": True, "message": {"content": [{"text": "API Error: 529"}]}}
    edit(tree / "a.py")
    hook("SessionEnd", tree, transcript_path=str(write(home / "t.jsonl", json.dumps(error))))
    assert "ended on an API error: API Error: 529" in reports(home)[0].read_text()


@pytest.mark.parametrize("with_proc", [True, False])
def test_a_process_is_known_by_its_number_and_start(monkeypatch, with_proc):
    if not with_proc:
        monkeypatch.setattr(process, "_look_up", process._from_ps)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        monkeypatch.setattr("os.getppid", lambda: child.pid)
        agent = process.calling_agent()
        assert process.is_running(agent)
        assert process.is_running(process.Process(agent.pid, "earlier", agent.space)) is False
        assert process.is_running(process.Process(agent.pid, agent.born, "another machine")) is None
    assert process.is_running(agent) is False


def test_session_is_called_killed_only_once_its_process_is_gone(home, tree):
    command = [sys.executable, "-c", AGENT, json.dumps(payload("SessionStart", tree))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        agent.stdout.readline()
        edit(tree / "a.py")
        assert "still running: 1 edit" in hook("SessionStart", tree, "s2")
        edit(tree / "a.py")
        commit(tree, clock.now(), "Last act")
        agent.kill()
    assert "killed without warning: 2 edits in 1 file (a.py ×2), 1 commit" in hook("SessionStart", tree, "s3")
    [report] = reports(home)
    assert "killed" in report.read_text() and "Last act" in report.read_text()


def test_session_known_only_to_the_ledger_is_told_without_a_guess_at_its_end(tree):
    edit(tree / "a.py", "older")
    assert "no end recorded: 1 edit in 1 file (a.py ×1)" in itako("brief", cwd=tree).stdout


def test_hooks_installed_mid_session_still_report_its_earlier_edits(home, tree):
    edited(tree / "a.py", clock.now() - timedelta(hours=30))
    hook("Stop", tree)
    assert "- 1x a.py" in reports(home)[0].read_text()


def test_no_hook_writes_in_a_repository_even_where_a_plan_once_asked_for_it(home, tree):
    write(tree / "PLAN.md", OPTED_IN)
    commit(tree, clock.now())
    hook("SessionStart", tree)
    edit(tree / "a.py")
    before = {path: path.stat().st_mtime_ns for path in tree.rglob("*")}
    for event in ("Stop", "PreCompact", "StopFailure", "SessionEnd", "SessionStart"):
        hook(event, tree)
    assert {path: path.stat().st_mtime_ns for path in tree.rglob("*")} == before and len(reports(home)) == 1


def test_stop_dates_an_uncommitted_tick_even_in_a_plan_that_the_session_made(tree):
    start = clock.now() - timedelta(seconds=1)
    hook("SessionStart", tree)
    write(tree / "PLAN.md", checklist("x "))
    hook("Stop", tree)
    between = clock.now()
    write(tree / "PLAN.md", checklist("xx"))
    assert finished_between(tree, start, between, Scope(Settings()))[0].text == "parse the header"


def test_briefing_holds_nothing_of_the_chart_or_of_a_project_with_the_same_slug(home):
    ours, theirs = repository(home / "認証"), repository(home / "請求")
    (ours / "PLAN.md").symlink_to(write(ours / "chart.md", "- [ ] see the doctor\n"))
    (ours / "PLANS.md").symlink_to(write(theirs / "PLAN.md", checklist(" ")))
    edit(theirs / "a.py")
    hook("SessionEnd", theirs)
    assert hook("SessionStart", ours, "s2") == itako("brief", cwd=ours).stdout == ""


def test_briefing_borrows_no_command_from_a_plan_outside_the_tree(home, tree):
    (tree / "PLAN.md").symlink_to(write(home / "other/PLAN.md", checklist(" ", "make theirs")))
    write(tree / "feature_list.json", '[{"description": "ours", "passes": false}]')
    briefing = hook("SessionStart", tree)
    assert "1. ours" in briefing and "theirs" not in briefing


def test_excluded_files_are_in_no_report_plan_or_briefing(home, tree):
    configure('[ledger]\nexclude = ["secret*"]')
    plan = write(tree / "PLAN.md", OPTED_IN)
    hook("SessionStart", tree)
    for name in ("secret.txt", "later.py", "a.py"):
        edit(tree / name)
    commit(tree, clock.now(), "Add secret.txt")
    hook("SessionEnd", tree)
    assert "secret" not in reports(home)[0].read_text() + plan.read_text()
    configure('[ledger]\nexclude = ["secret*", "later.py"]')
    assert "1 edit in 1 file (a.py ×1)" in hook("SessionStart", tree, "s2")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_briefing_stays_within_its_limit_and_keeps_the_last_session_whole(home, tree, language):
    words.speak(language)
    write(tree / "PLAN.md", f"## Verify\n`make {'x' * 190}`\n- [ ] {'長' * 5000}\n")
    for session in "abcde":
        for number in range(5):
            edit(tree / f"{'d' * 200}/{session}{number}\n.py", session)
        hook("SessionEnd", tree, session)
    briefing = hook("SessionStart", tree, "next")
    assert len(briefing) <= 2000 and "e0 .py" in briefing and str(reports(home)[-1]) in briefing
    assert ("直近のセッション" in briefing) == (language == "ja")


@pytest.mark.parametrize("fields", [{"session_id": None}, {"cwd": 3}, {"session_id": "../../\ud800"}, {"cwd": "/gone"}])
def test_odd_payloads_do_no_harm(home, tree, fields):
    for event in ("SessionStart", "Stop", "SessionEnd"):
        assert handle(payload(event, tree) | fields, clock.now()) == ""
    assert {path.name for path in home.iterdir()} <= {"api", ".local", ".cache"}
