"""`make bench ARGS="ledger app"`. Each `bench_NAME.py` runs in its own scratch home.

It has either `rows(home)`, which gives Rows, or `table(home)`, which gives the lines of a table of its own.
"""

import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import figure, scratch_home


def table(rows):
    yield "| what | measured | beside | ratio | target |\n|---|---|---|---|---|"
    for row in rows:
        measure = row.value / row.baseline_value if row.baseline else row.value
        against = f"{row.baseline}: {figure(row.baseline_value)} {row.unit}" if row.baseline else ""
        target = "" if row.most is None else f"≤ {row.most:g}{'×' if row.baseline else ' ' + row.unit}"
        verdict = " **missed**" if row.most is not None and measure > row.most else ""
        ratio = f"{measure:.2f}×" if row.baseline else ""
        yield f"| {row.what} | {figure(row.value)} {row.unit} | {against} | {ratio} | {target}{verdict} |"


names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in names:
    print(f"\n### {name}\n")
    module = import_module(f"tests.benchmarks.bench_{name}")
    with scratch_home() as home:
        for line in module.table(home) if hasattr(module, "table") else table(module.rows(home)):
            print(line, flush=True)
