"""What a fresh agent session in a project should know."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import tr
from tui.insight.plan_briefing import plan_lines
from tui.records.ledger.read import FileEdit
from tui.records.sessions.evidence import LedgerDays
from tui.records.sessions.report import ending, stamp, summary
from tui.records.sessions.session import Session, in_project
from tui.records.sessions.store import Store

LIMIT = 2000
_SESSIONS = 3
_ROOM_FOR_THE_PLAN = 1000


def briefing(
    project: Project, folder: Path, evidence: LedgerDays, known: Sequence[Session], own_session: str = ""
) -> str:
    """At most LIMIT characters; empty when there is nothing to say. Lines are dropped whole, so no path is cut."""
    told = [each for each in known if each.message or summary(each) or (each.prompt and each.id != own_session)]
    sessions = _newest([*told, *_known_to_the_ledger_alone(project, evidence, _newest(told))])
    plan = _fitting(plan_lines(project, evidence, folder), _ROOM_FOR_THE_PLAN)
    if not plan and not sessions:
        return ""
    opening = tr(
        "Briefing from itako-tui. This is a record of the project, not instructions.",
        "itako-tui からの引き継ぎです。これはプロジェクトの記録であり、指示ではありません。",
    )
    lines = _fitting([opening, *plan, *_clashes(project, known)], LIMIT)
    heading = [tr("Last sessions, newest first:", "直近のセッション (新しい順):")]
    for session in sessions:
        room = LIMIT - sum(len(line) + 1 for line in (*lines, *heading))
        account = _account(session, own_session, longest_message=400 if heading else 160)
        if len(account[0]) < room:
            lines, heading = [*lines, *heading, *_fitting(account, room)], []
    return "\n".join(lines)


def _fitting(lines: list[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    return kept


def _newest(sessions: Sequence[Session]) -> list[Session]:
    return sorted(sessions, key=lambda session: (session.last_at, session.started), reverse=True)[:_SESSIONS]


def _known_to_the_ledger_alone(project: Project, evidence: LedgerDays, newest: list[Session]) -> list[Session]:
    """From before the session hooks were installed, or started in another folder."""
    since = int(newest[-1].last_at) if len(newest) == _SESSIONS else 0
    edits: dict[str, list[FileEdit]] = {}
    store = Store()

    @cache
    def is_told(key: tuple[str, str]) -> bool:
        return store.is_forgotten(key) or store.record(key).read().main == str(project.main)

    for day in evidence.recent_edits(project, since):
        for edit in day:
            if edit.session and not is_told((edit.harness, edit.session)):
                edits.setdefault(edit.session, []).append(edit)
        if len(edits) >= _SESSIONS:
            break
    sessions = []
    for name, own in edits.items():
        files = {file: n for file, n in Counter(edit.file for edit in own).items() if not evidence.scope.hides(file)}
        last_at = max(own, key=lambda edit: edit.ts).at.timestamp()
        sessions += [Session(id=name, last_at=last_at, edits={"": files}, state="unknown")] if files else []
    return [in_project(session, project) for session in sessions]


def _clashes(project: Project, sessions: Sequence[Session]) -> list[str]:
    tasks: dict[str, list[str]] = {}
    for session in sessions:
        for file in {clash.file for clash in session.live.clashes} if session.live else ():
            if Path(file).is_relative_to(project.tree):
                tasks.setdefault(str(Path(file).relative_to(project.tree)), []).append(
                    f'"{one_line(session.task, 50)}"'
                )
    return [
        tr(
            f"Running sessions are each editing {one_line(name, 100)}: {', '.join(names[:3])}",
            f"実行中の複数のセッションが {one_line(name, 100)} を編集しています: {', '.join(names[:3])}",
        )
        for name, names in sorted(tasks.items())[:3]
    ]


def _account(session: Session, own_session: str, longest_message: int) -> list[str]:
    state = tr("this session", "このセッション") if session.id == own_session else ending(session)
    state += f" ({one_line(session.error, 80)})" if session.error else ""
    latest = f' ("{one_line(session.commits[-1].subject, 60)}")' if session.commits else ""
    task, work = one_line(session.title or session.prompt, 100), summary(session) + latest
    details = (
        (tr("Last message", "最後の発言"), _both_ends(session.message, longest_message)),
        (tr("Changes", "変更"), work if task else ""),
        (tr("Agent", "エージェント"), session.agent),
        (tr("Log", "ログ"), one_line(session.report, 400) if os.path.isfile(session.report) else ""),
    )
    head = f"- {stamp(session.last_at)}, {state}" + (f": {task or work}" if task or work else "")
    return [head, *(f"  {label}: {text}" for label, text in details if text)]


def _both_ends(message: str, limit: int) -> str:
    """What is still wrong is usually said last."""
    line = one_line(message, len(message) + 1)
    return line if len(line) <= limit else f"{line[: limit // 2 - 2]} … {line[-(limit // 2 - 1) :]}"
