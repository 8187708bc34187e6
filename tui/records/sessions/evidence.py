"""What the ledger and git say that a session did."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from msgspec.structs import replace

from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.settings import Settings
from tui.records.ledger.location import locator
from tui.records.ledger.read import Edits, FileEdit, file_of
from tui.records.scope import Scope
from tui.records.sessions.session import Session, SessionCommit
from tui.records.sessions.transcript import idleness

_LONGEST_TURN_DAYS = 2
_RECENT_DAYS = 31
_RECENT_EDITS = 8_000
_MOST_COMMITS = 200
_MOST_FILES_KEPT = 20
# When a killed session died is not known. A commit of its files this soon after its last edit is taken as its own.
_COMMIT_FOLLOWS = 600
_TRANSCRIPT_LAG = 5
_MADE_HERE = re.compile(r"(commit(?: \([\w -]+\))?|cherry-pick|revert): (.*)")


def _day(seconds: float) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()


class LedgerDays:
    """The ledger as of `now`. Each day is read once, however many sessions and plans ask about it."""

    def __init__(self, scope: Scope, now: datetime) -> None:
        self.scope = scope
        self.now = now
        self._days: dict[date, list[FileEdit]] = {}
        self._locate = locator()

    def _edits_on(self, day: date) -> list[FileEdit]:
        if day not in self._days:
            # The exclusion is applied later, to the few files that are left by then.
            self._days[day] = list(Edits(filter(os.path.exists, [file_of(day)]), None, Scope(Settings())))
        return self._days[day]

    def recent_edits(self, project: Project, since: float = 0) -> Iterator[list[FileEdit]]:
        """Edits in the working tree, a day at a time, newest day first. A hook has no time for a whole busy month."""
        inside, nested, read = os.path.join(project.tree, ""), os.path.join(project.tree, ".claude/worktrees/"), 0
        for back in range(_RECENT_DAYS):
            day = _day(self.now.timestamp()) - timedelta(days=back)
            if day < _day(since) or (read > _RECENT_EDITS and back > 1):
                return
            edits = self._edits_on(day)
            read += len(edits)
            yield [edit for edit in edits if edit.file.startswith(inside) and not edit.file.startswith(nested)]

    def name_in(self, project: Project, file: str) -> str | None:
        """A file's path within the project; None if it is excluded, or another project's."""
        if self.scope.hides(file):
            return None
        owner, within = self._locate(file)
        if owner.main == project.main:
            return within
        if owner.tree.is_relative_to(project.tree) and (project.in_git or not owner.in_git):
            return str(owner.tree.relative_to(project.tree) / within)
        return None

    def visible(self, session: Session) -> Session:
        """Without what has been excluded since it was recorded."""

        def hidden(name: str) -> bool:
            return self.scope.hides(os.path.join(session.tree, name))

        edits = {day: {f: n for f, n in files.items() if not hidden(f)} for day, files in session.edits.items()}
        commits = tuple(commit for commit in session.commits if not any(map(hidden, commit.files)))
        return replace(session, edits=edits, commits=commits)

    def with_edits(self, session: Session) -> Session:
        """Counts again the days on which it can have worked since its last hook."""
        first, last, project = _day(session.seen), _day(self.now.timestamp()), session.project
        near = [timedelta(days=days) for days in range(_LONGEST_TURN_DAYS + 1)]
        edits, last_edit = dict(session.edits), session.last_edit
        for day in sorted({first + days for days in near} | {last - days for days in near}):
            own = [edit for edit in self._edits_on(day) if edit.session == session.id] if first <= day <= last else []
            files: Counter[str] = Counter()
            for file, times in Counter(edit.file for edit in own).items():
                if name := self.name_in(project, file):
                    files[name] += times
            if files:
                edits[str(day)], last_edit = dict(files), max(last_edit, own[-1].at.timestamp())
        return replace(session, edits=edits, last_edit=last_edit)

    def with_commits(self, session: Session, *, alive: bool) -> Session:
        """Those made in its working tree while it was at work, unless the files say that another session made them."""
        made = [c for c in commits_made(session.project, session.resumed) if c.sha not in session.earlier_commits]
        if not made:
            return session
        own, inside = session.files.keys(), len(session.tree) + 1
        others = {
            edit.file[inside:]
            for day in self.recent_edits(session.project, session.resumed)
            for edit in day
            if edit.session != session.id and edit.at.timestamp() >= math.floor(session.resumed)
        }
        certain_until = math.inf if alive else max(session.seen, session.last_edit)
        commits = [c for c in session.commits if c.at < int(session.resumed) or c.sha in session.earlier_commits]
        was_idle, recorded = idleness(session.transcript), {commit.sha for commit in session.commits}
        for commit in made:
            if commit.at < session.seen - _TRANSCRIPT_LAG:
                is_own = commit.sha in recorded
            elif was_idle(commit.at):
                is_own = False
            elif own.isdisjoint(commit.files):
                is_own = commit.at <= certain_until and others.isdisjoint(commit.files)
            else:
                is_own = commit.at <= certain_until + _COMMIT_FOLLOWS
            if is_own and not any(self.scope.hides(os.path.join(session.tree, name)) for name in commit.files):
                commits.append(replace(commit, files=commit.files[:_MOST_FILES_KEPT]))
        return replace(session, commits=tuple(commits))


def commits_made(project: Project, since: float) -> list[SessionCommit]:
    """Oldest first. From the reflog, which knows a commit made here from one that was pulled, on any branch."""
    from tui.base.git import commits

    made: list[SessionCommit] = []
    arguments = ("-g", f"-{_MOST_COMMITS}", f"--since=@{int(since)} +0000", "--name-only", "--no-renames")
    with suppress(Problem):
        entries = commits(project.tree, *arguments, "--format=%x00%H %ct %gs", timeout=1) if project.in_git else []
        for entry in reversed(entries):
            if action := _MADE_HERE.fullmatch(entry.subject):
                kept = made[:-1] if "amend" in action[1] else made
                made = [*kept, SessionCommit(entry.sha, entry.at.timestamp(), action[2], entry.files)]
    return made
