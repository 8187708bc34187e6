"""The last versions of a chart that we read or wrote, since an editor can save a stale buffer over any of them."""

import os
import re
import time
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.files import make_private_folder
from tui.base.problem import Problem, naming

KEPT = 50
"""So many of the newest, and so many of the newest that we wrote, which an editor's autosaves cannot push out."""
_NAME = re.compile(r"(?P<order>\d{19})-(?P<checksum>[0-9a-f]{8})(?P<ours>-ours)?\.md")


class Backup(NamedTuple):
    path: Path
    order: int
    checksum: int
    ours: bool

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.order // 10**9).astimezone()


def backup_folder(root: Path) -> Path:
    return places.root_state(root) / "backups"


def list_backups(root: Path) -> list[Backup]:
    """Newest first."""
    folder, names = backup_folder(root), []
    with naming(folder), suppress(FileNotFoundError):
        names = sorted(os.listdir(folder), reverse=True)
    return [
        Backup(folder / name[0], int(name["order"]), int(name["checksum"], 16), bool(name["ours"]))
        for name in filter(None, map(_NAME.fullmatch, names))
    ]


def keep_backup(root: Path, data: bytes, *, ours: bool = False) -> bool:
    """Says whether it is kept. A backup that cannot be made never stands in the way of a save."""
    if not data:
        return True
    checksum = zlib.crc32(data)
    with suppress(OSError, Problem):
        folder, backups = make_private_folder(backup_folder(root)), list_backups(root)
        # Past the newest even when the clock has been set back, or the new backup would be the first to go.
        order = max(time.time_ns(), backups[0].order + 1 if backups else 0)
        path = folder / f"{order:019}-{checksum:08x}{'-ours' if ours else ''}.md"
        if backups and backups[0].checksum == checksum:
            if ours and not backups[0].ours:  # An open app has read what we wrote before we got here.
                os.replace(backups[0].path, path)
            return True
        scratch = folder / f"{order}.tmp"
        scratch.write_bytes(data)
        os.replace(scratch, path)
        written = [backup for backup in backups if backup.ours][: KEPT - ours]
        for old in (*(each.path for each in backups[KEPT - 1 :] if each not in written), *folder.glob("*.tmp")):
            old.unlink(missing_ok=True)
        return True
    return False
