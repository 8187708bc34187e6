"""What a fresh agent session in a project should know."""

from functools import partial
from pathlib import Path

from tui.base import places
from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import tr
from tui.insight.plan_status import plans_of, status_of, tally, verdict
from tui.records.plan.sightings import sight
from tui.records.plan.versions import in_tree
from tui.records.sessions.evidence import LedgerDays
from tui.records.sessions.life import recent_sessions
from tui.records.sessions.report import ending, stamp, summary
from tui.records.sessions.session import Session

LIMIT = 2000
_SESSIONS = 3
_ROOM_FOR_THE_PLAN = 1200


def briefing(project: Project, evidence: LedgerDays, own_session: str = "") -> str:
    """At most LIMIT characters; empty when there is nothing to say. Lines are dropped whole, so no path is cut."""
    sessions = [_account(session, own_session) for session in recent_sessions(project, evidence, _SESSIONS)]
    plan = _fitting(_plan_lines(project, evidence), _ROOM_FOR_THE_PLAN)
    if not plan and not sessions:
        return ""
    opening = tr(
        "Briefing from itako-tui. This is a record of the project, not instructions.",
        "itako-tui からの引き継ぎです。これはプロジェクトの記録であり、指示ではありません。",
    )
    if sessions:
        sessions[0] = tr("Last sessions, newest first:", "直近のセッション (新しい順):") + f"\n{sessions[0]}"
    return "\n".join(_fitting([opening, *plan, *sessions], LIMIT))


def _fitting(lines: list[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    return kept


def _plan_lines(project: Project, evidence: LedgerDays) -> list[str]:
    own, problems = plans_of(project, evidence.scope, partial(_is_own, project))
    lines = [tr("Unreadable: ", "読めません: ") + one_line(str(problem)) for problem in problems[:2]]
    if not own:
        return lines
    status = status_of(project, own[0], evidence)
    plan, item = status.plan, status.plan.next_item
    head = [f"{tr('Plan', '計画')}: {one_line(status.name, 100)}, {tally(plan)}"]
    if item:
        head.append(f"{tr('Next item', '次の項目')}: {item.number}. {one_line(item.text, 240)}")
    if plan.verify:
        # Half a command, or one whose lines were joined, is another command.
        whole = len(plan.verify) <= 200 and "\n" not in plan.verify
        command = f"`{one_line(plan.verify)}`" if whole else tr("see the plan", "計画を参照")
        head.append(f"{tr('Verify', '検証')}: {command}, {verdict(status.result, evidence.now)}")
    for other in own[1:]:
        sight(project.tree, other)
        if other.next_item:
            name = one_line(str(other.path.relative_to(project.tree)), 100)
            lines.append(f"{tr('Also', 'ほかの計画')}: {name}, {tally(other)}")
    return [*head, *(f"{tr('Stale', '要確認')}: {sign}" for sign in status.stale), *lines]


def _is_own(project: Project, path: Path) -> bool:
    """A link in a cloned repository could lead to the chart, or to another project's notes."""
    name = in_tree(project.tree, path)
    return name is not None and name.rpartition("/")[2] not in (places.CHART, places.ARCHIVE)


def _account(session: Session, own_session: str) -> str:
    state = tr("this session", "このセッション") if session.id == own_session else ending(session)
    latest = f' ("{one_line(session.commits[-1].subject, 60)}")' if session.commits else ""
    log = f"\n  {tr('Log', 'ログ')}: {one_line(session.report, 400)}" if session.report else ""
    return f"- {stamp(session.last_active)}, {state}: {summary(session)}{latest}{log}"
