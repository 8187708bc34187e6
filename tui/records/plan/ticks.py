"""When items were ticked, from git's history and the working copy."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.files import read_text
from tui.base.problem import Problem
from tui.base.project import project_at
from tui.records.plan.finding import find_plans, is_worth_searching, last_changed
from tui.records.plan.model import Plan
from tui.records.plan.preferences import pinned_names
from tui.records.plan.reading import may_read, parse_plan, read_plan, scoped
from tui.records.plan.sightings import Tick, former_names, sight
from tui.records.plan.versions import in_tree, texts_at
from tui.records.scope import Scope

# Past this much text, only some of the commits in the range are read: the same items, with coarser times.
_MOST_TEXT = 600_000

_Version = tuple[float, str]


class Finished(NamedTuple):
    at: datetime
    """The earliest evidence: the file's time when we first saw the tick, or the commit that holds it."""
    text: str
    plan: Path


def finished_between(tree: Path, start: datetime, end: datetime, scope: Scope) -> list[Finished]:
    """The items ticked from `start` up to `end`, oldest first. A plan that cannot be read has none.

    What is ticked in the first version that we know of has no date, and is left out.
    """
    project, tree, since = project_at(tree), Path(os.path.realpath(tree)), start.timestamp()
    plans = find_plans(tree, quick=not is_worth_searching(tree, since), named=pinned_names(project))
    paths = [path for path in plans if last_changed(path) >= since and may_read(path, tree, scope)]
    history: dict[Path, list[_Version]] = {}
    with suppress(Problem):
        history = _committed(tree, paths, since, end.timestamp()) if project.in_git else {}
    found: list[Finished] = []
    for path in paths:
        with suppress(Problem):
            versions = history.get(path, [])
            # A checkout gives every plan a new time, and changes none.
            if [text for _, text in versions] == [not os.path.isdir(path) and read_text(path)]:
                continue
            plan = read_plan(path, items_only=True)
            if not plan.is_guide:
                seen = zip(plan.items, scoped(plan, tree, scope).items, strict=True)
                hidden = {item.text for item, shown in seen if shown.hidden}
                found += (
                    each._replace(text=scope.masked(each.text))
                    for each in _finished(tree, plan, versions)
                    if start <= each.at < end and each.text not in hidden and not scope.hides_line(each.text, tree)
                )
    return sorted(found, key=lambda finished: finished.at)


def _finished(tree: Path, plan: Plan, versions: Sequence[_Version]) -> Iterator[Finished]:
    seen = sight(tree, plan).ticks
    committed: dict[str, tuple[Tick, str]] = {}
    last: Plan | None = None
    for at, text in versions:
        with suppress(Problem):
            version = plan if text == plan.text else parse_plan(text, plan.path, items_only=True)
            committed, last = _carried_over(committed, last, version, at), version
    current = _carried_over(committed, last, plan, math.inf)
    # An item that was ticked, committed and then tidied out of the plan was finished all the same.
    kept = set(former_names(list(plan.keyed()), list(committed)).values())
    for key, (tick, text) in ({key: committed[key] for key in committed if key not in kept} | current).items():
        sighted = seen.get(key, tick)
        if tick.witnessed or sighted.witnessed:
            yield Finished(datetime.fromtimestamp(min(tick.by, sighted.by)).astimezone(), text, plan.path)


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


def _committed(tree: Path, paths: Sequence[Path], start: float, end: float) -> dict[Path, list[_Version]]:
    """Of each plan, the last version before the range and then those in it. Two processes serve all the plans."""
    from tui.base.git import commits

    names = {name: path for path in paths if os.path.isfile(path) and (name := in_tree(tree, path))}
    if not names:
        return {}
    since = f"--since=@{math.ceil(start)} +0000"
    log = commits(tree, since, "--topo-order", "--name-only", "-c", "--", *(f":(literal){name}" for name in names))
    wanted: list[tuple[Path, float, str]] = []
    for name, path in names.items():
        # A name that is not UTF-8 comes back with U+FFFD in it.
        own = [commit for commit in reversed(log) if os.fsencode(name).decode(errors="replace") in commit.files]
        inside = [commit for commit in own if commit.at.timestamp() < end]
        step = math.ceil(len(inside) * os.path.getsize(path) / _MOST_TEXT) or 1
        wanted.append((path, start - 1, f"{own[0].sha}^:{name}" if own else f"HEAD:{name}"))
        wanted += [(path, c.at.timestamp(), f"{c.sha}:{name}") for c in (*inside[:1], *inside[1:][::-step][::-1])]
    versions = defaultdict(list)
    for (path, at, _), text in zip(wanted, texts_at(tree, [name for _, _, name in wanted]), strict=True):
        if text is not None:
            versions[path].append((at, text))
    return versions
