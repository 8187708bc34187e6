"""Gathering what a briefing is made of."""

from datetime import datetime
from functools import partial
from pathlib import Path

from tui.agents import live
from tui.agents.refresh import refresh_some
from tui.agents.sessions import with_live
from tui.base.project import project_at
from tui.base.settings import Settings
from tui.index.sessions import history_edits, latest_sessions
from tui.insight.briefing import briefing
from tui.records.scope import Scope
from tui.records.sessions.evidence import LedgerDays


def briefing_in(folder: Path, settings: Settings, now: datetime, own_session: str = "", *, seconds: float) -> str:
    """For an agent in that folder. The project's histories are read, newest first, for at most about `seconds`."""
    project = project_at(folder)
    scope = Scope(settings, "agent", project)
    if not scope.sees(project):
        return ""
    here = [each for each in live.statuses() if each.id and project_at(Path(each.cwd)).main == project.main]
    refresh_some(settings, now, here, seconds=seconds, project=project)
    sessions = with_live(latest_sessions(project, 10, scope), scope, now, all_live=True)
    evidence = LedgerDays(scope, now, partial(history_edits, under=f"{project.tree}/"))
    return briefing(project, folder, evidence, sessions, own_session)
