"""A session as one audience may see it."""

import os
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from tui.records.location import Locate
from tui.records.scope import Scope
from tui.records.sessions.session import Session, SessionCommit


def is_visible(session: Session, scope: Scope) -> bool:
    if session.saw_chart and scope.audience != "user":  # Even a model is sent only some of the chart's entries.
        return False
    return not scope.hides_anything or (scope.sees(session.project) and not scope.excludes(session.cwd))


def seen_by(scope: Scope, session: Session) -> Session | None:
    """Without the excluded files, the commits that touch one and the lines that name one."""
    if not is_visible(session, scope):
        return None
    if not scope.sees_notes:
        session = replace(session, prompt="", message="", error="")
    if not scope.hides_anything:
        return session
    tree = Path(session.tree)

    def shows(commit: SessionCommit) -> bool:
        hidden = any(scope.hides(os.path.join(tree, name)) for name in commit.files)
        return not hidden and not scope.hides_line(commit.subject, tree)

    edits = {day: {f: n for f, n in files.items() if not scope.hides(f)} for day, files in session.edits.items()}
    texts = {name: scope.shown(getattr(session, name), tree) for name in ("title", "prompt", "message", "error")}
    return replace(
        session, edits=edits, made=tuple(replace(c, amends=False) for c in session.commits if shows(c)), **texts
    )


def files_in_project(session: Session, locate: Locate) -> Counter[str]:
    """By their paths within it, in whichever of its worktrees. Those of other projects are left out."""
    project, files = session.project, Counter[str]()
    for file, times in session.files.items():
        owner, within = locate(file)
        if owner.main == project.main:
            files[within] += times
        elif owner.tree.is_relative_to(project.tree) and (project.in_git or not owner.in_git):
            files[str(owner.tree.relative_to(project.tree) / within)] += times
    return files
