"""What an event does to the run of its session."""

import os
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from tui.agents import events
from tui.agents.adapter import Adapter
from tui.agents.events import Event
from tui.base.project import project_at
from tui.records.sessions.process import Process, calling_agent, children_of, is_running
from tui.records.sessions.run import Run, change_run
from tui.records.sessions.session import State
from tui.records.sessions.text import MESSAGE_LIMIT, asking, captured, captured_line

_STRAGGLER = 15
"""Seconds. A hook that the agent does not wait for can land just after the session's end."""


def record(adapter: Adapter, event: Event, now: datetime, log: Path | None = None) -> Run:
    """`log` is where a subagent's report was filed."""
    at, process = now.timestamp(), calling_agent()
    earlier = _commits_of_this_second(event.cwd, at) if isinstance(event, events.Started) else ()

    def changed(old: Run) -> Run:
        run = old
        if _begins_a_run(event, old, process, at):
            pane = os.environ.get("TMUX_PANE", "") if event.own_process else ""
            run = Run(adapter.name, event.session, event.cwd, "", at, isinstance(event, events.Started), earlier)
            state: State = "idle" if run.watched else "unknown"
            run = replace(run, process=process, own_process=event.own_process, pane=pane)
            run = replace(run, state=state, since=at, message=old.message, logs=old.logs)
        run = _after(event, replace(run, seen=at, history=event.history or run.history), at)
        run = replace(run, logs=(*run.logs, str(log))) if log else run
        return run if adapter.hooks_tell_state else replace(run, state="unknown")

    return change_run((adapter.name, event.session), changed)


def _begins_a_run(event: Event, old: Run, process: Process | None, at: float) -> bool:
    if isinstance(event, events.Started):  # After a compaction it is the same run.
        return not old.id or old.ended or old.process != process
    if isinstance(event, events.TurnStarted) and is_running(old.process) is False:
        return True  # A daemon that restarts takes its sessions up again without a word.
    return not old.id or (old.ended and (at - old.seen > _STRAGGLER or isinstance(event, events.TurnStarted)))


def _commits_of_this_second(cwd: str, at: float) -> tuple[str, ...]:
    from tui.records.sessions.commits import Reflogs

    return tuple(commit.sha for commit in Reflogs(timeout=1).made_in(project_at(Path(cwd)).tree, at))


def _after(event: Event, run: Run, at: float) -> Run:
    def come_to(state: State) -> Run:
        return replace(run, state=state, since=at, question="", asked="", children=())

    match event:
        case events.TurnStarted():
            return replace(come_to("working"), prompt=run.prompt or captured_line(event.prompt), error="")
        case events.Working():
            return run if run.state == "working" else come_to("working")
        case events.Waiting():
            text, children = captured_line(event.question), children_of(run.process.pid) if run.process else ()
            asked = text if event.tool else ""
            return replace(come_to("waiting"), question=asking(event.tool, text), asked=asked, children=children)
        case events.TurnEnded():
            message = captured(event.message, MESSAGE_LIMIT) or run.message
            return replace(come_to("idle"), message=message, error="", answered=at)
        case events.TurnFailed():
            return replace(come_to("failed"), error=captured_line(event.error) or "?", answered=at)
        case events.Interrupted():
            return come_to("idle")
        case events.Ended():
            return replace(run, ended=True)
    return run
