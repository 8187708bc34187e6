"""Working out a session's record from its history, its hooks, the ledger and git."""

import os
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tui.base.json_text import from_json
from tui.base.plain import one_line, shorten
from tui.base.project import Project, branch_of, project_at
from tui.index.database import Database
from tui.index.session_facts import UNFINISHED
from tui.index.session_tables import has_flag, number
from tui.records.location import locator
from tui.records.scope import Scope
from tui.records.sessions import commits
from tui.records.sessions.counting import Count, Remembered, count_day, spent_by_quarter
from tui.records.sessions.ending import with_ending, with_hooks
from tui.records.sessions.evidence import LedgerDay, day_span
from tui.records.sessions.facts import Outline, Shell
from tui.records.sessions.hand_over import handed_over_from
from tui.records.sessions.run import Run
from tui.records.sessions.session import Session, SessionCommit, in_project, utc_day
from tui.records.sessions.store import Store
from tui.records.sessions.text import MESSAGE_LIMIT
from tui.records.sessions.visibility import files_in_project

# When a killed session died is not known. A commit of its files this soon after its last edit is taken as its own.
_COMMIT_FOLLOWS = 600
_LONGEST_COMMAND = 86400
_ABOUT_A_HAND_OVER = re.compile(r"hand.?over|tak(e|ing).?over|引き?継", re.IGNORECASE)


class Summary(NamedTuple):
    session: Session
    counts: dict[date, Count]


class Summariser:
    """For one round of sessions: what it has read of the ledger and git is not read again."""

    def __init__(self, database: Database, scope: Scope, git_timeout: float) -> None:
        self._ask = database.execute
        self._database = database
        self._scope = scope
        self._reflogs = commits.Reflogs(git_timeout)
        self._locate = locator()
        self._project_at = cache(_project_of)
        self.ledger = lru_cache(maxsize=4)(LedgerDay)

    def summary(self, old: Session, run: Run | None, days: list[date], commits_since: float | None) -> Summary:
        row = number(*old.key)
        sources = self._ask("SELECT path, version, outline FROM session_sources WHERE session = ?", [row]).fetchall()
        outlines = [(from_json(outline, Outline), os.fsdecode(path)) for path, _, outline in sources]
        mains = (each for each in outlines if not each[0].subagent)
        main, path = max(mains, key=lambda each: each[0].last_at, default=(Outline(), ""))
        is_whole = bool(path) and all(version != UNFINISHED for _, version, _ in sources)
        session = with_hooks(old, run) if run else old
        session = replace(session, saw_chart=old.saw_chart or any(each.saw_chart for each, _ in outlines))
        if path:
            last_at = max(session.last_at, *(each.last_at for each, _ in outlines))
            session = self._with_history(replace(session, history=path, last_at=last_at), row, main, is_whole)
        elif session.history and not run:
            session = self._without_history(session)
        session = _with_task_taken_over(self._placed(session))
        counts = {day: self._count(session, row, day) for day in days}
        session = _with_counts(session, counts, is_whole)
        for day in days if is_whole else ():
            session = self._with_spent(session, row, day)
        if session.cwd:
            shells = self._shells(session, row, commits_since) if is_whole else _spans_of(session, run)
            if is_whole and session.killed_at:  # Its last lines may never have been written.
                shells += _spans_of(session, run)[1:]
            session = self._with_commits(session, row, shells, run.earlier_commits if run else ())
        return Summary(with_ending(session, old, run, main if is_whole else None), counts)

    def _with_history(self, session: Session, row: int, outline: Outline, is_whole: bool) -> Session:
        turn = "SELECT at, substr(text, 1, ?) FROM session_turns WHERE session = ? AND role = ? ORDER BY at"
        first = self._ask(f"{turn}, rowid LIMIT 1", (2000, row, "prompt")).fetchone()
        session = replace(session, cwd=session.cwd or outline.cwd, branch=outline.branch or session.branch)
        if first:
            started = min(first[0], session.hooked.first) if session.hooked and session.hooked.first else first[0]
            session = replace(session, prompt=one_line(first[1]), started=started)
        if not is_whole:
            return session
        reply = self._ask(f"{turn} DESC, rowid DESC LIMIT 1", (MESSAGE_LIMIT + 1, row, "reply")).fetchone()
        if reply and not (session.hooked and session.message and session.hooked.answered >= outline.last_at):
            session = replace(session, message=shorten(reply[1], MESSAGE_LIMIT))
        prompted = self._ask(f"{turn} DESC LIMIT 1", (0, row, "prompt")).fetchone()
        return replace(
            session,
            title=outline.title or self._title_from_elsewhere(row) or session.title,
            prompt=session.prompt if first or session.hooked else "",
            prompted=prompted[0] if prompted else 0,
        )

    def _without_history(self, session: Session) -> Session:
        """A database outlasts a session that is deleted from it. Its history is then a place in that, which is gone."""
        if os.path.exists(session.history) and has_flag(self._database, "filled"):
            session = replace(session, history=os.path.join(session.history, session.id))
        is_kept = os.path.exists(session.history) or self._scope.settings.sessions.keep_text
        return session if is_kept else replace(session, message="", error="")

    def _title_from_elsewhere(self, row: int) -> str:
        titles = "SELECT title FROM session_marks CROSS JOIN session_titles USING (key) WHERE session = ?"
        return str((self._ask(f"{titles} ORDER BY at DESC LIMIT 1", [row]).fetchone() or [""])[0])

    def _placed(self, session: Session) -> Session:
        """It stays with the project that it started in, though its folder may become a repository later."""
        if not session.cwd or session.in_git or (session.main and not os.path.isdir(session.cwd)):
            return session
        project = self._project_at(session.cwd)
        branch = session.branch or ("" if session.history or not project.in_git else branch_of(project.tree))
        return replace(in_project(session, project), branch=branch)

    def _count(self, session: Session, row: int, day: date) -> Count:
        def is_anothers(edit: Remembered) -> bool:
            hooked = session.hooked
            if hooked and hooked.first <= edit.at and (edit.at <= hooked.last or not hooked.ended):
                return True  # The edit hook saw it too, and knew more.
            others = (
                "SELECT 1 FROM session_edits WHERE at BETWEEN ? AND ? AND file = ? AND (session, subagent) != (?, ?)"
            )
            return bool(self._ask(others, (edit.since, edit.at, edit.file, row, edit.subagent)).fetchone())

        own = "SELECT key, at, file, subagent, since FROM session_edits WHERE session = ? AND at >= ? AND at < ?"
        found = self._ask(own, (row, *(moment.timestamp() for moment in day_span(day))))
        return count_day(session.id, day, list(map(Remembered._make, found)), self.ledger, is_anothers)

    def _with_spent(self, session: Session, row: int, day: date) -> Session:
        start, end = (moment.timestamp() for moment in day_span(day))
        moments = self._ask(
            """SELECT at, 0, input, output FROM session_usage WHERE session = ?1 AND at >= ?2 AND at < ?3 UNION ALL
            SELECT at, 1, 0, 0 FROM session_turns WHERE session = ?1 AND role = 'prompt' AND at >= ?2 AND at < ?3
            ORDER BY 1""",
            (row, start, end),
        )
        others = {at: spent for at, spent in session.spent.items() if not start <= at < end}
        return replace(session, spent=others | spent_by_quarter(moments))

    def _shells(self, session: Session, row: int, since: float | None) -> list[Shell]:
        found = self._ask(
            """SELECT '', at, coalesce(until, CASE WHEN commits THEN ? END), cwd, commits, amends, sha, subject
            FROM session_shells WHERE session = ? AND (at >= ? OR until IS NULL AND commits)""",
            (session.last_at + _COMMIT_FOLLOWS, row, since),
        )
        return [Shell._make(shell)._replace(amends=bool(shell[5])) for shell in found]

    def _with_commits(self, session: Session, row: int, shells: list[Shell], earlier: tuple[str, ...]) -> Session:
        if not shells:
            return session
        since = min(shell.at for shell in shells)
        projects = {session.project, *(self._project_at(shell.cwd) for shell in shells if shell.cwd)}
        projects |= {self._locate(file)[0] for file in session.files}
        made: dict[str, SessionCommit] = {}
        for project in (each for each in projects if each.in_git and each.main == session.project.main):
            made |= {commit.sha: commit for commit in self._reflogs.made_in(project.tree, since)}
        if session.in_git and any(not os.path.isdir(shell.cwd) for shell in shells if shell.cwd):
            made |= {commit.sha: commit for commit in self._reflogs.made_on_branches(Path(session.main), since)}

        def others_committing(at: float) -> bool:
            during = "SELECT 1 FROM session_shells WHERE commits AND at BETWEEN ? AND ? AND until >= ? AND session != ?"
            return bool(self._ask(during, (at - _LONGEST_COMMAND, at + 1, at, row)).fetchone())

        files = files_in_project(session, self._locate) if made else {}
        others_files = cache(lambda: set(self._others_files(session, row, since)))
        own = (
            commits.shortened(commit, Path(session.tree), self._scope)
            for commit in made.values()
            if commit.sha not in earlier and commits.is_own(commit, shells, files, others_committing, others_files)
        )
        return replace(session, made=commits.merged(session.made, own, shells))

    def _others_files(self, session: Session, row: int, since: float) -> Iterator[str]:
        """What other sessions have edited in its project while it ran."""
        start, end = min(since, session.started or since), session.last_at + _COMMIT_FOLLOWS
        remembered = "SELECT DISTINCT file FROM session_edits WHERE at BETWEEN ? AND ? AND session != ?"
        files = {file for (file,) in self._ask(remembered, (start, end, row))}
        for day in {utc_day(start), utc_day(end) - timedelta(days=1), utc_day(end)}:
            edits = self.ledger(day).edits if day >= utc_day(start) else []
            files |= {edit.file for edit in edits if edit.session != session.id and edit.at.timestamp() >= int(start)}
        return (name for owner, name in map(self._locate, files) if owner.main == session.project.main)


def _project_of(cwd: str) -> Project:
    """A history from another system may name a folder that is no path here."""
    return project_at(Path(cwd)) if os.path.isabs(cwd) and "\0" not in cwd else Project(Path(cwd), Path(cwd), False)


def _with_task_taken_over(session: Session) -> Session:
    """Our own first prompt, and the title that an agent makes of it, would name every hand-over alike."""
    before = Store().record(key).read() if (key := handed_over_from(session.prompt)) else Session()
    if not before.id or before.saw_chart or before.main != session.main:
        return session
    return replace(session, prompt=before.task, title="" if _ABOUT_A_HAND_OVER.search(session.title) else session.title)


def _with_counts(session: Session, counts: dict[date, Count], is_whole: bool) -> Session:
    """While its history is unread or gone, what was counted from it before must not be lost."""
    edits = dict(session.edits)
    for day, count in counts.items():
        before = {} if is_whole else edits.get(str(day), {})
        edits[str(day)] = before | {file: max(times, before.get(file, 0)) for file, times in count.files.items()}
    last_at = max(session.last_at, 0, *(count.last for count in counts.values()))
    started = min([session.started, *(count.first for count in counts.values() if not session.history)])
    return replace(
        session, edits={day: files for day, files in edits.items() if files}, started=started, last_at=last_at
    )


def _spans_of(session: Session, run: Run | None) -> list[Shell]:
    """With no history, the whole run stands for one command. If its start was missed, its files alone decide."""
    if not run:
        return []
    until = max(run.seen, session.last_at)
    later = [] if run.ended and not session.killed_at else [Shell("", until, until + _COMMIT_FOLLOWS, run.cwd, False)]
    return [Shell("", run.started if run.watched else session.started, until, run.cwd, run.watched), *later]
