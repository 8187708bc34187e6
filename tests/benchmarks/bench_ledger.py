"""The edit hook and the report, beside bash, flock and jq."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.home import ITAKO
from tests.support.ledger import JQ_REPORT, add, edit_payload, line, shell_hook
from tui.agents.setup.commands import edit_hook
from tui.records.ledger.hotspots import TodaysHotspots
from tui.records.ledger.projects import covered_projects
from tui.records.ledger.read import Exclusion, edits_between

# A child starts with its parent's peak, so the parent has to be small.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def fill(day, lines):
    """Edits all through a UTC day, to 2,000 files by six agents."""
    start = datetime.fromisoformat(day).replace(tzinfo=UTC)
    for first in range(0, lines, 50_000):
        batch = (
            line(start + timedelta(days=n / lines), f"/repo/src/part{n % 40}/file{n * 7 % 2000}.ts", f"ag-{n % 6}")
            for n in range(first, first + 50_000)
        )
        path = add(day, "".join(batch))
    return path


def megabytes(*command):
    return float(subprocess.check_output([sys.executable, "-IS", "-c", PEAK, *command]))


def rows(home):
    jq = subprocess.check_output(["jq", "--version"], text=True).strip()
    hooks = (edit_hook()["command"], shell_hook())
    for what, lines in (("edit hook", 5), ("edit hook, 1 MB payload", 25_000)):
        original = 'const greeting = "hello, " + name + "!";\n' * lines
        payload = json.dumps(edit_payload("/repo/a.ts", tool_response={"originalFile": original})).encode()
        ours, theirs = side_by_side(*(process(["sh", "-c", hook], payload) for hook in hooks), rounds=41)
        yield Row(what, ours, "ms", f"bash, flock and {jq}", theirs, 0.5)

    report = [ITAKO, "ledger", "--utc"]
    path = fill("2020-08-10", 200_000)
    ours, theirs = side_by_side(process([*report, "2020-08-10"]), process(["jq", "-rs", JQ_REPORT, path]), rounds=5)
    yield Row("report, 200,000 lines", ours, "ms", jq, theirs, 0.1)
    small = megabytes(*report, "2020-08-10")
    yield Row("its memory", small, "MB", most=60)
    fill("2020-01-10", 2_000_000)
    yield Row("its memory at 2,000,000 lines", megabytes(*report, "2020-01-10"), "MB", "at 200,000", small, 1.05)

    now, today = datetime(2020, 8, 10, 12, tzinfo=UTC), TodaysHotspots(Exclusion())
    appended = "".join(line(now, f"/repo/src/part0/file{n}.ts") for n in range(10))
    follow, afresh, hours, covered = side_by_side(
        lambda: (add("2020-08-10", appended), today.refresh(now)),
        lambda: TodaysHotspots(Exclusion()).refresh(now),
        lambda: list(edits_between(now - timedelta(hours=3), now, Exclusion())),
        lambda: covered_projects(home, now, Exclusion()),
        rounds=5,
    )
    yield Row("hotspots after 10 more lines", follow, "ms", "reading the day afresh", afresh, 0.05)
    yield Row("three hours of the 200,000 lines", hours)
    yield Row("covered projects, once cached", covered)
