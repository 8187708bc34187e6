"""What is kept of a session between its hooks: one small file each, in the state folder."""

import os
import re
import zlib
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tui.base import places
from tui.base.project import Project
from tui.base.state import StateFile
from tui.records.sessions.process import Process

State = Literal["running", "unknown", "finished", "cut", "failed", "killed"]
_KEPT = timedelta(days=90)


class SessionCommit(Struct, frozen=True, array_like=True):
    sha: str
    at: float
    subject: str
    files: tuple[str, ...]


class Session(Struct, frozen=True):
    """Times are seconds since the epoch."""

    id: str = ""
    main: str = ""
    tree: str = ""
    in_git: bool = False
    started: float = 0
    resumed: float = 0
    """The start of its latest run."""
    seen: float = 0
    """Its last hook."""
    last_edit: float = 0
    watched: bool = False
    """Whether its start was seen by a hook."""
    process: Process | None = None
    state: State = "running"
    edits: dict[str, dict[str, int]] = {}
    """By ledger day, then by file, so that a day can be counted again by itself."""
    commits: tuple[SessionCommit, ...] = ()
    earlier_commits: tuple[str, ...] = ()
    """Made in the second in which the run started, but before it."""
    transcript: str = ""
    message: str = ""
    error: str = ""
    """The API error that ended its last turn."""
    answered: int = -1
    """How many edits it had made at the end of its last whole turn."""
    report: str = ""

    @property
    def project(self) -> Project:
        return Project(Path(self.main), Path(self.tree), self.in_git)

    @property
    def files(self) -> Counter[str]:
        files: Counter[str] = Counter()
        for day in self.edits.values():
            files.update(day)
        return files

    @property
    def work(self) -> int:
        return self.files.total() + len(self.commits)

    @property
    def last_active(self) -> float:
        return max(self.last_edit, *(commit.at for commit in self.commits), self.started)


def new_session(session_id: str, project: Project, started: float) -> Session:
    return Session(session_id, str(project.main), str(project.tree), project.in_git, started, started, started)


def _folder(project: Project) -> Path:
    return places.state_folder() / "sessions" / places.folder_key(project.main)


def _name(session_id: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]', '', session_id)[:40]}-{zlib.crc32(ascii(session_id).encode()):08x}.json"


def session_file(project: Project, session_id: str) -> StateFile[Session]:
    """A session stays with the project that it started in, wherever the agent has gone since."""
    path = _folder(project) / _name(session_id)
    return StateFile(path if path.exists() else next(path.parents[1].glob(f"*/{path.name}"), path), Session)


def is_recorded(project: Project, session_id: str) -> bool:
    return os.path.exists(_folder(project) / _name(session_id))


def newest_files(project: Project, most: int, now: datetime) -> list[StateFile[Session]]:
    """Also forgets old sessions. Their reports stay."""
    found = []
    with suppress(OSError), os.scandir(_folder(project)) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.stat().st_mtime < (now - _KEPT).timestamp():
                    os.unlink(entry)
                elif entry.name.endswith(".json"):
                    found.append((entry.stat().st_mtime, entry.path))
    return [StateFile(Path(path), Session) for _, path in sorted(found, reverse=True)[:most]]
