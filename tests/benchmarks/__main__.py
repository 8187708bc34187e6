"""`make bench ARGS="ledger app"`: each `bench_NAME.py` has a `rows(home)`, which runs in its own scratch home."""

import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import scratch_home


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def line(row):
    measure = row.value / row.baseline_value if row.baseline else row.value
    against = f"{row.baseline}: {figure(row.baseline_value)} {row.unit}" if row.baseline else ""
    target = "" if row.most is None else f"≤ {row.most:g}{'×' if row.baseline else ' ' + row.unit}"
    verdict = " **missed**" if row.most is not None and measure > row.most else ""
    ratio = f"{measure:.2f}×" if row.baseline else ""
    return f"| {row.what} | {figure(row.value)} {row.unit} | {against} | {ratio} | {target}{verdict} |"


names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in names:
    print(f"\n### {name}\n\n| what | measured | beside | ratio | target |\n|---|---|---|---|---|")
    module = import_module(f"tests.benchmarks.bench_{name}")
    with scratch_home() as home:
        for row in module.rows(home):
            print(line(row), flush=True)
