"""Agents' histories, beside agentsview and beside only decoding them; the live board; the session hooks."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import timedelta

from tests.benchmarks.bench_ledger import megabytes
from tests.benchmarks.harness import PYTHON, Row, process, side_by_side
from tests.benchmarks.histories import write_history
from tests.support.home import CHECKOUT, ITAKO, write
from tests.support.plans import checklist, commit, edited, save
from tests.support.scope import scope_of
from tests.support.sessions import Agent, Transcript, listed
from tui.agents.board import Board
from tui.base import clock, places

AGENTSVIEW = CHECKOUT / ".tools/agentsview/bin/agentsview"
QUIET = {"AGENTSVIEW_TELEMETRY_ENABLED": "0", "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1", "AGENTSVIEW_NO_DAEMON": "1"}
DECODE = """
import glob, msgspec
decode = msgspec.json.Decoder().decode
for path in glob.glob(".claude/projects/*/*.jsonl"):
    for line in open(path, "rb"):
        decode(line)
"""
FILES, DAYS, SESSIONS_A_DAY, FILES_A_SESSION, EDITS_A_FILE = 10_000, 30, 10, 20, 5


def start_afresh():
    for folder in (places.cache_folder(), places.state_folder()):
        shutil.rmtree(folder, ignore_errors=True)


def first_read_rows(home):
    sessions, edits = write_history(home, 200, clock.now())
    read = process([ITAKO, "sessions", "--live"])
    _, ours, decoding = side_by_side(start_afresh, read, process([sys.executable, "-c", DECODE]), rounds=5)
    found = listed("--since", "40d").values()
    assert (len(found), sum(session["edits"] for session in found)) == (sessions, edits)
    what = f"first read of 200 MB, {sessions} sessions"
    yield Row(what, ours, "ms", "decoding it with msgspec", decoding, 6)
    start = time.perf_counter()
    process(["unshare", "-rn", AGENTSVIEW, "sync"], env=os.environ | QUIET, stderr=subprocess.DEVNULL)()
    yield Row(what, ours, "ms", "agentsview's first `sync`", (time.perf_counter() - start) * 1000, 0.25)
    shutil.rmtree(home / ".agentsview")
    start_afresh()
    yield Row("its memory", megabytes(ITAKO, "sessions", "--live"), "MB", most=100)
    yield from command_rows(home)
    write_history(home, 1800, clock.now(), first=1)
    _, tenfold = side_by_side(start_afresh, read, rounds=1)
    yield Row("first read of 2 GB", tenfold, "ms", "200 MB", ours, 10)
    start_afresh()
    yield Row("its memory", megabytes(ITAKO, "sessions", "--live"), "MB", most=100)
    shutil.rmtree(home / ".claude")
    start_afresh()


def command_rows(home):
    root = write(home / "notes/chart.md", "# chart\n\n### Next action\n- Measure\n").parent
    agents = [
        Agent(Transcript(home / "work/project0", f"live{n}").prompt("Go").reply("Done")).is_("idle") for n in range(10)
    ]
    commands = {"status": 10, "search nowhere": 20, "sessions": None}
    python, *times = side_by_side(
        process(PYTHON), *(process([ITAKO, "--root", root, *c.split()], stderr=subprocess.DEVNULL) for c in commands)
    )
    for (command, most), taken in zip(commands.items(), times, strict=True):
        yield Row(f"`{command}` after it, ten live sessions", taken, "ms", "`python -c pass`", python, most)
    yield from board_rows(agents)
    for agent in agents:
        agent.kill()


def board_rows(agents):
    """The processor time of the looks that the board asks for, with the 30-second tick when it asks for none."""
    board = Board(scope_of())

    def share_of_a_core(meanwhile):
        used = seconds = 0
        for _ in range(20):
            meanwhile()
            start = time.process_time()
            look = board.look(clock.now() + timedelta(seconds=5))
            used, seconds = used + time.process_time() - start, seconds + (look.again_in or 30)
        return 100 * used / seconds

    def work():
        for agent in agents[:6]:
            agent.transcript.edit("a.py").bash("npm test", output="ok\n" * 1000)

    def ask():
        agents[0].transcript.result().call("Bash", command="make")
        agents[0].is_("waiting", "permission prompt")
        assert board.look(clock.now()).sessions[0].live.question == "Allow Bash: make?"

    board.look(clock.now())
    yield Row("the board, ten idle sessions", share_of_a_core(lambda: None), "% of a core", most=0.05)
    for agent in agents[:6]:
        agent.is_("busy")
    yield Row("the board, six of them busy", share_of_a_core(work), "% of a core", most=1)
    yield Row("from a change of state to the board's data", *side_by_side(ask), most=200)


def hook_rows(home):
    tree, now, number = home / "large", clock.now(), 0
    files = [write(tree / f"src/part{n % 200}/file{n}.py", "") for n in range(FILES)]
    save(
        tree / "PLAN.md",
        checklist("x   ") + "".join(f"- [ ] step {n}\n" for n in range(40)),
        now - timedelta(days=DAYS),
    )
    commit(tree, now - timedelta(days=DAYS))
    for session in range(DAYS * SESSIONS_A_DAY):
        for file in files[session * FILES_A_SESSION :][:FILES_A_SESSION]:
            edited(file, now - timedelta(days=DAYS - session / SESSIONS_A_DAY), f"earlier-{session}", EDITS_A_FILE)

    def hook(event):
        def run():
            payload = {"hook_event_name": event, "session_id": f"s{number}", "cwd": str(tree)}
            process([sys.executable, "-EP", "-m", "tui.agents.hooks"], json.dumps(payload).encode())()

        return run

    def work():
        talk = Transcript(tree, f"s{number}", clock.now()).prompt("Go")
        for file in files[:FILES_A_SESSION]:
            edited(write(file, f"{number}"), clock.now(), f"s{number}", EDITS_A_FILE)
            talk.edit(file)
        commit(tree, talk.at)
        talk.bash("git commit -q").reply("Done")

    def next_session():
        nonlocal number
        number += 1

    events = ("SessionStart", "Stop", "PreCompact", "SessionEnd")
    start, *later = map(hook, events)
    python, _, starting, _, *rest = side_by_side(process(PYTHON), next_session, start, work, *later)
    assert len(list(home.glob("cclogs/large/*.md"))) == number  # A hook that fails still exits 0, and would look quick.
    edits = DAYS * SESSIONS_A_DAY * FILES_A_SESSION * EDITS_A_FILE
    for event, taken in zip(events, (starting, *rest), strict=True):
        yield Row(f"{event} hook, {FILES:,} files, {edits:,} edits", taken, "ms", "`python -c pass`", python, 15)


def rows(home):
    yield from first_read_rows(home)
    yield from hook_rows(home)
