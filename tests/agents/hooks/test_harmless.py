import fcntl
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from tests.support.home import git, itako, repository, write
from tests.support.ledger import record
from tests.support.plans import checklist
from tests.support.sessions import Transcript, listed
from tui.agents import failures
from tui.base import clock, places
from tui.index.database import index_file

# The hook, with each pause counted in place of taken, on a clock that moves only by them.
COUNTING = """
import sqlite3, subprocess, sys, time, types
subprocess.time = types.SimpleNamespace(sleep=time.sleep)
waited, connect = 0.0, sqlite3.connect
def sleep(seconds):
    global waited
    waited += seconds
class Counted(sqlite3.Connection):
    def execute(self, *given):
        try:
            return super().execute(*given)
        except sqlite3.OperationalError:
            sleep(self.timeout)
            raise
def counted(path, timeout=0, **options):
    database = connect(path, 0, factory=Counted, **options)
    database.timeout = timeout
    return database
time.sleep, time.monotonic, sqlite3.connect = sleep, lambda: waited, counted
from tui.agents.hooks.__main__ import main
main()
print(waited, file=sys.stderr)
"""


def run(event, folder, session="s1", **fields):
    payload = json.dumps({"hook_event_name": event, "cwd": str(folder), "session_id": session, **fields})
    done = subprocess.run([sys.executable, "-c", COUNTING], input=payload, capture_output=True, text=True, check=True)
    return done.stdout, float(done.stderr)


def test_with_every_lock_stuck_no_hook_waits_a_second_and_no_report_is_lost(home, tree):
    write(tree / "PLAN.md", checklist("x "))
    record(clock.now(), tree / "a.py", session="earlier")
    run("Stop", tree, "earlier", last_assistant_message="Earlier work")
    write(tree / "PLAN.md", checklist("xx"))
    with ExitStack() as held:
        for top in (places.state_folder(), places.cache_folder(), places.logs_home()):
            for folder in (top, *filter(os.path.isdir, top.rglob("*"))):
                held.callback(os.close, lock := os.open(folder, os.O_RDONLY))
                fcntl.flock(lock, fcntl.LOCK_EX)
        held.enter_context(closing(sqlite3.connect(index_file()))).execute("BEGIN IMMEDIATE")
        briefing, waited = run("SessionStart", tree)
        assert "Earlier work" in briefing and 0 < waited <= 1
        Transcript(tree).prompt("Clamp the jitter").edit("b.py")
        for event in ("SubagentStop", "Stop", "SessionEnd"):
            assert run(event, tree, agent_type="reviewer", last_assistant_message="Done")[1] <= 1
    assert len(list(home.glob("cclogs/api/*"))) == 3 and listed()["s1"]["title"] == "Clamp the jitter"


@pytest.mark.skipif(sys.platform != "linux", reason="macOS refuses such names")
def test_a_repository_and_a_file_whose_names_are_not_utf8_work(home):
    name = os.fsdecode("会計".encode("cp932"))
    tree, link = repository(home / name), home / "link"
    link.symlink_to(tree)
    run("SessionStart", link)
    record(clock.now(), link / "a.py")
    write(tree / f"{name}.txt", "")
    git(tree, "add", ".")
    git(tree, "commit", "-q", "-m", "Add it")
    run("Stop", link, last_assistant_message="Added")
    run("SubagentStop", link, agent_type="reviewer", last_assistant_message="Fine")
    assert '1 edit in 1 file (a.py ×1), 1 commit ("Add it")' in itako("brief", cwd=tree).stdout
    assert (
        listed()["s1"]["edits"] == 1 and len(list(home.glob("cclogs/*/*"))) == 2 and failures.recent(clock.now()) == []
    )


def test_the_briefing_names_no_excluded_file_from_a_plan(tree):
    write(places.settings_file(), '[ledger]\nexclude = ["*.pem"]')
    write(tree / "PLAN.md", "## Verify\n`check keys/prod.pem`\n\n## Checklist\n- [ ] Rotate keys/prod.pem\n")
    for told in (run("SessionStart", tree)[0], itako("brief", cwd=tree).stdout):
        assert "PLAN.md" in told and "pem" not in told
