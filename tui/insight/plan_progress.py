"""What a project's plans have finished in a stretch of time, and where they stand."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.project import Project
from tui.index.commits import history_version
from tui.index.database import settled_version
from tui.index.memo import remembered
from tui.insight.plan_status import best_plans, tally
from tui.records.plan import Finished, Plan, VerifyResult, finished_between, last_result
from tui.records.plan.finding import files_of, find_plans, is_worth_searching, last_changed
from tui.records.plan.preferences import pinned_names
from tui.records.scope import Scope


class OpenPlan(NamedTuple):
    tally: str
    next_item: str
    """Empty when there is none to show."""
    failure: VerifyResult | None
    """The last verify, if it did not pass."""


class ProjectPlans(NamedTuple):
    finished: Sequence[Finished] = ()
    open: Sequence[OpenPlan] = ()
    problems: Sequence[str] = ()


def plans_changed(trees: Iterable[Project], since: datetime) -> bool:
    return any(last_changed(path) >= since.timestamp() for project in trees for path in _plans_in(project, since))


def plan_progress(trees: Iterable[Project], since: datetime, now: datetime, scope: Scope) -> ProjectPlans:
    """Each worktree has a copy of the plan. An item counts once, and the copy that is furthest along speaks."""
    finished: dict[tuple[Path, str, int], Finished] = {}
    copies: dict[Path, list[Plan]] = {}
    problems: list[str] = []
    for project in trees:
        tree, alike = project.tree, Counter[tuple[Path, str]]()
        for item in _finished(project, since, now, scope):
            name = item.plan.relative_to(tree), item.text
            alike[name] += 1
            finished[*name, alike[name]] = min(item, finished.get((*name, alike[name]), item))
        found = best_plans(project, scope, most=1, quick=True)
        problems += map(str, found.problems)
        for plan in found.readable:
            if scope.may_open(plan.path, tree):
                copies.setdefault(plan.path.relative_to(tree), []).append(plan)
    still_open = []
    for each in copies.values():
        best = max(each, key=lambda plan: (plan.done or 0, last_changed(plan.path)))
        last = max(filter(None, map(last_result, each)), key=lambda result: result.at, default=None)
        failure = last if last and not last.passed else None
        if best.next_item or failure:
            still_open.append(OpenPlan(tally(best), best.next_item.text if best.next_item else "", failure))
    return ProjectPlans(sorted(finished.values()), still_open, problems)


def _plans_in(project: Project, since: datetime) -> list[Path]:
    quick = not is_worth_searching(project.tree, since.timestamp())
    return find_plans(project.tree, quick=quick, named=pinned_names(project))


def _finished(project: Project, since: datetime, now: datetime, scope: Scope) -> list[Finished]:
    """Kept in the index, since it takes git and a Markdown parser, and most plans change seldom."""
    tree, paths = project.tree, _plans_in(project, since)
    changed = max(map(last_changed, paths), default=0)
    if changed < since.timestamp():
        return []

    def work_out() -> list[tuple[float, str, str]]:
        items = (item for item in finished_between(tree, since, now, scope) if scope.may_open(item.plan, tree))
        return [(item.at.timestamp(), item.text, str(item.plan)) for item in items]

    history, last_ref_change = history_version(project.main) if project.in_git else ("none", 0)
    files = settled_version(file for path in paths for file in files_of(path))
    # With nothing changed since, a later `now` gets the same answer.
    end = "any time" if max(changed, last_ref_change) + 2 < now.timestamp() else now
    question = f"finished from {since} to {end} for {scope.audience}"
    version = files and history and ascii((files, history, paths, scope.globs))
    found = remembered(tree, question, version, list[tuple[float, str, str]], work_out)
    return [Finished(datetime.fromtimestamp(seconds).astimezone(), text, Path(plan)) for seconds, text, plan in found]
