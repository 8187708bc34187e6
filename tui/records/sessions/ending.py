"""How a session stands, when its hooks and its history each tell a part."""

from msgspec.structs import replace

from tui.records.sessions.facts import Outline
from tui.records.sessions.run import Run
from tui.records.sessions.session import Ending, Hooked, Session, State

_LAG = 5
"""Seconds by which a history may date a prompt later than the agent's status does."""


def is_absorbed(run: Run, session: Session) -> bool:
    return session.hooked is not None and (session.hooked.last, session.hooked.ended) == (run.seen, run.ended)


def is_killed(session: Session, at: float) -> bool:
    """Whether a process that was last heard of at that time, and died, was still the session's latest."""
    resumed = session.hooked is not None and session.hooked.ended and session.hooked.last > at
    return at > 0 and session.prompted <= at + _LAG and not resumed


def with_hooks(session: Session, run: Run) -> Session:
    hooked = session.hooked or Hooked(run.started, run.seen)
    logs = tuple(dict.fromkeys((*hooked.logs, *run.logs)))
    return replace(
        session,
        cwd=session.cwd or run.cwd,
        prompt=session.prompt or run.prompt,
        started=session.started or run.started,
        last_at=max(session.last_at, run.answered or session.last_at or run.started),
        message=session.message if is_absorbed(run, session) else run.message or session.message,
        killed_at=session.killed_at if session.killed_at >= run.started else 0,
        hooked=replace(hooked, last=run.seen, ended=run.ended, answered=run.answered or hooked.answered, logs=logs),
    )


def with_ending(session: Session, old: Session, run: Run | None, history: Outline | None) -> Session:
    hooked, ending, error = session.hooked, session.ending, session.error
    if hooked and hooked.answered != (old.hooked.answered if old.hooked else 0):
        hooked = replace(hooked, edits_then=session.files.total())
    # The history is written a moment after the hook has run, and no hook tells of an interrupt.
    if history and (not hooked or history.last_at > hooked.answered):
        ending, error = history.ending, history.error
    elif run and hooked and run.answered:
        error = run.error
        ending = "failed" if error else "finished" if history or hooked.edits_then == session.files.total() else "open"
    if is_killed(session, session.killed_at):
        ending = "killed"
    elif ending == "killed" or (ending == "open" and hooked and hooked.ended):
        ending = "cut"
    states: dict[Ending, State] = {"failed": "failed", "killed": "killed"}
    state = "unknown" if hooked and not hooked.ended and ending != "killed" else states.get(ending, "ended")
    return replace(session, hooked=hooked, ending=ending, error=error if ending == "failed" else "", state=state)
