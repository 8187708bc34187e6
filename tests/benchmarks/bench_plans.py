"""The session hooks in a large repository with a month of ledger, and `plan` on a long feature list."""

import asyncio
import json
import sys
import time
from datetime import timedelta

from tests.benchmarks.harness import PYTHON, Row, process, side_by_side
from tests.support.app import open_app
from tests.support.home import ITAKO, write
from tests.support.plans import checklist, commit, edited, save
from tui.base import clock
from tui.base.project import project_at, remember
from tui.records.plan import finished_between
from tui.records.plan.own_lines import OPT_IN

FILES, DAYS, SESSIONS_A_DAY, FILES_A_SESSION, EDITS_A_FILE, FEATURES = 10_000, 30, 10, 20, 5, 2_000
PROJECTS = 19


def busy_repository(tree, now):
    files = [write(tree / f"src/part{n % 200}/file{n}.py", "") for n in range(FILES)]
    steps = "".join(f"- [ ] step {n}\n" for n in range(40))
    save(tree / "PLAN.md", f"{checklist('x   ')}{steps}\n## Progress\n{OPT_IN}\n", now - timedelta(days=DAYS))
    commit(tree, now - timedelta(days=DAYS))
    for session in range(DAYS * SESSIONS_A_DAY):
        when = now - timedelta(days=DAYS - session / SESSIONS_A_DAY)
        for file in files[session * FILES_A_SESSION :][:FILES_A_SESSION]:
            edited(file, when, f"earlier-{session}", EDITS_A_FILE)
    return files


def hook_rows(home):
    tree, number = home / "large", 0
    files = busy_repository(tree, clock.now())

    def hook(event):
        def run():
            payload = {"hook_event_name": event, "session_id": f"s{number}", "cwd": str(tree)}
            process([sys.executable, "-EP", "-m", "tui.agents.hooks"], json.dumps(payload).encode())()

        return run

    def work():
        for file in files[:FILES_A_SESSION]:
            edited(write(file, f"{number}"), clock.now(), f"s{number}", EDITS_A_FILE)
        commit(tree, clock.now())

    def next_session():
        nonlocal number
        number += 1

    events = ("SessionStart", "Stop", "PreCompact", "SessionEnd")
    start, *later = map(hook, events)
    python, _, starting, _, *rest = side_by_side(process(PYTHON), next_session, start, work, *later)
    # A hook that fails still exits 0, and would look quick.
    assert len(list(home.glob("cclogs/large/*.md"))) == number == (tree / "PLAN.md").read_text().count("(itako-tui)")
    edits = DAYS * SESSIONS_A_DAY * FILES_A_SESSION * EDITS_A_FILE
    for event, taken in zip(events, (starting, *rest), strict=True):
        yield Row(f"{event} hook, {FILES:,} files, {edits:,} edits", taken, "ms", "`python -c pass`", python, 15)


def feature_rows(home):
    tree, now = home / "features", clock.now()
    for done in range(1000, 1011):
        features = [
            {"category": "functional", "description": f"Feature {n}", "steps": ["open", "look"], "passes": n < done}
            for n in range(FEATURES)
        ]
        commit(tree, now - timedelta(hours=1011 - done)) if done > 1000 else None
        write(tree / "feature_list.json", json.dumps(features, indent=2))
    plan, finished = side_by_side(
        process([ITAKO, "plan"], cwd=tree), lambda: finished_between(tree, now - timedelta(days=1), clock.now())
    )
    yield Row(f"`plan` on {FEATURES:,} features, one tick uncommitted", plan, most=200)
    yield Row("items ticked in a day, over 10 commits of that list", finished)


def growth_rows(home):
    def plan_of(name, items):
        feature = {"description": "A feature", "steps": ["open", "look"], "passes": False}
        features = json.dumps([feature | {"id": n} for n in range(items)], indent=2)
        steps = "".join(f"### Step {n}\n\n- [ ] step {n}\n" for n in range(items))
        path = write(home / f"{name}-{items}" / name, features if name.endswith(".json") else steps)
        return process([ITAKO, "plan"], cwd=path.parent)

    for name in ("feature_list.json", "PLAN.md"):
        usual, tenfold = side_by_side(plan_of(name, FEATURES), plan_of(name, 10 * FEATURES), rounds=3)
        yield Row(f"`plan` on a {name} of {10 * FEATURES:,} items", tenfold, "ms", f"{FEATURES:,} items", usual, 10)


async def tab_times(home):
    for number in range(PROJECTS):
        write(home / f"project{number}/PLAN.md", checklist("x  "))
        commit(home / f"project{number}", clock.now())
        remember(project_at(home / f"project{number}"))
    async with open_app(write(home / "itako/chart.md", "### Next action\n- rest\n").parent) as user:
        await user.browse("logs")
        start = time.perf_counter()
        user.send("tab")
        await user.sees("PLAN.md")
        first = time.perf_counter() - start
        await user.sees(f"{PROJECTS + 1} plans")  # With that of the large repository.
        return first * 1000, (time.perf_counter() - start) * 1000


def rows(home):
    yield from hook_rows(home)
    yield from feature_rows(home)
    yield from growth_rows(home)
    first, whole = asyncio.run(tab_times(home))
    yield Row("the plans tab: first plan on screen", first)
    yield Row(f"the plans tab: all {PROJECTS + 1} projects", whole)
