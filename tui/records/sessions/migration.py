"""Version 0.1 kept one file for each Claude Code session, in `sessions/PROJECT/`, with its words unmasked."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tui.base.files import make_private_folder, read_bytes, signature, write_atomic
from tui.base.json_text import from_json
from tui.base.masking import masked
from tui.base.problem import naming
from tui.records.sessions.process import Process
from tui.records.sessions.run import Run, change_run
from tui.records.sessions.session import Ending, Hooked, Session, SessionCommit, State
from tui.records.sessions.store import Store, folder, released_folder
from tui.records.sessions.text import MESSAGE_LIMIT, captured, captured_line

_AGENT = "claude-code"


class _Old(Struct):
    id: str
    main: str
    tree: str
    in_git: bool = False
    started: float = 0
    resumed: float = 0
    seen: float = 0
    last_edit: float = 0
    watched: bool = False
    process: Process | None = None
    state: Literal["running", "unknown", "finished", "cut", "failed", "killed"] = "running"
    edits: dict[str, dict[str, int]] = {}
    commits: tuple[SessionCommit, ...] = ()
    earlier_commits: tuple[str, ...] = ()
    transcript: str = ""
    message: str = ""
    error: str = ""
    answered: int = -1
    report: str = ""


def migrate(store: Store, out_of_time: Callable[[], bool]) -> list[Session]:
    """The newest first, so that a hook in a hurry still finds the session that it belongs to."""
    old_folder, moved = released_folder(), list[Session]()
    for path in sorted(old_folder.glob("*/*"), key=lambda path: (signature(path) or (0, 0, 0))[2], reverse=True):
        if len(moved) >= 10 and out_of_time():
            return moved
        with suppress(FileNotFoundError):  # Another process has just moved it.
            if session := _move(path, store):
                moved.append(session)
    for empty in (*old_folder.glob("*/"), old_folder):
        with suppress(OSError):
            empty.rmdir()
    return moved


def _move(path: Path, store: Store) -> Session | None:
    data, session = read_bytes(path), None
    try:
        old = from_json(data, _Old)
    except (ValueError, RecursionError):
        damaged = make_private_folder(folder("records")) / f"{path.name.removesuffix('.damaged')}.damaged"
        write_atomic(damaged, masked(data.decode(errors="replace")).encode(), private=True)
    else:
        if not store.is_forgotten((_AGENT, old.id)) and not store.record((_AGENT, old.id)).read().hooked:
            session = _session(old)
            store.keep(session, sync=True)
            if session.state == "unknown":
                change_run(session.key, lambda run: run if run.id else _run(old, session))
    with naming(path):
        path.unlink(missing_ok=True)
    return session


def _session(old: _Old) -> Session:
    ending: Ending = "open" if old.state in ("running", "unknown") else old.state
    states: dict[Ending, State] = {"open": "unknown", "failed": "failed", "killed": "killed"}
    answered = old.seen if old.answered >= 0 or old.error else 0
    return Session(
        *(_AGENT, old.id, old.tree, old.main, old.tree, old.in_git),
        started=old.started,
        last_at=max(old.seen, old.last_edit),
        ending=ending,
        state=states.get(ending, "ended"),
        message=captured(old.message, MESSAGE_LIMIT),
        error=captured_line(old.error),
        edits={day: {os.path.join(old.tree, name): n for name, n in files.items()} for day, files in old.edits.items()},
        made=tuple(replace(commit, subject=captured_line(commit.subject)) for commit in old.commits),
        killed_at=old.seen if ending == "killed" else 0,
        hooked=Hooked(old.started, old.seen, ending != "open", answered, old.answered, old.report),
    )


def _run(old: _Old, session: Session) -> Run:
    answered = session.hooked.answered if session.hooked else 0
    run = Run(_AGENT, old.id, old.tree, old.transcript, old.resumed, old.watched, old.earlier_commits, old.seen)
    return replace(run, process=old.process, since=old.seen, error=session.error, answered=answered)
