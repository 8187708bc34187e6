"""When items were ticked, from git's history and the working copy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.problem import Problem
from tui.base.project import project_at
from tui.records.plan.finding import find_plans, modified, parse_plan, read_plan
from tui.records.plan.model import Plan
from tui.records.plan.sightings import Tick, former_names, sight
from tui.records.plan.versions import in_tree, texts_at

# Past this much text, only some of the commits in the range are read: the same items, with coarser times.
_MOST_TEXT = 600_000


class Finished(NamedTuple):
    at: datetime
    """The earliest evidence: the file's time when we first saw the tick, or the commit that holds it."""
    text: str
    plan: Path


def finished_between(tree: Path, start: datetime, end: datetime) -> list[Finished]:
    """The items ticked from `start` up to `end`, oldest first. A plan that cannot be read has none.

    What is ticked in the first version that we know of has no date, and is left out.
    """
    tree = Path(os.path.realpath(tree))
    found: list[Finished] = []
    for path in find_plans(tree):
        with suppress(Problem):
            if modified(path) >= start.timestamp():
                found += _finished(tree, read_plan(path), start.timestamp(), end.timestamp())
    return sorted(found, key=lambda finished: finished.at)


def _finished(tree: Path, plan: Plan, start: float, end: float) -> Iterator[Finished]:
    seen = sight(tree, plan).ticks
    committed: dict[str, tuple[Tick, str]] = {}
    last: Plan | None = None
    for at, version in _committed(tree, plan, start, end):
        committed = _carried_over(committed, last, version, at)
        last = version
    current = _carried_over(committed, last, plan, math.inf)
    # An item that was ticked, committed and then tidied out of the plan was finished all the same.
    kept = set(former_names(list(plan.keyed()), list(committed)).values())
    for key, (tick, text) in ({key: committed[key] for key in committed if key not in kept} | current).items():
        sighted = seen.get(key, tick)
        at = min(tick.by, sighted.by)
        if (tick.witnessed or sighted.witnessed) and start <= at < end:
            yield Finished(datetime.fromtimestamp(at).astimezone(), text, plan.path)


def _carried_over(
    ticks: dict[str, tuple[Tick, str]], last: Plan | None, version: Plan, at: float
) -> dict[str, tuple[Tick, str]]:
    items = version.keyed()
    ticked = [key for key, item in items.items() if item.done]
    was_open = [key for key, item in last.keyed().items() if not item.done] if last else []
    former = former_names(ticked, list(ticks), was_open)
    renamed = set(former.values())
    removed = {key: value for key, value in ticks.items() if key not in items and key not in renamed}
    return removed | {
        key: (ticks[former[key]][0] if key in former else Tick(at, last is not None), items[key].text) for key in ticked
    }


def _committed(tree: Path, plan: Plan, start: float, end: float) -> Iterator[tuple[float, Plan]]:
    """The last version before the range, then those in it, oldest first."""
    from tui.base.git import commits

    name = in_tree(tree, plan.path)
    if name is None or not project_at(tree).in_git:
        return
    since, until = f"@{math.ceil(start)} +0000", f"@{math.ceil(start) - 1} +0000"
    inside = commits(tree, f"--since={since}", "--topo-order", "--", f":(literal){name}")
    inside = [commit for commit in inside if commit.at.timestamp() < end]
    step = math.ceil(len(inside) * len(plan.text) / _MOST_TEXT) or 1
    chosen = [*commits(tree, "-1", f"--until={until}"), *inside[-1:], *reversed(inside[:-1][::step])]
    for commit, text in zip(chosen, texts_at(tree, name, [commit.sha for commit in chosen]), strict=True):
        with suppress(Problem):
            if text is not None:
                yield commit.at.timestamp(), parse_plan(text, plan.path)
