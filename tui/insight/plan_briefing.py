"""What a fresh agent session is told of the project's plans."""

import os
from pathlib import Path

from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import tr
from tui.insight.plan_status import best_plans, next_line, shown_command, status_of, tally, verdict
from tui.records.plan.preferences import keep, note_shown
from tui.records.plan.sightings import sight
from tui.records.sessions.evidence import LedgerDays

_MOST_PLANS = 3


def plan_lines(project: Project, evidence: LedgerDays, folder: Path | None = None) -> list[str]:
    """The most important first. `folder` is where the session runs. Its item numbers are then those of `plan done`."""
    plans = best_plans(project, evidence.scope, evidence=evidence, folder=folder, most=_MOST_PLANS)
    keep(project.tree, present=tuple(os.path.relpath(path, project.tree) for path in plans.paths))
    lines = [tr("Unreadable: ", "読めません: ") + one_line(str(problem)) for problem in plans.problems[:2]]
    if not plans.readable:
        return lines
    plan, *others = plans.readable
    note_shown(project, plan.path)
    status = status_of(project, plan, evidence)
    head = [f"{tr('Plan', '計画')}: {one_line(status.name, 100)}, {tally(plan)}"]
    if plan.first_open:
        head.append(f"{tr('Next item', '次の項目')}: {one_line(next_line(plan), 240)}")
    if shown_command(plan):
        # Half a command, or one whose lines were joined, is another command.
        whole = 0 < len(plan.verify) <= 200 and "\n" not in plan.verify
        command = f"`{one_line(plan.verify)}`" if whole else tr("see the plan", "計画を参照")
        head.append(f"{tr('Verify', '検証')}: {command}, {verdict(status.result, evidence.now)}")
    for other in others:
        sight(project.tree, other)
        if other.first_open:
            name = one_line(os.path.relpath(other.path, project.tree), 100)
            lines.append(f"{tr('Also', 'ほかの計画')}: {name}, {tally(other)}")
    return [*head, *(f"{tr('Stale', '要確認')}: {sign}" for sign in status.stale), *lines]
