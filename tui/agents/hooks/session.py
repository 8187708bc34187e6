"""What every hook but the edit hook does, whichever agent runs it."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.agents import events
from tui.agents.adapter import Adapter
from tui.agents.adapters import ADAPTERS
from tui.agents.events import Event
from tui.agents.recorder import record
from tui.base.problem import Problem
from tui.base.project import project_at
from tui.base.settings import load_settings
from tui.records.sessions.run import Run
from tui.records.sessions.store import Store

_READING = 0.1
"""Seconds that a hook spends on histories. What is left waits for the next hook, or for the app."""
_WORTH_A_REPORT = (events.TurnEnded, events.TurnFailed, events.Checkpoint, events.Ended)


def handle(payload: dict[str, object], now: datetime, agent: str = "claude-code") -> str:
    """Returns what the hook prints."""
    adapter = ADAPTERS[agent]
    told = (event for event in adapter.hooks().events_of(payload) if os.path.isabs(event.cwd) and "\0" not in event.cwd)
    return "".join([_handle(adapter, event, now) for event in told])


def _handle(adapter: Adapter, event: Event, now: datetime) -> str:
    is_forgotten = Store().is_forgotten((adapter.name, event.session))
    is_kept = bool(event.session) and not is_forgotten
    if isinstance(event, events.Started) and event.session:
        from tui.agents.briefing import briefing_in

        with suppress(Problem):  # A full disk should not cost the session its briefing.
            if is_kept:
                record(adapter, event, now)
        text = briefing_in(Path(event.cwd), load_settings(), now, event.session, seconds=_READING)
        return text and adapter.hooks().reply(text)
    if isinstance(event, events.SubagentReport):
        from tui.agents.hooks.subagent import file_report

        if not is_forgotten and (log := file_report(event, now)) and is_kept:
            record(adapter, event, now, log)
    elif is_kept:
        run = record(adapter, event, now)
        if isinstance(event, _WORTH_A_REPORT):
            _report(run, now)
    return ""


def _report(run: Run, now: datetime) -> None:
    from tui.agents.live import status_of
    from tui.agents.refresh import refresh_some
    from tui.records.plan.sightings import look_at_plans
    from tui.records.scope import Scope

    settings = load_settings()
    problems = refresh_some(settings, now, [status_of(run)], seconds=_READING).problems
    project = project_at(Path(run.cwd))
    look_at_plans(project, Scope(settings, "agent", project), run.started, watched=run.watched)
    if problems:
        raise problems[0]
