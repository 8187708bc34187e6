"""Bringing the index up to date with the agents' histories and hooks. Only what was appended is read."""

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple, TypeVar

from tui.agents import live
from tui.agents.adapter import Status
from tui.agents.adapters import ADAPTERS
from tui.agents.quiet import Quiet, telling_paths
from tui.base.problem import Problem, file_problem, naming
from tui.base.project import Project
from tui.base.settings import Settings
from tui.base.words import tr
from tui.index import session_upkeep as upkeep
from tui.index.database import Database, index_file, with_index, writing
from tui.index.session_facts import Step, cursor_of, drop_session, drop_source, prepared, source_number, store_step
from tui.index.session_tables import TABLES, has_flag, restore, set_flag
from tui.records.sessions.facts import Source
from tui.records.sessions.store import Key, Store, files_in

T = TypeVar("T")
Progress = Callable[[int, int], object]
"""Is told the bytes that have been read, and those that there are to read."""
_ROWS_AT_ONCE = 6000
"""In one transaction: few enough that a hook does not wait for it, and that the texts fit in memory."""
_BYTES_FOR_A_ROW = 4000


class Refreshed(NamedTuple):
    done: bool
    """False if the time ran out. The next call goes on from there."""
    changed: bool
    problems: list[Problem]
    quiet: Quiet = Quiet()
    """While it holds, another look at every history would find nothing."""


def refresh(
    settings: Settings, now: datetime, *, seconds: float = math.inf, progress: Progress = lambda *_: None
) -> Refreshed:
    """Every agent's history, the newest first. Any number of processes may do this at once."""
    try:
        return with_index(TABLES, lambda database: _Filler(database, settings, now, seconds, progress).everything())
    except Problem as problem:  # The state folder cannot be read, which costs nothing where there is no history.
        matters = any(os.path.isdir(adapter.history().folder()) for adapter in ADAPTERS.values())
        return Refreshed(True, False, [problem] if matters else [])


def refresh_some(
    settings: Settings, now: datetime, sessions: Sequence[Status], *, seconds: float, project: Project | None = None
) -> Refreshed:
    """These sessions and, as time allows, the others of a project. It gives way to a process that holds the index."""

    def job(database: Database) -> Refreshed:
        return _Filler(database, settings, now, seconds).some(sessions, project)

    return with_index(TABLES, job, timeout=0.3)


def after_refresh(read: Callable[[], T], refreshing: Callable[[], object]) -> T:
    """Reading may find the index damaged, and replace it with an empty one. Then it is filled and read again."""
    refreshing()
    with suppress(Problem):
        result = read()
        if with_index(TABLES, lambda database: has_flag(database, "filled")):
            return result
    refreshing()
    return read()


class _Filler:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        now: datetime,
        seconds: float,
        progress: Progress = lambda *_: None,
    ) -> None:
        self._database = database
        self._settings = settings
        self._now = now
        self._deadline = time.monotonic() + seconds
        self._progress = progress
        self._store = Store()
        self._problems: list[Problem] = []
        self._steps: list[Step] = []
        self._rows = 0
        self._touched: set[Key] = set()
        self._changes = database.total_changes
        restore(database, self._out_of_time)
        upkeep.take_over_old_state(database, self._store, self._out_of_time, self._problems)

    def _out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def everything(self) -> Refreshed:
        self._database.executescript("PRAGMA cache_size = -12000; PRAGMA wal_autocheckpoint = 8000")
        known = dict(self._database.execute("SELECT key, version FROM session_sources"))
        found: dict[int, tuple[str, Source]] = {}
        listed, telling, started = {}, set[str](), time.time()
        for name, adapter in ADAPTERS.items():
            try:
                with naming(folder := adapter.history().folder()):
                    sources = list(adapter.history().sources())
                found |= _numbered(name, sources)
                telling |= telling_paths(folder, sources)
                listed[name] = os.path.join(folder, "")
            except Problem as problem:
                self._problems.append(problem)
        statuses = live.statuses()
        found |= _sources_of(status for status in statuses if status.history)
        if found and not self._database.execute("PRAGMA database_list").fetchone()[2]:
            cause = tr(
                "cannot be written just now, so prompts, replies and edits known only from a history are left out",
                "いまは書き込めないため、やり取りの本文と、履歴にだけある編集は表示されません",
            )
            self._problems.append(file_problem(index_file(), cause))
        self._drop_forgotten()
        self._drop_gone(known.keys() - found.keys(), listed)
        done = self._read([each for key, each in found.items() if known.get(key) != each[1].version])
        if not has_flag(self._database, pruned := f"pruned {self._now:%Y-%W}"):
            from tui.index.pruning import prune

            prune(self._database, self._now)
            set_flag(self._database, pruned)
        upkeep.tidy(self._database, self._store, self._settings, self._now)
        result = self._finish(done, statuses, lambda _: True, (), git_timeout=5)
        if result.done and not has_flag(self._database, "filled"):
            set_flag(self._database, "filled")
        return result if result.problems else result._replace(quiet=Quiet(started, frozenset(telling)))

    def some(self, sessions: Sequence[Status], project: Project | None) -> Refreshed:
        first = {status.key for status in sessions}
        done = self._read(self._unread(_sources_of(sessions)))
        for name, adapter in ADAPTERS.items() if project else ():
            with suppress(Problem, OSError):  # `doctor` and the app report it.
                near = [project.main, project.tree] if project else []
                self._read(self._unread(_numbered(name, adapter.history().sources(near))), grace=False)
        return self._finish(done, sessions, lambda key: key in first or key in self._touched, first, git_timeout=1)

    def _unread(self, sources: Mapping[int, tuple[str, Source]]) -> list[tuple[str, Source]]:
        same = "SELECT 1 FROM session_sources WHERE key = ? AND version = ?"
        return [
            each for key, each in sources.items() if not self._database.execute(same, (key, each[1].version)).fetchall()
        ]

    def _drop_forgotten(self) -> None:
        """The marks decide: the index may have been out of reach when a session was forgotten."""
        if (marks := len(files_in(self._store.forgotten))) and not has_flag(self._database, f"forgotten {marks}"):
            with writing(self._database):
                for row, agent, session in self._database.execute("SELECT key, agent, id FROM session_rows").fetchall():
                    if self._store.is_forgotten((agent, session)):
                        drop_session(self._database, row)
                set_flag(self._database, f"forgotten {marks}")

    def _drop_gone(self, unlisted: Iterable[int], listed: Mapping[str, str]) -> None:
        """One in another folder is still there: the user may have two, and choose by an environment variable."""
        gone = []
        for key in unlisted:
            for agent, raw in self._database.execute("SELECT agent, path FROM session_sources WHERE key = ?", [key]):
                if agent in listed and (
                    (path := os.fsdecode(raw)).startswith(listed[agent]) or not os.path.exists(path)
                ):
                    gone.append(key)
        for start in range(0, len(gone), 50):
            with writing(self._database):
                for key in gone[start : start + 50]:
                    drop_source(self._database, key, keep_text=self._settings.sessions.keep_text)

    def _read(self, sources: list[tuple[str, Source]], *, grace: bool = True) -> bool:
        """With `grace`, one step is taken however late it is, so that every call gets further."""
        total, read, done = sum(source.size for _, source in sources), 0, True
        for agent, source in sorted(sources, key=lambda each: each[1].changed, reverse=True):
            history, cursor, more, own = ADAPTERS[agent].history(), cursor_of(self._database, agent, source), True, 0
            while more and (done := grace or not self._out_of_time()):
                try:
                    reading = history.read(source, cursor)
                except Problem as problem:
                    self._problems += [problem] if os.path.lexists(source.path) else []
                    break
                self._steps.append(step := prepared(agent, source, cursor, reading))
                self._rows += max(sum(map(len, step.rows.values())) + 10, reading.size // _BYTES_FOR_A_ROW)
                self._touched.add((agent, reading.outline.session))
                cursor, more, own, grace = reading.cursor, reading.more, own + reading.size, False
                if self._rows >= _ROWS_AT_ONCE and not self._store_steps():
                    cursor = cursor_of(self._database, agent, source)  # Another process is reading it too.
                    more = bool(self._unread(_numbered(agent, [source])))
                self._progress(read + min(own, source.size), total)
            if not done:
                break
            read += source.size
        self._store_steps()
        return done

    def _store_steps(self) -> bool:
        """Whether the last one was stored."""
        steps, self._steps, self._rows = self._steps, [], 0
        if not steps:
            return True
        with writing(self._database):
            return [store_step(self._database, step, self._store) for step in steps][-1]

    def _finish(
        self,
        done: bool,
        statuses: Sequence[Status],
        wanted: Callable[[Key], bool],
        first: set[Key] | tuple[()],
        git_timeout: float,
    ) -> Refreshed:
        dead = {status.key: status.since for status in statuses if status.alive is False and not status.from_hooks}
        runs, killed = upkeep.note_changes(self._database, dead, wanted, self._now)
        if not self._database.execute("SELECT 1 FROM session_days WHERE stale LIMIT 1").fetchall():
            return Refreshed(done, self._database.total_changes != self._changes, self._problems)
        from tui.index.session_records import Records

        records = Records(self._database, self._settings, self._now, git_timeout)
        # What has been read is of no use until it is in a record, so that gets time of its own.
        self._deadline = max(self._deadline, time.monotonic() + 0.05)
        for _ in range(2):  # Once more, if another process wrote one of the records meanwhile.
            if settled := records.update(runs, killed, wanted, self._out_of_time, first):
                break
        changed = self._database.total_changes != self._changes
        return Refreshed(done and settled, changed, [*self._problems, *records.problems])


def _numbered(agent: str, sources: Iterable[Source]) -> dict[int, tuple[str, Source]]:
    return {source_number(agent, source): (agent, source) for source in sources}


def _sources_of(statuses: Iterable[Status]) -> dict[int, tuple[str, Source]]:
    found: dict[int, tuple[str, Source]] = {}
    for status in statuses:
        with suppress(Problem, OSError):
            found |= _numbered(status.agent, ADAPTERS[status.agent].history().sources_of(status) if status.id else ())
    return found
