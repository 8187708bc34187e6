"""Keeping a call from following a link that the agent left in its project: we run outside its sandbox."""

import errno
import os
import sys
from pathlib import Path
from typing import Any

from tui.base import places
from tui.base.words import tr
from tui.records.cowork.request import active_folder, archive_folder


def lies_in(path: Path | str, folder: Path) -> bool:
    """Wherever its links lead. `folder` is taken as it is, so nothing lies in one that is a link."""
    return Path(os.path.realpath(path)).is_relative_to(folder)


def lies_among_requests(path: Path, tree: Path) -> bool:
    return lies_in(path, active_folder(tree)) or lies_in(path, archive_folder(tree))


def write_only_in(folder: Path) -> None:
    """For the rest of this process, which may still keep its state. A link made after any earlier check is met too."""
    own = [Path(os.path.realpath(each)) for each in (places.state_folder(), places.cache_folder(), os.devnull)]
    cause = tr("a link leads here, so nothing is written", "リンクの先にあるため、書き込みません")

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.rename":
            paths = arguments[:2]
        elif event in ("os.mkdir", "os.remove") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            paths = arguments[:1]
        else:
            return
        for path in (os.fsdecode(path) for path in paths if not isinstance(path, int)):
            on_the_way = event == "os.mkdir" and any(each.is_relative_to(os.path.realpath(path)) for each in own)
            if not on_the_way and not any(lies_in(path, each) for each in (folder, *own)):
                raise OSError(errno.EPERM, cause, path)

    sys.addaudithook(check)
