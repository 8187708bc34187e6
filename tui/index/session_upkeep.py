"""What makes a session's record stale besides its history, and letting go of what is no longer needed."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache

from msgspec.structs import replace

from tui.base.json_text import from_json
from tui.base.problem import Problem
from tui.base.project import forget_worktrees_of
from tui.base.settings import Settings
from tui.index.database import Database, with_index, writing
from tui.index.session_facts import drop_session
from tui.index.session_tables import KEPT_TEXT, NO_DAY, TABLES, add_row, has_flag, mark_stale, number, put_row, set_flag
from tui.records.sessions.ending import is_absorbed, is_killed
from tui.records.sessions.evidence import ledger_size
from tui.records.sessions.hand_over import remove_accounts
from tui.records.sessions.process import is_running
from tui.records.sessions.run import Run, all_runs, change_run, run_file
from tui.records.sessions.session import Session, utc_day
from tui.records.sessions.store import Key, Store, files_in, released_folder

_LATE_HOOK = 60
"""Seconds for which an ended run is kept: an agent does not wait for every hook, nor for its history to be written."""
_UNHEARD = timedelta(days=7)
_WORDS_KEPT = timedelta(days=90)
"""Of a last message that only a hook gave, so that no history says when to let it go."""
_DELETED_FOR = timedelta(days=30)
"""A project that has been missing for less may be on a disk that is not mounted."""
_LEDGER_GROWS = timedelta(days=31)


def take_over_old_state(
    database: Database, store: Store, out_of_time: Callable[[], bool], problems: list[Problem]
) -> None:
    if not os.path.isdir(released_folder()):
        return
    from tui.records.sessions.migration import migrate

    try:
        if moved := migrate(store, out_of_time):
            with writing(database):
                for session in moved:
                    put_row(database, session)
    except Problem as problem:
        problems.append(problem)


def _indexed(database: Database, key: Key) -> Session:
    found = database.execute("SELECT record FROM session_rows WHERE key = ? AND record NOT NULL", [number(*key)])
    return next((from_json(record, Session) for (record,) in found.fetchall()), Session())


def note_changes(
    database: Database, dead: Mapping[Key, float], wanted: Callable[[Key], bool], now: datetime
) -> tuple[dict[Key, Run], dict[Key, float]]:
    """Marks what hooks, deaths and the ledger have changed. Returns the runs, and the times of those killed."""
    runs = {run.key: _checked(run, now) for run in all_runs() if wanted(run.key)}
    size_on = cache(lambda day: ledger_size(date.fromisoformat(day)))
    stale: list[tuple[Key, str, float | None]] = []
    killed = dict(dead)
    stale += ((key, NO_DAY, None) for key, at in dead.items() if _dies(_indexed(database, key), at))
    for key, run in runs.items():
        old = _indexed(database, key)
        counted = dict(database.execute("SELECT day, ledger_size FROM session_days WHERE session = ?", [number(*key)]))
        if not is_absorbed(run, old):
            stale.append((key, NO_DAY, old.hooked.last if old.hooked else run.started))
        elif _is_over(run, now):
            with suppress(Problem):
                run_file(key).remove()
            continue
        if run.state == "killed":
            killed[key] = run.since
        stale += ((key, day, None) for day in _days_of(run, old, now) if counted.get(day) != size_on(day) > 0)
    lacking = """SELECT agent, id, day, ledger_size FROM session_days JOIN session_rows ON key = session
        WHERE not_in_ledger AND day >= ?"""
    for agent, session, day, size in database.execute(lacking, [str((now - _LEDGER_GROWS).date())]).fetchall():
        if size != size_on(day) and wanted((agent, session)):
            stale.append(((agent, session), day, None))
    if stale:
        with writing(database):
            for key, day, since in stale:
                mark_stale(database, add_row(database, key), day, since)
    return runs, killed


def _is_over(run: Run, now: datetime) -> bool:
    silence = now.timestamp() - run.seen
    return silence > _LATE_HOOK if run.ended else silence > _UNHEARD.total_seconds() and not is_running(run.process)


def _dies(session: Session, at: float) -> bool:
    return bool(session.id) and session.ending != "killed" and is_killed(session, at)


def _checked(run: Run, now: datetime) -> Run:
    """No hook runs on SIGKILL."""

    def killed(latest: Run) -> Run:
        return replace(run, ended=True, state="killed", since=now.timestamp()) if latest == run else latest

    if run.ended or is_running(run.process) is not False:
        return run
    try:
        return change_run(run.key, killed)
    except Problem:
        return killed(run)


def _days_of(run: Run, old: Session, now: datetime) -> set[str]:
    """Those on which it can have edited since it was last counted. A turn may outlast a day, and hooks come late."""
    first = utc_day(old.hooked.last if old.hooked else run.started) - timedelta(
        days=0 if old.hooked or run.watched else 2
    )
    last, near = utc_day(now.timestamp()), [timedelta(days=days) for days in range(3)]
    return {
        str(day) for day in (*(first + days for days in near), *(last - days for days in near)) if first <= day <= last
    }


def tidy(database: Database, store: Store, settings: Settings, now: datetime) -> None:
    """Once a day, and when `keep_text` has been changed."""
    keep = settings.sessions.keep_text
    flag = f"tidied {now.date()} {keep}"
    if has_flag(database, flag):
        return
    with writing(database):
        database.execute("DELETE FROM session_flags WHERE name GLOB 'tidied *'")
        set_flag(database, flag)
        if keep:
            unkept = "SELECT key, agent, id FROM session_rows WHERE key IN (SELECT session FROM session_turns)"
            rows = [row for row, *key in database.execute(unkept) if not store.text(tuple(key)).path.exists()]
        else:
            kept = f"FROM session_turns WHERE source = {KEPT_TEXT}"
            rows = [row for (row,) in database.execute(f"SELECT session {kept}")] if files_in(store.texts) else []
            if rows:
                database.execute(f"DELETE {kept}")
        for row in set(rows):
            mark_stale(database, row)
    with suppress(Problem):
        remove_accounts(now.timestamp())
    if not keep:
        with suppress(Problem, OSError):
            for path in files_in(store.texts):
                path.unlink()
            _let_go(database, store, now)


def _let_go(database: Database, store: Store, now: datetime) -> None:
    """A deleted project keeps its sessions' short records, and nothing else."""
    idle = "SELECT project FROM session_rows WHERE listed GROUP BY project HAVING max(last_at) < ?"
    projects = (project for (project,) in database.execute(idle, [(now - _DELETED_FOR).timestamp()]))
    deleted = {project for project in projects if b"\0" not in project and not os.path.exists(project)}
    with_words = """SELECT agent, id, project, last_at FROM session_rows WHERE last_at < ?
        AND instr(record, '"message":') AND key NOT IN (SELECT session FROM session_sources WHERE session NOT NULL)"""
    for agent, name, project, last_at in database.execute(with_words, [(now - _DELETED_FOR).timestamp()]).fetchall():
        if project in deleted or last_at < (now - _WORDS_KEPT).timestamp():
            with writing(database):
                if (session := store.record((agent, name)).read()).id:
                    store.keep(session := replace(session, message="", error=""))
                    put_row(database, session)
    if deleted:
        forget_worktrees_of({os.fsdecode(project) for project in deleted})


def purge(key: Key) -> None:
    """After `Store.forget`."""

    def job(database: Database) -> None:
        with writing(database):
            drop_session(database, number(*key))
        Store().record(key).remove()  # Another process may have been writing it when it was forgotten.
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    with_index(TABLES, job)
