"""Bringing up to date the records of sessions about which something new is known, and their reports."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from datetime import date, datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from tui.base.files import Signature, signature
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.index.database import Database, writing
from tui.index.session_facts import drop_session
from tui.index.session_summary import Summariser, Summary
from tui.index.session_tables import NO_DAY, put_row
from tui.records.scope import Scope
from tui.records.sessions.ending import is_absorbed
from tui.records.sessions.evidence import day_span
from tui.records.sessions.process import is_running
from tui.records.sessions.report import write_report
from tui.records.sessions.run import Run
from tui.records.sessions.session import Live, Session, Turn
from tui.records.sessions.store import Key, Store
from tui.records.sessions.visibility import seen_by

_AT_ONCE = 150
_FOR_A_MINUTE = timedelta(minutes=1)


class _Day(NamedTuple):
    day: str
    stale: int
    since: float | None


class _Pending(NamedTuple):
    row: int
    days: list[_Day]
    old: Session
    version: Signature
    summary: Summary


class Records:
    def __init__(self, database: Database, settings: Settings, now: datetime, git_timeout: float) -> None:
        self.problems: list[Problem] = []
        self._database = database
        self._settings = settings
        self._now = now
        self._store = Store()
        self._summariser = Summariser(database, Scope(settings), git_timeout)

    def update(
        self,
        runs: Mapping[Key, Run],
        killed: Mapping[Key, float],
        wanted: Callable[[Key], bool],
        out_of_time: Callable[[], bool],
        first: Collection[Key] = (),
    ) -> bool:
        """False if some are left. Those in `first` are done however late it is."""
        stale: dict[tuple[int, Key], list[_Day]] = defaultdict(list)
        for row, agent, session, *day in self._database.execute(
            """SELECT key, agent, id, day, stale, since FROM session_days JOIN session_rows ON key = session
            WHERE stale ORDER BY day"""
        ).fetchall():
            if wanted((agent, session)):
                stale[row, (agent, session)].append(_Day(*day))
        pending, done = [], True
        for (row, key), days in sorted(stale.items(), key=lambda item: item[0][1] not in first):
            if key not in first and out_of_time():
                done = False
                break
            pending.append(self._worked_out(row, key, days, runs.get(key), killed.get(key)))
            if len(pending) == _AT_ONCE:
                done &= self._keep_all(pending, runs)
        return self._keep_all(pending, runs) and done

    def _worked_out(self, row: int, key: Key, days: list[_Day], run: Run | None, killed: float | None) -> _Pending:
        record = self._store.record(key)
        version, old = signature(record.path), record.read()
        start = replace(old, agent=key[0], id=key[1], killed_at=killed or old.killed_at)
        since = min((day.since for day in days if day.since is not None), default=None)
        dates = [date.fromisoformat(day.day) for day in days if day.day != NO_DAY]
        return _Pending(row, days, old, version, self._summariser.summary(start, run, dates, since))

    def _keep_all(self, pending: list[_Pending], runs: Mapping[Key, Run]) -> bool:
        if not pending:
            return True
        with writing(self._database):
            kept = [self._keep(each, runs.get(each.summary.session.key)) for each in pending]
        pending.clear()
        return all(kept)

    def _keep(self, pending: _Pending, run: Run | None) -> bool:
        session, row = pending.summary.session, pending.row
        if self._store.is_forgotten(session.key):
            drop_session(self._database, row)
            return True
        if signature(self._store.record(session.key).path) != pending.version:
            return False  # Another process has just written it, perhaps knowing more.
        if run and self._is_to_report(run, pending.old, session):
            session = self._reported(session, run)
        try:
            if session != pending.old and (pending.old.id or session.prompt or session.hooked or session.did_work):
                self._store.keep(session)
            if self._settings.sessions.keep_text:
                self._keep_text(row, session.key)
        except Problem as problem:  # On a full disk the session is still shown.
            self.problems.append(problem)
        put_row(self._database, session)
        self._settle(pending)
        return True

    def _is_to_report(self, run: Run, old: Session, session: Session) -> bool:
        """At each hook, and for what its history adds just after the last one."""
        just_ended = run.ended and self._now.timestamp() - run.seen < _FOR_A_MINUTE.total_seconds()
        return not is_absorbed(run, old) or just_ended or (session.ending == "killed" and old.ending != "killed")

    def _reported(self, session: Session, run: Run) -> Session:
        """Agents of the project can read its logs, so a report holds only what they may see."""
        shown = replace(session, title="", prompt="", message="", saw_chart=False) if session.saw_chart else session
        if session.state == "unknown" and is_running(run.process):
            shown = replace(shown, live=Live(run.since))
        visible = seen_by(Scope(self._settings, "agent", session.project), shown)
        try:
            if visible and session.hooked:
                return replace(session, hooked=replace(session.hooked, report=write_report(visible)))
        except Problem as problem:
            self.problems.append(problem)
        return session

    def _keep_text(self, row: int, key: Key) -> None:
        found = self._database.execute("SELECT key, at, role, text FROM session_turns WHERE session = ?", [row])
        if turns := [Turn(str(number), at, role, text) for number, at, role, text in found]:
            self._store.keep_text(key, turns)

    def _settle(self, pending: _Pending) -> None:
        change, row = self._database.execute, pending.row
        for day, count in pending.summary.counts.items():
            span = [moment.timestamp() for moment in day_span(day)]
            flagged = "session = ? AND at >= ? AND at < ? AND not_in_ledger"
            before = {key for (key,) in change(f"SELECT key FROM session_edits WHERE {flagged}", (row, *span))}
            self._database.executemany(
                "UPDATE session_edits SET not_in_ledger = ? WHERE key = ?",
                [(key not in before, key) for key in before.symmetric_difference(count.not_in_ledger)],
            )
            change(
                "UPDATE session_days SET ledger_size = ?, not_in_ledger = ? WHERE session = ? AND day = ?",
                (count.ledger_size, len(count.not_in_ledger), row, str(day)),
            )
        self._database.executemany(
            "UPDATE session_days SET stale = 0, since = NULL WHERE session = ? AND day = ? AND stale = ?",
            [(row, day.day, day.stale) for day in pending.days],
        )
