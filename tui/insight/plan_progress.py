"""What a project's plans have finished in a stretch of time, and where they stand.

The answers are kept in the index, since they take git and a Markdown parser, and most plans change seldom.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.project import Project
from tui.base.words import language
from tui.index.commits import history_version
from tui.index.database import settled_version
from tui.index.memo import remembered
from tui.insight.plan_status import best_plans, tally
from tui.records.plan import Finished, VerifyResult, finished_between, last_result
from tui.records.plan.finding import files_of, find_plans, is_worth_searching, last_changed
from tui.records.plan.preferences import pinned_names
from tui.records.plan.results import results_folder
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


class _Copy(NamedTuple):
    """The main plan of one working tree."""

    name: str
    advance: tuple[int, float]
    tally: str
    next_item: str
    result: VerifyResult | None


def plans_changed(trees: Iterable[Project], since: datetime) -> bool:
    return any(last_changed(path) >= since.timestamp() for project in trees for path in _plans_in(project, since))


def plan_progress(trees: Iterable[Project], since: datetime, now: datetime, scope: Scope) -> ProjectPlans:
    """Each worktree has a copy of the plan. An item counts once, and the copy that is furthest along speaks."""
    finished: dict[tuple[str, str, int], Finished] = {}
    copies: dict[str, list[_Copy]] = {}
    problems: list[str] = []
    for project in trees:
        (items, standing, unreadable), alike = _of_tree(project, since, now, scope), Counter[tuple[str, str]]()
        for seconds, text, name in items:
            item = Finished(datetime.fromtimestamp(seconds).astimezone(), text, project.tree / name)
            alike[name, text] += 1
            key = name, text, alike[name, text]
            finished[key] = min(item, finished.get(key, item))
        for copy in standing:
            copies.setdefault(copy.name, []).append(copy)
        problems += unreadable
    still_open = []
    for each in copies.values():
        best = max(each, key=lambda copy: copy.advance)
        last = max((copy.result for copy in each if copy.result), key=lambda result: result.at, default=None)
        failure = last if last and not last.passed else None
        if best.next_item or failure:
            still_open.append(OpenPlan(best.tally, best.next_item, failure))
    return ProjectPlans(sorted(finished.values()), still_open, problems)


def _plans_in(project: Project, since: datetime) -> list[Path]:
    quick = not is_worth_searching(project.tree, since.timestamp())
    return find_plans(project.tree, quick=quick, named=pinned_names(project))


def _of_tree(
    project: Project, since: datetime, now: datetime, scope: Scope
) -> tuple[list[tuple[float, str, str]], list[_Copy], list[str]]:
    tree, paths = project.tree, _plans_in(project, since)
    if not paths:
        return [], [], []

    def finished() -> list[tuple[float, str, str]]:
        items = (item for item in finished_between(tree, since, now, scope) if scope.may_open(item.plan, tree))
        return [(item.at.timestamp(), item.text, str(item.plan.relative_to(tree))) for item in items]

    def standing() -> tuple[list[_Copy], list[str]]:
        found = best_plans(project, scope, most=1, quick=True)
        copies = [
            _Copy(
                str(plan.path.relative_to(tree)),
                (plan.done or 0, last_changed(plan.path)),
                tally(plan),
                plan.next_item.text if plan.next_item else "",
                last_result(plan),
            )
            for plan in found.readable
            if scope.may_open(plan.path, tree)
        ]
        return copies, list(map(str, found.problems))

    files = [file for path in paths for file in files_of(path)]
    history, last_ref_change = history_version(project.main) if project.in_git else ("none", 0)
    versions = settled_version(files), history, ascii((paths, scope.globs, scope.audience, language()))
    results = settled_version([results_folder()])
    changed = max(map(last_changed, paths))
    # With nothing changed since, a later `now` gets the same answer.
    end = "" if max(changed, last_ref_change) + 2 < now.timestamp() else now
    version = " ".join(versions) * all(versions)
    items = []
    if changed >= since.timestamp():
        question = f"finished from {since} to {end} for {scope.audience}"
        items = remembered(tree, question, version, list[tuple[float, str, str]], finished)
    version = version and results and version + results
    return items, *remembered(tree, f"plan for {scope.audience}", version, tuple[list[_Copy], list[str]], standing)
