"""Asking the index about sessions. `agents.refresh` fills it, and `agents.sessions` adds what is live."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from tui.base.json_text import from_json
from tui.base.matching import matching_lines
from tui.base.plain import encodable
from tui.base.project import Project
from tui.index.database import Database, with_index
from tui.index.session_tables import TABLES, number, restore
from tui.records.ledger.lines import FileEdit
from tui.records.scope import Scope
from tui.records.sessions.facts import Outline, Question
from tui.records.sessions.session import Session, Turn
from tui.records.sessions.store import Key
from tui.records.sessions.visibility import seen_by

T = TypeVar("T")
_PAGE = 200


def _asking(job: Callable[[Database], T], *, hurried: bool = False) -> T:
    def restored(database: Database) -> T:
        restore(database, lambda: hurried)
        return job(database)

    return with_index(TABLES, restored, timeout=0.1 if hurried else 5)


def _records(where: str, *values: object, hurried: bool = False) -> list[Session]:
    query = f"SELECT record FROM session_rows WHERE record IS NOT NULL AND {where}"
    rows = _asking(lambda database: database.execute(query, values).fetchall(), hurried=hurried)
    return [from_json(record, Session) for (record,) in rows]


def _seen(sessions: Iterable[Session], scope: Scope) -> list[Session]:
    return [seen for session in sessions if (seen := seen_by(scope, session))]


def sessions_between(start: datetime, end: datetime | None, scope: Scope) -> list[Session]:
    """Those that began before `end` and were last active at `start` or later, newest first."""
    span = start.timestamp(), end.timestamp() if end else math.inf
    return _seen(_records("listed AND last_at >= ? AND started < ? ORDER BY last_at DESC", *span), scope)


def latest_sessions(project: Project, most: int, scope: Scope) -> list[Session]:
    """Of all its worktrees, newest first. Quick enough for a hook, even when the index is new."""
    where = "listed AND project = ? ORDER BY last_at DESC LIMIT ?"
    return _seen(_records(where, os.fsencode(project.main), most + 20, hurried=True), scope)[:most]


def sessions_named(start_of_id: str, scope: Scope) -> list[Session]:
    return _seen(_records("listed AND instr(id, ?) = 1 ORDER BY last_at DESC", start_of_id), scope)


def records_of(keys: Iterable[Key]) -> dict[Key, tuple[Session, Question | None]]:
    """With what each would be asking if it waits. No scope is applied."""

    def read(database: Database) -> dict[Key, tuple[Session, Question | None]]:
        found = {}
        for key in keys:
            row = [number(*key)]
            for (record,) in database.execute("SELECT record FROM session_rows WHERE key = ? AND record NOT NULL", row):
                asking = "SELECT outline FROM session_sources WHERE session = ? AND instr(outline, '\"question\":{')"
                questions = [q for (each,) in database.execute(asking, row) if (q := from_json(each, Outline).question)]
                found[key] = from_json(record, Session), max(questions, key=lambda each: each.at, default=None)
        return found

    return _asking(read, hurried=True)


def session_projects(since: datetime | None = None) -> list[Project]:
    """Where sessions have run, latest first, whatever is excluded."""
    query = """SELECT project, tree, in_git FROM session_rows WHERE listed AND last_at >= ?
        GROUP BY project, tree ORDER BY max(last_at) DESC"""
    rows = _asking(lambda database: database.execute(query, [since.timestamp() if since else 0]).fetchall())
    return [Project(Path(os.fsdecode(main)), Path(os.fsdecode(tree)), bool(in_git)) for main, tree, in_git in rows]


def unreadable_histories() -> dict[str, list[str]]:
    """By agent: files of some length in which nothing was understood."""
    query = "SELECT agent, path, outline FROM session_sources WHERE NOT instr(outline, '\"unknown_lines\":0')"
    found: dict[str, list[str]] = {}
    for agent, path, stored in _asking(lambda database: database.execute(query).fetchall()):
        if (outline := from_json(stored, Outline)).unknown_lines >= 10 and not outline.last_at:
            found.setdefault(agent, []).append(os.fsdecode(path))
    return found


def turns_of(session: Session, scope: Scope) -> list[Turn]:
    """Its prompts, replies and errors in order. None are left once the agent has deleted its history."""
    if not scope.sees_notes or not seen_by(scope, session):
        return []
    query = "SELECT at, role, text FROM session_turns WHERE session = ? ORDER BY at, rowid"
    rows = _asking(lambda database: database.execute(query, [number(*session.key)]).fetchall())
    return [Turn("", at, role, scope.shown(text, Path(session.tree))) for at, role, text in rows]


def history_edits(start: datetime, end: datetime, under: str = "") -> Mapping[int, FileEdit]:
    """Those that the ledger lacks, as its lines would be. Give this function to a reader of the ledger."""
    query = """SELECT edit.key, at, file, id, subagent, tool, agent FROM session_edits edit CROSS JOIN session_rows ON
        session_rows.key = session WHERE at >= ? AND at < ? AND not_in_ledger AND instr(file, ?) = 1 ORDER BY at"""
    # A line has whole seconds, and must fall on the same side of a boundary as the time that it shows.
    given = math.ceil(start.timestamp()), math.ceil(end.timestamp()), encodable(under)
    rows = with_index(TABLES, lambda database: database.execute(query, given).fetchall(), timeout=0.1)
    return {key: FileEdit(f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}", *rest) for key, at, *rest in rows}


class SessionHit(NamedTuple):
    session: Session
    at: float
    kind: Literal["title", "prompt", "reply", "error", "commit"]
    number: int
    """The line's within that turn, from 1."""
    line: str
    sha: str = ""


def search_sessions(terms: Sequence[str], scope: Scope) -> Iterator[SessionHit]:
    """Lines that hold all the folded terms: those of titles and commits, then those of turns, each newest first."""
    holds = " AND ".join(["instr(words, ?)"] * len(terms))
    for session in _seen(_records(f"listed AND {holds} ORDER BY last_at DESC", *terms), scope):
        yield from _in_record(session, terms)
    if not scope.sees_notes:
        return
    query = f"SELECT rowid FROM session_turns WHERE {holds} ORDER BY at DESC"
    found = [row for (row,) in _asking(lambda database: database.execute(query, terms).fetchall())]
    sessions: dict[int, Session | None] = {}
    for start in range(0, len(found), _PAGE):
        for row, at, role, text in _turns(found[start : start + _PAGE], sessions, scope):
            if seen := sessions[row]:
                lines = (line for line in matching_lines(text, terms) if not scope.hides_line(line[1], Path(seen.tree)))
                yield from (SessionHit(seen, at, role, *line) for line in lines)


def _in_record(session: Session, terms: Sequence[str]) -> Iterator[SessionHit]:
    """A first prompt and a last message are found among the turns, for as long as there is a history."""
    has_turns = bool(session.history) and os.path.exists(session.history)
    name = session.title if has_turns else session.title or session.prompt
    yield from (SessionHit(session, session.started, "title", *line) for line in matching_lines(name, terms))
    if not session.history:
        yield from (
            SessionHit(session, session.last_at, "reply", *line) for line in matching_lines(session.message, terms)
        )
    for commit in reversed(session.commits):
        for line in matching_lines(commit.subject, terms):
            yield SessionHit(session, commit.at, "commit", *line, commit.sha)


def _turns(
    rows: list[int], sessions: dict[int, Session | None], scope: Scope
) -> list[tuple[int, float, Literal["prompt", "reply", "error"], str]]:
    """Also adds their sessions to those that are known."""
    listed = ",".join(map(str, rows))
    query = f"SELECT session, at, role, text FROM session_turns WHERE rowid IN ({listed}) ORDER BY at DESC"
    turns = _asking(lambda database: database.execute(query).fetchall())
    new = {turn[0] for turn in turns} - sessions.keys()
    sessions |= dict.fromkeys(new)
    for session in _records(f"listed AND key IN ({','.join(map(str, new))})") if new else ():
        sessions[number(*session.key)] = seen_by(scope, session)
    return turns
