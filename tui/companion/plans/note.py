"""Adding a progress line, when the user asks for one."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from tui.base.files import edit_text
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.project import Project
from tui.base.settings import Settings
from tui.base.words import count, tr
from tui.index.sessions import sessions_between
from tui.insight.plan_status import latest_progress
from tui.records.plan import Plan, read_plan
from tui.records.plan.finding import find_notes
from tui.records.plan.notes import time_of
from tui.records.plan.outline import outline
from tui.records.plan.preferences import keep, pinned_names, remembered
from tui.records.plan.progress import progress_section, with_progress
from tui.records.plan.reading import parse_plan
from tui.records.plan.sightings import sight
from tui.records.scope import Scope
from tui.records.sessions.session import Session

_LONGEST = 100_000
_MOST_SESSIONS = 10


def add_note(project: Project, plan: Plan, text: str, now: datetime) -> tuple[Path, str]:
    """Returns the file and the line."""
    if len(text.encode(errors="replace")) > _LONGEST:
        raise Problem(tr("the note is larger than the limit of 100 KB", "進捗が上限の 100 KB を超えています"))
    entry = f"{now:%Y-%m-%d %H:%M} {one_line(text, _LONGEST)}"
    target = _target(project, plan.whole)

    def change(old: str) -> str:
        new = with_progress(old, entry, needs_heading=target == plan.path or not old)
        before, after = (parse_plan(each, target, items_only=True).items for each in (old, new))
        # It could land in a fence that was never closed.
        if len(before) != len(after) or sum(map(bool, outline(new).prose)) <= sum(map(bool, outline(old).prose)):
            cause = tr(
                "has no clear place for the line; add it by hand", "進捗を書く場所が分かりません。手で追記してください"
            )
            raise file_problem(target, cause)
        return new

    sight(project.tree, plan)  # Before the line moves the file's time, by which ticks are dated.
    edit_text(target, change)
    keep(project.tree, noted=now.timestamp())
    with suppress(Problem):
        sight(project.tree, read_plan(plan.path))
    return target, entry


def _target(project: Project, plan: Plan) -> Path:
    """The plan's own progress section, else the notes that are kept, else a new section or file."""
    is_markdown = plan.form == "markdown"
    notes = (
        None
        if is_markdown and progress_section(outline(plan.text)) is not None
        else find_notes(project.tree, plan.path)
    )
    target = notes or (plan.path if is_markdown else plan.path.with_name("progress.md"))
    is_inside = Path(os.path.realpath(target)).is_relative_to(project.tree)
    if not is_inside and os.path.relpath(target, project.tree) not in pinned_names(project):
        cause = tr(
            "is a link out of the project; if it is yours, pin it first with `itako-tui plan use`",
            "プロジェクトの外へのリンクです。自分の計画なら、先に `itako-tui plan use` で固定してください",
        )
        raise file_problem(target, cause)
    return target


def work_since_last_note(project: Project, plan: Plan, settings: Settings) -> str:
    """It may be committed, so it holds only what the project's own agents may see, and no prompt or file name."""
    since = time_of(latest_progress(project, plan.whole, Scope(Settings())))
    noted = remembered(project.tree).noted
    since = noted if 0 <= noted - since < 60 else since
    sessions = sessions_between(datetime.fromtimestamp(since, UTC), None, Scope(settings, "agent", project))
    own = [each for each in sessions if each.did_work and each.tree == str(project.tree) and each.last_at > since]
    accounts = [_account(session) for session in reversed(own[:_MOST_SESSIONS])]
    if earlier := len(own[_MOST_SESSIONS:]):
        accounts.insert(0, tr(count(earlier, "earlier session"), f"それ以前のセッション {earlier} 件"))
    if not accounts:
        cause = tr(
            "no session has worked here since the last progress line; give the text yourself",
            "前回の進捗のあとに作業したセッションはありません。書く内容を指定してください",
        )
        raise file_problem(plan.path, cause)
    return "; ".join(accounts)


def _account(session: Session) -> str:
    edits, commits = session.files.total(), len(session.commits)
    parts = [tr(count(edits, "edit"), f"編集 {edits:,} 回")] * bool(edits)
    parts += [tr(count(commits, "commit"), f"コミット {commits:,} 件")] * bool(commits)
    task = one_line(session.title or (session.commits[-1].subject if commits else ""), 80)
    work = tr(", ", "、").join(parts)
    return f"{task} ({work})" if task and work else task or work
