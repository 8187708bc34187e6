"""A working tree's plans, each beside its evidence."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.files import read_text
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.words import span, tr
from tui.insight.staleness import staleness
from tui.records.plan import Plan, VerifyResult, find_plans, last_result, read_plan
from tui.records.plan.finding import find_notes
from tui.records.plan.notes import latest_entry
from tui.records.scope import Scope
from tui.records.sessions.evidence import LedgerDays


class Plans(NamedTuple):
    readable: list[Plan]
    """The main one first."""
    problems: list[Problem]


class PlanStatus(NamedTuple):
    project: Project
    plan: Plan
    result: VerifyResult | None
    stale: list[str]
    caveat: str

    @property
    def name(self) -> str:
        path = self.plan.path
        return str(path.relative_to(self.project.tree) if path.is_relative_to(self.project.tree) else path)


def plans_of(project: Project, scope: Scope, wanted: Callable[[Path], bool] = lambda _: True) -> Plans:
    plans, problems = [], []
    for path in find_plans(project.tree):
        try:
            plans += [read_plan(path)] if wanted(path) and not scope.hides(path) else []
        except Problem as problem:
            problems.append(problem)
    # PLANS.md is often only the rules for writing plans, so a checklist comes before the order of names.
    plans.sort(key=lambda plan: not plan.items)
    return Plans([completed(plan, plans) for plan in plans], problems)


def completed(plan: Plan, beside: list[Plan]) -> Plan:
    """A feature list has no place for a command, so it uses that of the plan in its folder."""
    if not plan.is_feature_list:
        return plan
    lender = next((other for other in beside if other.verify and other.path.parent == plan.path.parent), plan)
    return plan._replace(verify=plan.verify or lender.verify, purpose=plan.purpose or lender.purpose)


def status_of(project: Project, plan: Plan, evidence: LedgerDays) -> PlanStatus:
    result = last_result(plan)
    return PlanStatus(project, plan, result, *staleness(project, plan, result, evidence))


def latest_progress(project: Project, plan: Plan | None, scope: Scope) -> str:
    """From the plan or the tree's progress notes, whichever has the later entry."""
    entries = [plan.progress] if plan and plan.progress else []
    notes = find_notes(project.tree)
    if notes and not scope.hides(notes):
        try:
            entries.append(latest_entry(read_text(notes).splitlines()))
        except Problem as problem:
            entries.append(str(problem))
    return latest_entry([f"- {entry}" for entry in entries])


def tally(plan: Plan) -> str:
    if plan.items:
        return tr(f"{plan.done} of {plan.total} done", f"{plan.total} 件中 {plan.done} 件完了")
    if plan.is_feature_list:
        return tr(
            "no checklist (nothing in it has `passes`, or a `status` such as done or todo)",
            "チェックリストなし (`passes` や、完了・未着手などの `status` を持つ項目がありません)",
        )
    return tr("no checklist", "チェックリストなし")


def listing(plan: Plan) -> list[str]:
    return [f"{item.number:4}. [{'x' if item.done else ' '}] {one_line(item.text)}" for item in plan.items]


def outcome(result: VerifyResult) -> str:
    if result.status is None:
        return tr("timed out", "時間切れ")
    failed = tr(f"failed with status {result.status}", f"失敗 (終了コード {result.status})")
    return tr("passed", "成功") if result.passed else failed


def verdict(result: VerifyResult | None, now: datetime) -> str:
    if result is None:
        return tr("not run yet", "未実行")
    age, commit = span(now - result.at), result.commit[:7]
    where = tr(f" at {commit}", f"、{commit} 時点") if commit else ""
    return tr(f"{outcome(result)} {age} ago{where}", f"{age}前に{outcome(result)}{where}")


def facts(status: PlanStatus, progress: str, now: datetime) -> list[tuple[str, str]]:
    """Labelled lines, as the command and the app show them."""
    plan, item = status.plan, status.plan.next_item
    rows = [
        (tr("Purpose", "目的"), plan.purpose),
        (tr("Next", "次"), f"{item.number}. {item.text}" if item else ""),
        (tr("Verify", "検証"), plan.verify or tr("no command in the plan", "コマンドの記載なし")),
        (tr("Result", "結果"), verdict(status.result, now) if plan.verify else ""),
        (tr("Progress", "進捗"), progress),
        *((tr("Stale", "要確認"), sign) for sign in status.stale),
        (tr("Note", "補足"), status.caveat),
    ]
    return [(label, text) for label, text in rows if text]
