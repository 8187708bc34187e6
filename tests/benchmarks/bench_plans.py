"""Finding plans in a large repository and among many, and reading long ones."""

import asyncio
import json
import sys
import time
from datetime import timedelta

from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.app import open_app
from tests.support.home import ITAKO, itako, write
from tests.support.plans import checklist, commit
from tui.base import clock
from tui.base.project import project_at, remember
from tui.base.settings import Settings
from tui.records.plan import finished_between
from tui.records.scope import Scope

FILES, FEATURES, PLANS, PROJECTS = 100_000, 2_000, 200, 20


def plan_after_change(path):
    """A plan that has not changed would come from the cache."""
    run = process([ITAKO, "plan"], cwd=path.parent)
    return lambda: (path.touch(), run())


def finding_rows(home):
    """The same plan in a repository of a few files and in one of many, whose index has changed since the last look."""

    def repository_of(files):
        tree = home / f"of-{files}"
        for n in range(files):
            write(tree / f"packages/p{n % 100}/src/m{n // 100 % 100}/file{n}.ts", "")
        for folder in ("", "packages/p1/src/m0"):
            write(tree / folder / "PLAN.md", checklist("x  "))
        commit(tree, clock.now())
        assert "packages/p1/src/m0/PLAN.md" in itako("plan", cwd=tree).stdout
        return tree

    def jobs(tree):
        payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(tree)}).encode()
        hook = process([sys.executable, "-EP", "-m", "tui.agents.hooks"], payload)
        touch = (tree / ".git/index").touch
        return touch, process([ITAKO, "plan"], cwd=tree), touch, hook

    small, large = repository_of(10), repository_of(FILES)
    _, plan, _, start, _, large_plan, _, large_start = side_by_side(*jobs(small), *jobs(large))
    yield Row(f"{FILES:,} files add to `plan`", large_plan - plan, most=50)
    yield Row(f"{FILES:,} files add to SessionStart", large_start - start, most=50)


def many_plans_rows(home):
    for name, count in (("one", 1), ("many", PLANS)):
        for n in range(count):
            write(home / name / f"docs/plans/{n:03}.md", checklist("xxxx" if n else "x   ") + "Some words.\n\n" * 200)
        commit(home / name, clock.now())
    one, many = side_by_side(*(process([ITAKO, "plan"], cwd=home / name) for name in ("one", "many")))
    yield Row(f"`plan` with one unfinished plan among {PLANS}", many, "ms", "that plan alone", one)


def feature_rows(home):
    tree, now = home / "features", clock.now()
    for done in range(1000, 1011):
        features = [
            {"category": "functional", "description": f"Feature {n}", "steps": ["open", "look"], "passes": n < done}
            for n in range(FEATURES)
        ]
        commit(tree, now - timedelta(hours=1011 - done)) if done > 1000 else None
        write(tree / "feature_list.json", json.dumps(features, indent=2))
    plan, changed, finished = side_by_side(
        process([ITAKO, "plan"], cwd=tree),
        plan_after_change(tree / "feature_list.json"),
        lambda: finished_between(tree, now - timedelta(days=1), clock.now(), Scope(Settings())),
    )
    yield Row(f"`plan` on {FEATURES:,} features, one tick uncommitted", plan, most=200)
    yield Row("the same, just after a change", changed, most=200)
    yield Row("items ticked in a day, over 10 commits of that list", finished)


def growth_rows(home):
    def plan_of(name, items):
        feature = {"description": "A feature", "steps": ["open", "look"], "passes": False}
        features = json.dumps([feature | {"id": n} for n in range(items)], indent=2)
        steps = "".join(f"### Step {n}\n\n- [ ] step {n}\n" for n in range(items))
        path = write(home / f"{name}-{items}" / name, features if name.endswith(".json") else steps)
        return plan_after_change(path)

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
        await user.sees(f"{PROJECTS} plans")
        return first * 1000, (time.perf_counter() - start) * 1000


def rows(home):
    yield from finding_rows(home)
    yield from many_plans_rows(home)
    yield from feature_rows(home)
    yield from growth_rows(home)
    first, whole = asyncio.run(tab_times(home))
    yield Row("the plans tab: first plan on screen", first)
    yield Row(f"the plans tab: all {PROJECTS} projects", whole)
