"""Every command, hook and screen, on an empty home, a month of use, a year, and ten times a year."""

import json
import subprocess
import sys
from collections import defaultdict
from statistics import median

from tests.benchmarks.harness import PYTHON, figure, process, scratch_home, side_by_side
from tests.benchmarks.histories import write_history
from tests.benchmarks.terminal import ONE_LINE_APP, Terminal, first_paints
from tests.support.charts import chart_of, make_root
from tests.support.home import ITAKO, configure, repository
from tests.support.ledger import edit_payload
from tests.support.year import RARE, fill_home
from tui.agents.claude_code.wiring import edit_hook
from tui.app.actions import TABS
from tui.base import clock
from tui.companion.root import remember_root

SIZES = {"empty": None, "a month": (30, 1), "a year": (365, 1), "ten times a year": (365, 10)}
COMMANDS = (
    *("--version", "memo x", "status", "skip", "later", "away", "archive", "backups", "config", "personas"),
    *("ledger", "ledger --hot", "logs", "logs save x.md x", "cowork new x", "cowork list", "plan", "brief"),
    *(f"search {RARE}", "review --day", "review --week", "install --dry-run", "uninstall --yes", "doctor"),
)
EVENTS = ("SubagentStop", "SessionStart", "Stop", "PreCompact", "SessionEnd")


def table(_):
    cells = defaultdict(list)
    for size in SIZES.values():
        with scratch_home() as home:
            configure("[notify]\ndesktop = false")
            if size:
                root, project = fill_home(home, clock.now(), *size), home / "projects/project-00"
                write_history(home, 20 * size[1], clock.now())
            else:
                root, project = make_root("### Next action\n- Begin\n"), repository(home / "project")
                subprocess.run([ITAKO, "plan", "init", "A plan"], cwd=project, input=b"", capture_output=True)
            remember_root(root)
            for what, cell in (*_screens(root), *_commands(project)):
                cells[what].append(cell)
    yield f"| what | {' | '.join(SIZES)} |\n|---|{'---|' * len(SIZES)}"
    yield from (f"| {what} | {' | '.join(row)} |" for what, row in cells.items())


def _commands(project):
    jobs = {
        f"`{words}`": process([ITAKO, *words.split()], cwd=project, stderr=subprocess.DEVNULL) for words in COMMANDS
    }
    jobs["edit hook"] = process(["sh", "-c", edit_hook()["command"]], json.dumps(edit_payload(f"{project}/a")).encode())
    for event in EVENTS:
        payload = {"hook_event_name": event, "session_id": "abc", "cwd": str(project), "agent_type": "reviewer"}
        payload |= {"agent_id": "a1", "last_assistant_message": "Done."}
        jobs[f"{event} hook"] = process([sys.executable, "-EP", "-m", "tui.agents.hooks"], json.dumps(payload).encode())
    python, *times = side_by_side(process(PYTHON), *jobs.values(), rounds=5)
    yield "`python -c pass`, the baseline below", f"{figure(python)} ms"
    yield from ((what, f"{taken / python:.1f}×") for what, taken in zip(jobs, times, strict=True))


def _screens(root):
    ours, base = first_paints(([ITAKO], chart_of(root).next_action.body[:8]), (ONE_LINE_APP, "painted"), rounds=7)
    yield "first paint, beside a one-line app", f"{ours / base:.2f}×"
    times = defaultdict(list)
    with Terminal(ITAKO, size=(160, 45)) as app:
        app.drain(10)
        app.settled()
        for turn in range(3):
            app.send("\x13").drain(0.5)
            times["ctrl+t to the question"].append(app.send("\x14").until("1 Done"))
            app.drain(2)
            app.send("\x0f")
            for tab in TABS:
                first, whole = _shown(app.send(RARE) if tab == "search" else app)
                times[f"{tab} tab, first screen" + ("" if turn else " the first time")].append(first)
                times[f"{tab} tab, complete"].append(whole)
                app.send("\t")
                if tab == "review":
                    app.settled()
            app.send("\x1b").drain(0.5)
            times["palette"].append(app.send("\x10").until("Quit"))
            app.send("\x1b").drain(0.5)
        times["key to paint"] = app.key_times(10)
        memory = app.megabytes()
    yield from ((what, f"{figure(median(taken))} ms") for what, taken in times.items())
    yield "memory after all that", f"{memory:.0f} MB"


def _shown(app):
    """Milliseconds to the first row, which has the cursor, or to the whole tab if it has none; and to the whole."""
    first = []
    whole = app.settled(lambda text, taken: "> " in text and first.append(taken))
    return min([*first, whole]), whole
