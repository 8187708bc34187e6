"""The edit hook and the report, beside bash, flock and jq; the ledger and the logs in commands and in the app."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.app import open_app
from tests.support.home import ITAKO, repository, write
from tests.support.ledger import JQ_REPORT, add, edit_payload, line, record, shell_hook
from tests.support.scope import scope_of
from tui.agents.claude_code.wiring import edit_hook
from tui.base import clock
from tui.records.ledger.hotspots import TodaysHotspots
from tui.records.ledger.read import edits_between

# A child starts with its parent's peak, so the parent has to be small.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def fill(day, lines, repo="/repo"):
    """Edits all through a UTC day, to 2,000 files by six agents."""
    start = datetime.fromisoformat(day).replace(tzinfo=UTC)
    stamps = [f"{start + timedelta(seconds=n):%Y-%m-%dT%H:%M:%SZ}" for n in range(86_400)]
    rests = [line("", f"{repo}/src/part{n % 40}/file{n * 7 % 2000}.ts", f"ag-{n % 6}") for n in range(6000)]
    for first in range(0, lines, 50_000):
        batch = (
            rests[n % 6000].replace('""', f'"{stamps[n * 86_400 // lines]}"') for n in range(first, first + 50_000)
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
    ours, theirs = side_by_side(process([*report, "2020-08-10"]), process(["jq", "-rs", JQ_REPORT, path]), rounds=3)
    yield Row("report, 200,000 lines", ours, "ms", jq, theirs, 0.1)
    small = megabytes(*report, "2020-08-10")
    yield Row("its memory", small, "MB", most=60)
    fill("2020-01-10", 2_000_000)
    yield Row("its memory at 2,000,000 lines", megabytes(*report, "2020-01-10"), "MB", "at 200,000", small, 1.05)

    now, today = datetime(2020, 8, 10, 12, tzinfo=UTC), TodaysHotspots(scope_of())
    appended = "".join(line(now, f"/repo/src/part0/file{n}.ts") for n in range(10))
    follow, afresh, hours = side_by_side(
        lambda: (add("2020-08-10", appended), today.refresh(now)),
        lambda: TodaysHotspots(scope_of()).refresh(now),
        lambda: list(edits_between(now - timedelta(hours=3), now, scope_of())),
        rounds=5,
    )
    yield Row("hotspots after 10 more lines", follow, "ms", "reading the day afresh", afresh, 0.05)
    yield Row("three hours of the 200,000 lines", hours)
    yield from logs(home)
    yield from busy_week(home)


def logs(home):
    for n in range(10_000):
        write(home / f"cclogs/_misc/0810_1200-reviewer-{n}.md", f"# Report {n}\n\n" + "A finding.\n" * 200)
    write(home / "cclogs/_misc/0810_1300-long.md", "# A long log\n" + "A line of the long report, 記録.\n" * 30_000)
    jobs = (process([ITAKO, "logs", *words]) for words in ([], ["read", "long"], ["10000"]))
    newest, read, every = side_by_side(*jobs, rounds=5)
    yield Row("`logs` among 10,000", newest, most=200)
    yield Row("`logs read`, 1 MB", read, most=300)
    yield Row("`logs 10000`, with every title", every)
    steps = (("tab", "A long log"), ("", "10,001 logs"), ("enter", "A line of the long report"), ("escape", "[Logs]"))
    first, whole, opened, _ = asyncio.run(in_the_app(home, "ledger", "1 file", steps))
    yield Row("logs tab among 10,000, first screen", first, most=200)
    yield Row("logs tab, every title read", first + whole)
    yield Row("logs tab, opening 1 MB", opened, most=300)


def busy_week(home):
    """Seven days of 200,000 lines each."""
    root = write(home / "notes/chart.md", "# chart\n").parent
    quiet = {"CLAUDE_LEDGER_DIR": str(home / "none")}
    now, api = clock.now(), repository(home / "api")
    for back in range(7):
        fill(str(now.astimezone(UTC).date() - timedelta(days=back)), 200_000, api)
    status = [ITAKO, "--root", root, "status"]
    busy, idle = side_by_side(
        lambda: (record(clock.now(), api / "a.py"), process(status)()), process(status, env=os.environ | quiet)
    )
    yield Row("`status`, 1,400,000 lines that grow", busy, "ms", "no ledger", idle, 1.2)
    opened, narrowed = asyncio.run(in_the_app(home, "history", "[History]", (("tab", " files"), ("z", "Nothing"))))
    yield Row("ledger tab, opening today", opened)
    yield Row("ledger tab, a typed letter", narrowed)


async def in_the_app(home, tab, ready, steps):
    """Median milliseconds from each key to its text on the screen, starting from a tab in a new browse screen."""
    root, rounds = write(home / "notes/chart.md", "# chart\n\n### Next action\n- Measure\n").parent, []
    async with open_app(root) as user:
        for _ in range(3):
            await user.browse(tab)
            await user.sees(ready)
            rounds.append([await timed(user, key, text) for key, text in steps])
            await user.press("escape")
    return map(statistics.median, zip(*rounds, strict=True))


async def timed(user, key, text):
    start = time.perf_counter()
    if key:
        user.send(key)
    await user.sees(text)
    return (time.perf_counter() - start) * 1000
