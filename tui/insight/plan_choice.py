"""Which of a working tree's plans is the main one, and why."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from tui.base.problem import Problem
from tui.base.project import Project, branch_of
from tui.base.words import Phrase
from tui.records.plan import Plan, find_plans
from tui.records.plan.cache import PlanCache, Standing
from tui.records.plan.finding import last_changed
from tui.records.plan.layouts import covered_by, kind_of, subject_of, usual_order
from tui.records.plan.preferences import pinned_names
from tui.records.plan.reading import may_read
from tui.records.plan.sightings import last_ticks
from tui.records.scope import Scope

_DAY = 86_400
_WISH_LIST_LAG = 7 * _DAY
_ONE_CHECKOUT = 2.0
_COMMITS_READ = 200


class _Call(NamedTuple):
    """What says outright that a plan is meant, even a finished one. Higher is better, and earlier fields count more."""

    pinned: bool
    folder: int
    branch: bool


class _Weight(NamedTuple):
    """What tells apart plans that are called for alike."""

    like_branch: int
    at_hand: bool
    fresh: int
    """Minus the whole days by which its last activity trails the latest of any plan."""
    worked_on: float
    worked_beside: float
    usual: int
    changed: float


_WHY = {
    "pinned": Phrase("it is pinned; `plan use --clear` undoes that", "固定されているため (`plan use --clear` で解除)"),
    "folder": Phrase("it is the plan of this folder", "このフォルダの計画のため"),
    "branch": Phrase("it is named like this branch", "ブランチと名前が合うため"),
    "unfinished": Phrase("it is unfinished", "未完了の項目があるため"),
    "finished": Phrase("it has a checklist", "チェックリストがあるため"),
    "at_hand": Phrase("it is nearest to this folder", "このフォルダに最も近いため"),
    "worked_on": Phrase("it was edited or ticked most recently", "直近に編集されたか、項目が完了になったため"),
    "worked_beside": Phrase("agents worked in its folder most recently", "直近にそのフォルダで作業があったため"),
    "usual": Phrase("its name and place are the most usual", "最も一般的な名前と場所にあるため"),
    "changed": Phrase("it changed most recently", "最後に更新されたため"),
}


class _Candidate(NamedTuple):
    call: _Call
    weight: _Weight
    path: Path


class Choice(NamedTuple):
    plans: list[Plan]
    """The main one first. No scope has been applied to what is in them."""
    problems: list[Problem]
    why: str
    """Empty where there was no other."""
    more: bool
    paths: list[Path]
    """Of all that may be plans."""


def choose(
    project: Project, scope: Scope, most: int | None, folder: Path | None, edits: Mapping[str, float], *, quick: bool
) -> Choice:
    """Reads only as many plans as it takes. `edits` has the time at which agents last edited each file of the tree."""
    tree, pinned = project.tree, pinned_names(project)
    found = find_plans(tree, folder, quick=quick, named=pinned, also=edits)
    paths = [path for path in found if may_read(path, tree, scope)]
    cache = PlanCache(tree)
    ranked = _in_order(_weighed(project, paths, pinned, folder, edits, quick), cache)
    best = list(islice(ranked, most if most is None or quick else most + 1))
    plans = [plan for candidate, _ in best[:most] if (plan := cache.plan(candidate.path))]
    cache.save(paths)
    why = _why(*best[0], *best[1]) if best[1:] else _WHY["pinned"] if best and best[0][0].call.pinned else ""
    return Choice(plans, list(cache.problems.values()), str(why), len(best) > len(best[:most]), paths)


def _why(one: _Candidate, standing: Standing, other: _Candidate, its_standing: Standing) -> Phrase:
    def first_difference(mine: _Call | _Weight, its: _Call | _Weight) -> str:
        return next((name for name, a, b in zip(mine._fields, mine, its, strict=True) if a != b), "changed")

    if one.call > other.call:
        return _WHY[first_difference(one.call, other.call)]
    if standing != its_standing:
        return _WHY["finished" if its_standing == "no checklist" else "unfinished"]
    name, weight = first_difference(one.weight, other.weight), one.weight
    if name == "fresh":  # An agent's edit of the plan moves the file's time too, and says more.
        recent = max(weight.worked_on, weight.worked_beside, weight.changed) - _DAY
        name = next(name for name in ("worked_on", "worked_beside", "changed") if getattr(weight, name) > recent)
    return _WHY["branch" if name == "like_branch" else name]


def _weighed(
    project: Project, paths: list[Path], pinned: list[str], folder: Path | None, edits: Mapping[str, float], quick: bool
) -> list[_Candidate]:
    """The best first."""
    tree = project.tree
    names = {os.path.relpath(path, tree): path for path in paths}
    here = f"{os.path.relpath(folder, tree)}/" if folder and folder != tree else ""
    branch = subject_of(branch_of(tree))
    changed = {name: last_changed(path) for name, path in names.items()}
    dated = _by_commit(project, changed) if not quick and _were_checked_out(changed) else changed
    ticks, within = last_ticks(tree, paths) if paths[1:] else {}, _by_folder(edits)
    candidates, activity = [], []
    for name, path in names.items():
        subject, covers, is_list = subject_of(name), covered_by(name), kind_of(name) == "list"
        depth = max(
            (own.count("/") + 1 for own in (name, os.path.dirname(name), covers) if here.startswith(f"{own}/")),
            default=0,
        )
        alike = subject & branch
        is_like = alike in (subject, branch) or any(re.fullmatch(r"\d{3,}", word) for word in alike)
        worked_on = max(ticks.get(path, 0), within.get(name, 0))
        beside = 0 if is_list else within.get(covers, 0)
        activity.append(max(worked_on, beside, dated[name] - _WISH_LIST_LAG * is_list))
        at_hand = not here or not covers or bool(depth) or covers.startswith(here)
        weight = _Weight(len(alike) * is_like, at_hand, 0, worked_on, beside, -usual_order(name), dated[name])
        candidates.append(_Candidate(_Call(name in pinned, depth, bool(subject) and subject == branch), weight, path))
    latest = max(activity, default=0)
    fresh = (
        each.weight._replace(fresh=-int((latest - at) // _DAY)) for each, at in zip(candidates, activity, strict=True)
    )
    return sorted((each._replace(weight=weight) for each, weight in zip(candidates, fresh, strict=True)), reverse=True)


def _by_folder(edits: Mapping[str, float]) -> dict[str, float]:
    """The last edit of each file, and within each folder below the top."""
    latest: dict[str, float] = {}
    for name, at in sorted(edits.items(), key=lambda edit: -edit[1]):
        while name and name not in latest:
            latest[name], name = at, name.rpartition("/")[0]
    return latest


def _were_checked_out(changed: Mapping[str, float]) -> bool:
    """In a new clone or worktree all files have one time, which says nothing."""
    newest = sorted(changed.values())[-2:]
    return len(newest) == 2 and newest[1] - newest[0] < _ONE_CHECKOUT


def _by_commit(project: Project, changed: dict[str, float]) -> dict[str, float]:
    """Files of that one time get the time of their last commit, if it is among the latest."""
    from tui.base.git import commits

    log, newest = [], max(changed.values())
    with suppress(Problem):
        # With --sparse the limit is on the commits looked at, and not on those that are found.
        options = (f"-{_COMMITS_READ}", "--full-history", "--sparse", "--name-only", "--")
        log = commits(project.tree, *options, *(f":(literal){n}" for n in changed), timeout=1) if project.in_git else []
    times = _by_folder({file: commit.at.timestamp() for commit in reversed(log) for file in commit.files})
    # One that is not in a history read to its start is new; otherwise it may as well be old.
    unknown = log[-1].at.timestamp() if len(log) == _COMMITS_READ else newest
    return {name: min(at, times.get(name, unknown)) for name, at in changed.items()}


def _in_order(candidates: list[_Candidate], cache: PlanCache) -> Iterator[tuple[_Candidate, Standing]]:
    """Among those called for alike, unfinished before finished. Those with no checklist come last of all."""
    last: list[tuple[_Candidate, Standing]] = []
    for call, alike in groupby(candidates, lambda candidate: candidate.call):
        finished: list[tuple[_Candidate, Standing]] = []
        for candidate in alike:
            standing = cache.standing(candidate.path)
            if standing == "unfinished" or (call.pinned and candidate.path not in cache.problems):
                yield candidate, standing
            elif standing != "no plan":
                (finished if standing == "finished" else last).append((candidate, standing))
        yield from finished
    yield from last
