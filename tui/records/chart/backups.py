"""The last versions of a chart that we read or wrote, since an editor can save a stale buffer over any of them."""

import os
import time
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.files import make_private_folder
from tui.base.problem import Problem

KEPT = 50


class Backup(NamedTuple):
    path: Path
    at: datetime


def _folder(root: Path) -> Path:
    return places.root_state(root) / "backups"


def list_backups(root: Path) -> list[Backup]:
    """Newest first."""
    paths = sorted(_folder(root).glob("[0-9]" * 19 + "-*.md"), reverse=True)
    return [Backup(path, datetime.fromtimestamp(int(path.name[:10])).astimezone()) for path in paths]


def keep_backup(root: Path, data: bytes) -> bool:
    """Says whether it is kept. A backup that cannot be made never stands in the way of a save."""
    if not data:
        return True
    ending = f"-{zlib.crc32(data):08x}.md"
    with suppress(OSError, Problem):
        folder, backups = make_private_folder(_folder(root)), list_backups(root)
        if backups and backups[0].path.name.endswith(ending):
            return True
        # Past the newest even when the clock has been set back, or the new backup would be the first to go.
        order = max(time.time_ns(), int(backups[0].path.name[:19]) + 1 if backups else 0)
        scratch = folder / f"{order}.tmp"
        scratch.write_bytes(data)
        os.replace(scratch, folder / f"{order:019}{ending}")
        for old in (*(backup.path for backup in backups[KEPT - 1 :]), *folder.glob("*.tmp")):
            old.unlink(missing_ok=True)
        return True
    return False
