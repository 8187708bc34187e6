"""A working tree's plans, each beside its evidence."""

import os
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tui.base.files import read_text
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.words import span, tr
from tui.insight.plan_choice import choose
from tui.insight.staleness import staleness
from tui.records.plan import Item, Plan, VerifyResult, find_plans, last_result, read_plan
from tui.records.plan.finding import files_of, find_notes, markdown_beside
from tui.records.plan.notes import latest_entry
from tui.records.plan.preferences import pinned_names
from tui.records.plan.reading import may_read, scoped
from tui.records.scope import Scope
from tui.records.sessions.evidence import LedgerDays

MOST_PLANS = 6
_LATELY = timedelta(days=14)


class Plans(NamedTuple):
    readable: list[Plan]
    """The main one first."""
    problems: list[Problem]
    why: str
    """The reason that it is the main one; empty where there was no other."""
    more: bool
    paths: list[Path]
    """Of all that may be plans, read or not."""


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


def best_plans(
    project: Project,
    scope: Scope,
    *,
    evidence: LedgerDays | None = None,
    folder: Path | None = None,
    most: int | None = MOST_PLANS,
    quick: bool = False,
) -> Plans:
    """The best few, chosen by what is given: agents' edits, and the folder that the user or the agent is in.

    `quick` is for a look at many projects. It starts no process, and may miss a new plan in an unusual place.
    """
    edits = _last_edits(project, evidence) if evidence else {}
    choice = choose(project, scope, most, folder, edits, quick=quick)
    plans = [for_audience(project, plan, scope) for plan in choice.plans]
    return Plans(plans, choice.problems, choice.why, choice.more, choice.paths)


def plan_files(project: Project, scope: Scope, *, quick: bool = False) -> list[Path]:
    """Every file that may hold a plan, a task or progress notes, to search or to watch. None is read."""
    plans = find_plans(project.tree, quick=quick, named=pinned_names(project))
    files = (*(file for plan in plans for file in files_of(plan)), _notes(project, None, scope))
    return [file for file in files if file and may_read(file, project.tree, scope)]


def for_audience(project: Project, plan: Plan, scope: Scope) -> Plan:
    """Only Markdown has a place for a command, so another form uses that of a plan in its folder."""
    if plan.form != "markdown" and not plan.verify:
        for path in markdown_beside(plan.path):
            with suppress(Problem):
                lender = read_plan(path) if may_read(path, project.tree, scope) else plan
                if lender.verify and not lender.is_guide:
                    plan = plan._replace(verify=lender.verify, purpose=plan.purpose or lender.purpose)
                    break
    return scoped(plan, project.tree, scope)


def _last_edits(project: Project, evidence: LedgerDays) -> dict[str, float]:
    days = evidence.recent_edits(project, (evidence.now - _LATELY).timestamp())
    last = {edit.file: edit for day in reversed(list(days)) for edit in day}
    inside = len(os.path.join(project.tree, ""))
    return {file[inside:]: edit.at.timestamp() for file, edit in last.items()}


def status_of(project: Project, plan: Plan, evidence: LedgerDays) -> PlanStatus:
    result = last_result(plan)
    return PlanStatus(project, plan, result, *staleness(project, plan, result, evidence))


def _notes(project: Project, plan: Plan | None, scope: Scope) -> Path | None:
    return find_notes(project.tree, plan.path if plan else None) if scope.sees_notes else None


def latest_progress(project: Project, plan: Plan | None, scope: Scope) -> str:
    """From the plan or the tree's progress notes, whichever has the later entry."""
    entries = [plan.progress] if plan and plan.progress else []
    notes = _notes(project, plan, scope)
    if notes and may_read(notes, project.tree, scope):
        try:
            entries.append(scope.shown(latest_entry(read_text(notes).splitlines()), project.tree))
        except Problem as problem:
            entries.append(str(problem))
    return latest_entry([f"- {entry}" for entry in entries])


def tally(plan: Plan) -> str:
    if not plan.items:
        return tr("no checklist", "チェックリストなし") + (f" ({plan.unread})" if plan.unread else "")
    cancelled = len(plan.items) - (plan.total or 0)
    left_out = tr(f", {cancelled} cancelled", f" (ほかに中止 {cancelled} 件)") if cancelled else ""
    return tr(f"{plan.done} of {plan.total} done", f"{plan.total} 件中 {plan.done} 件完了") + left_out


def _not_shown() -> str:
    return tr("(not shown: it names an excluded file)", "(除外したファイルの名前を含むため、表示しません)")


def numbered(item: Item) -> str:
    return f"{item.number}. {_not_shown() if item.hidden else item.text}"


def next_line(plan: Plan) -> str:
    return numbered(plan.first_open) if plan.first_open else ""


def shown_command(plan: Plan) -> str:
    """Empty only if the plan has none."""
    return plan.verify or (_not_shown() if plan.whole.verify else "")


def way_to_add_command(plan: Plan) -> str:
    name = plan.path.name if plan.form == "markdown" else tr("a PLAN.md beside it", "同じフォルダの PLAN.md")
    return tr(
        f'put one in backticks under "## How to verify" in {name}',
        f"{name} の「## 確かめ方」にバッククォートで囲んで書いてください",
    )


def listing(plan: Plan) -> list[str]:
    marks = {"open": " ", "done": "x", "cancelled": "-"}
    texts = (one_line(_not_shown() if item.hidden else item.text) for item in plan.items)
    return [f"{item.number:4}. [{marks[item.state]}] {text}" for item, text in zip(plan.items, texts, strict=True)]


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
    english = (
        f"failed {age} ago{where} (status {result.status})" if result.status else f"{outcome(result)} {age} ago{where}"
    )
    return tr(english, f"{age}前に{outcome(result)}{where}")


def facts(status: PlanStatus, progress: str, now: datetime) -> list[tuple[str, str]]:
    """Labelled lines, as the command and the app show them."""
    plan, command = status.plan, shown_command(status.plan)
    missing = tr("no command in the plan; ", "コマンドの記載なし。") + way_to_add_command(plan)
    rows = [
        (tr("Purpose", "目的"), plan.purpose),
        (tr("Next", "次"), next_line(plan)),
        (tr("Verify", "検証"), command or missing),
        (tr("Result", "結果"), verdict(status.result, now) if command else ""),
        (tr("Progress", "進捗"), progress),
        *((tr("Stale", "要確認"), sign) for sign in status.stale),
        (tr("Note", "補足"), status.caveat),
    ]
    return [(label, text) for label, text in rows if text]
