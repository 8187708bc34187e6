"""Hearing back from a worker, what waiting costs, and listing many requests."""

import statistics
import subprocess
import time
from pathlib import Path

from tests.benchmarks.harness import PYTHON, Row, process, side_by_side
from tests.support.cowork import answer
from tests.support.home import ITAKO, repository, write
from tui.base import clock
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
