"""Hearing back from a worker, what waiting costs, and listing many requests."""

import asyncio
import statistics
import subprocess
import time
from pathlib import Path

from tests.benchmarks.harness import PYTHON, Row, process, side_by_side
from tests.support.app import open_app
from tests.support.cowork import answer, ours, root_in
from tests.support.home import ITAKO, repository, write
from tui.base import clock
from tui.base.project import project_at, remember
from tui.records.cowork.brief import compose

IDLE_SECONDS = 5


def waiting(tree):
    wait = subprocess.Popen([ITAKO, "cowork", "new", "Task", "--wait"], cwd=tree, stdout=subprocess.PIPE, text=True)
    path = Path(wait.stdout.readline().strip())
    wait.stdout.readline()
    time.sleep(0.7)
    return wait, path


def save_to_answer(tree):
    wait, path = waiting(tree)
    with wait:
        start = time.perf_counter()
        answer(path, "status: completed\nreview_output: README.md")
        assert wait.stdout.readline().startswith("COMPLETED")
        taken = (time.perf_counter() - start) * 1000
        wait.stdout.read()
    return taken


def idle_share(tree):
    wait, _ = waiting(tree)

    def used():
        return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{wait.pid}/task").glob("*/schedstat"))

    with wait:
        before = used()
        time.sleep(IDLE_SECONDS)
        share = (used() - before) / 1e9 / IDLE_SECONDS * 100
        wait.terminate()
    return share


def listing(tree, number):
    for index in range(number):
        identifier = f"20260520-1800-{index:04x}"
        text = compose(identifier, f"Request {index}", tree, ["README.md"], True, clock.now())
        write(tree / f"ops/active/cowork-pending-{identifier}.md", text)
    return process([ITAKO, "cowork", "list"], cwd=tree)


async def timed(user, text, start):
    await user.sees(text)
    return (time.perf_counter() - start) * 1000


async def save_to_notice(root):
    times = []
    async with open_app(root) as user:
        for number in range(7):
            path = ours(root, f"Task {number}")
            await user.sees(f"Task {number}")
            await asyncio.sleep(0.3)
            start = time.perf_counter()
            answer(path)
            times.append(await timed(user, f"has ended: Task {number}", start))
    return statistics.median(times)


async def opening_the_tab(root, tree):
    remember(project_at(tree))
    times = []
    async with open_app(root) as user:
        await user.sees("Request ")
        await user.browse("plans")
        for _ in range(5):
            await asyncio.sleep(0.5)
            start = time.perf_counter()
            await user.press("tab")
            times.append(await timed(user, "> waiting", start))
            await user.press("shift+tab")
    return statistics.median(times)


def rows(home):
    tree = repository(home / "project")
    yield Row("worker's save to COMPLETED", statistics.median(save_to_answer(tree) for _ in range(7)), most=100)
    if Path("/proc/self/schedstat").exists():
        yield Row("CPU while waiting", idle_share(tree), "% of a core", most=0.05)
    jobs = listing(home / "many", 1000), listing(home / "more", 10_000), process(PYTHON)
    thousand, ten_thousand, python = side_by_side(*jobs, rounds=3)
    yield Row("cowork list, 1,000 requests", thousand, most=300)
    yield Row("cowork list, 1,000 requests", thousand, baseline="python -c pass", baseline_value=python)
    yield Row("cowork list, 10,000 requests", ten_thousand, baseline="1,000", baseline_value=thousand, most=10)
    root = root_in(home)
    yield Row("app: worker's save to the notice", asyncio.run(save_to_notice(root)), most=100)
    yield Row("app: the cowork tab, 1,000 requests", asyncio.run(opening_the_tab(root, home / "many")), most=300)
