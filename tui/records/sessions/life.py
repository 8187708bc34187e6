"""A session from its start to its end, and catching up with those that never got to say goodbye."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from msgspec.structs import replace

from tui.base.plain import shorten
from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.state import StateFile
from tui.records.sessions.evidence import LedgerDays, commits_made
from tui.records.sessions.process import calling_agent, is_running
from tui.records.sessions.report import write_report
from tui.records.sessions.session import Session, State, is_recorded, new_session, newest_files, session_file
from tui.records.sessions.transcript import closing_error, last_words

_MESSAGE_LIMIT = 20_000
_ENDED = ("finished", "cut", "failed")
_STRAGGLER = 15
_FILES_READ = 30
_LOOK_BACK = timedelta(days=2)


class Recorder:
    """What the hooks of one session do."""

    def __init__(self, session_id: str, project: Project, transcript: str, evidence: LedgerDays) -> None:
        self._id = session_id
        self._project = project
        self._transcript = transcript
        self._evidence = evidence
        self._now = evidence.now.timestamp()
        self._file = session_file(project, session_id)

    def start(self) -> None:
        """Also on a resume, and after compaction, which continues the same run."""
        agent = calling_agent()

        def started(old: Session) -> Session:
            if old.id and old.state == "running" and old.process == agent:
                return old
            session = _caught_up(old, self._evidence) if old.id else new_session(self._id, self._project, self._now)
            earlier = tuple(commit.sha for commit in commits_made(session.project, self._now))
            session = replace(session, state="running", process=agent, transcript=self._transcript, error="")
            return replace(session, resumed=self._now, seen=self._now, watched=True, earlier_commits=earlier)

        self._file.update(started)

    def turn_ended(self, message: str) -> Session:
        return self._record(lambda s: replace(s, message=message or s.message, error="", answered=s.files.total()))

    def turn_failed(self, error: str) -> Session:
        def failed(session: Session) -> Session:
            state: State = "running" if session.state == "running" else "failed"
            return replace(_with_last_words(session), state=state, error=error or "?", answered=session.files.total())

        return self._record(failed)

    def checkpoint(self) -> Session:
        return self._record(_with_last_words)

    def end(self) -> Session:
        def ended(session: Session) -> Session:
            if error := closing_error(session.transcript):
                return replace(_with_last_words(session), state="failed", error=error)
            if session.answered != session.files.total():
                return replace(_with_last_words(session), state="cut", error="")
            return replace(session, state="failed" if session.error else "finished")

        session = self._record(ended)
        if not session.work:
            self._file.remove()
        return session

    def _record(self, change: Callable[[Session], Session]) -> Session:
        def recorded(old: Session) -> Session:
            session = self._evidence.with_edits(old) if old.id else self._joined_late()
            session = self._evidence.with_commits(session, alive=True)
            # A hook that Claude Code does not wait for can land just after SessionEnd.
            if old.state not in _ENDED or self._now - old.seen > _STRAGGLER:
                session = replace(session, state="running")
            return _reported(old, change(replace(session, seen=self._now)))

        return self._file.update(recorded)

    def _joined_late(self) -> Session:
        """The hooks were installed after its start, for which its first edit then stands."""
        since = (self._evidence.now - _LOOK_BACK).timestamp()
        days = self._evidence.recent_edits(self._project, since)
        first = min((edit.at.timestamp() for day in days for edit in day if edit.session == self._id), default=None)
        session = new_session(self._id, self._project, first or self._now)
        session = replace(session, seen=since, process=calling_agent(), transcript=self._transcript)
        return self._evidence.with_edits(session)


def _with_last_words(session: Session) -> Session:
    return replace(session, message=last_words(session.transcript) or session.message)


def _reported(old: Session, session: Session) -> Session:
    session = replace(session, message=shorten(session.message, _MESSAGE_LIMIT))
    if session.work and replace(old, seen=session.seen) != session:
        with suppress(Problem):  # The briefing still tells of a session whose report could not be written.
            return replace(session, report=str(write_report(session)))
    return session


def _caught_up(old: Session, evidence: LedgerDays) -> Session:
    """What a session that has not ended did after its last hook."""
    if old.state not in ("running", "unknown") or not old.id:
        return old
    running = is_running(old.process)
    state: State = "unknown" if running is None else "running" if running else "killed"
    session = evidence.with_commits(evidence.with_edits(replace(old, state=state)), alive=False)
    return _reported(old, session if running else _with_last_words(session))


def _settled(file: StateFile[Session], evidence: LedgerDays) -> Session:
    session = file.read()
    if session.state in ("running", "unknown"):
        try:
            session = file.update(partial(_caught_up, evidence=evidence))
        except Problem:
            session = _caught_up(session, evidence)
    if session.state == "killed" and not session.work:
        with suppress(Problem):
            file.remove()
    return evidence.visible(session)


def recent_sessions(project: Project, evidence: LedgerDays, most: int) -> list[Session]:
    """The last that edited or committed anything, newest first. One that was killed gets its report here."""
    sessions = [_settled(file, evidence) for file in newest_files(project, _FILES_READ, evidence.now)]
    sessions = _newest(sessions, most)
    since = sessions[-1].last_active if len(sessions) == most else 0
    return _newest(sessions + _known_to_the_ledger_alone(project, evidence, since, most), most)


def _newest(sessions: list[Session], most: int) -> list[Session]:
    return sorted((s for s in sessions if s.work), key=lambda s: (s.last_active, s.started), reverse=True)[:most]


def _known_to_the_ledger_alone(project: Project, evidence: LedgerDays, since: float, most: int) -> list[Session]:
    """From before the session hooks were installed, or started in another folder."""
    first_edits, later = {}, set[str]()
    for day in evidence.recent_edits(project, since):
        last_edits = {edit.session: edit for edit in day if edit.session}
        later |= {session_id for session_id, edit in last_edits.items() if edit.at.timestamp() >= int(since)}
        for session_id, edit in {edit.session: edit for edit in reversed(day)}.items():
            if session_id in later and not is_recorded(project, session_id):
                first_edits[session_id] = edit
        if len(first_edits) >= most:
            break
    sessions = (new_session(edit.session, project, edit.at.timestamp()) for edit in first_edits.values())
    with_edits = (evidence.with_edits(replace(session, state="unknown")) for session in list(sessions)[:most])
    return [evidence.with_commits(session, alive=False) for session in with_edits]
