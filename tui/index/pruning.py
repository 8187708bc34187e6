"""Removing the state of projects and logs that have been deleted."""

import os
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from tui.base import places
from tui.base.project import known_worktrees, remembered_file
from tui.base.state import StateFile
from tui.index.database import Database

_UNTOUCHED = timedelta(days=30)
"""What has been missing for less may be on a disk that is not mounted."""


def prune(database: Database, now: datetime) -> None:
    def is_old(path: Path) -> bool:
        return path.stat().st_mtime < (now - _UNTOUCHED).timestamp()

    state = places.state_folder()
    in_sessions = (
        os.fsdecode(tree) for (tree,) in database.execute("SELECT DISTINCT tree FROM session_rows WHERE tree NOT NULL")
    )
    trees = {*in_sessions, *known_worktrees(), *remembered_file().read()}
    deleted = (Path(tree) for tree in trees if os.path.isabs(tree) and "\0" not in tree and not os.path.exists(tree))
    names = {f"{places.folder_key(tree)}.json" for tree in deleted}
    with suppress(OSError):
        for path in [path for path in state.glob("plan*/*.json") if path.name in names and is_old(path)]:
            for plan in StateFile(path, dict[str, object]).read() if path.parent.name == "plans" else ():
                (state / "verify" / f"{os.path.basename(plan)}.json").unlink(missing_ok=True)
            path.unlink()
        for note in list(state.glob("logs/*/*")) if places.logs_home().is_dir() else ():
            if not os.path.lexists(places.logs_home() / note.parent.name / note.name) and is_old(note):
                note.unlink()
