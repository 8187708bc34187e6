"""Handing a session to another agent."""

from tui.agents.adapter import Adapter
from tui.agents.adapters import ADAPTERS
from tui.base import clock
from tui.base.masking import masked
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.words import tr
from tui.companion.sessions.lifecycle import Resumption, folder_of
from tui.index.sessions import turns_of
from tui.records.scope import Scope
from tui.records.sessions import hand_over as record
from tui.records.sessions.session import Session
from tui.records.sessions.store import Store
from tui.records.sessions.visibility import seen_by

_MOST_SESSIONS = 4


def successors(session: Session) -> list[Adapter]:
    """The other agents whose command is on this machine."""
    return [each for each in ADAPTERS.values() if each.name != session.agent and each.program().find()]


def hand_over(session: Session, agent: str, settings: Settings) -> Resumption:
    """Writes the account, and says what to run where. One that is still running may be stuck, so it is not refused."""
    adapter, folder, scope = ADAPTERS[agent], folder_of(session), Scope(settings, "agent", session.project)
    adapter.program().path()
    adapter.program().check()
    if not (sessions := _with_those_before(session, scope)):
        cause = tr(
            "it read your chart, or its project is excluded, so no other agent is told of it",
            "チャートを読んだセッションか、除外したプロジェクトのセッションのため、他のエージェントには引き継げません",
        )
        raise Problem(f"{one_line(session.task, 60)}: {cause}")
    record.remove_accounts(clock.now().timestamp())
    account = record.save_account(session.key, masked(record.account(sessions)))
    launch = adapter.opening(record.first_prompt(session), account)
    return Resumption(launch.command, folder, launch.environment)


def _with_those_before(session: Session, scope: Scope) -> list[record.Told]:
    """One that was itself a hand-over may never have been told the task in the user's own words."""
    sessions: list[record.Told] = []
    while session.id and len(sessions) < _MOST_SESSIONS and (seen := seen_by(scope, session)):
        label = ADAPTERS[seen.agent].label if seen.agent in ADAPTERS else seen.agent
        sessions.append(record.Told(seen, label, turns := turns_of(seen, scope)))
        before = record.handed_over_from(turns[0].text) if turns else None
        session = Store().record(before).read() if before else Session()
    return sessions
