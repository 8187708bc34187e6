"""Which of thousands of logs are worth opening."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.base import places
from tui.base.files import MB, read_text
from tui.base.matching import fold
from tui.base.problem import Problem, naming
from tui.base.state import StateFile
from tui.records.logs import Listed, listed

_LARGEST_KEPT = MB


def log_folders() -> list[Path]:
    home = places.logs_home()
    with naming(home), suppress(FileNotFoundError), os.scandir(home) as entries:
        return sorted(home / entry.name for entry in entries if os.path.isdir(entry) and entry.name[0] != ".")
    return []


def _files(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    with naming(folder), suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            try:
                if entry.name[0] != "." and entry.is_file():
                    yield entry.name, entry.stat()
            except OSError:  # Removed meanwhile, or a loop of links.
                continue


def logs_between(folder: Path, start: datetime, end: datetime) -> list[Listed]:
    first, last = start.timestamp(), end.timestamp()
    return [log for log in listed(folder) if first <= log.seconds < last]


def _cache() -> Path:
    return places.cache_folder() / "log-words"


def logs_that_may_hold(folder: Path, terms: Sequence[str], cancelled: Callable[[], bool]) -> list[Listed]:
    """Folding is most of a search's time, so each log's folded words are kept for as long as the file is unchanged."""
    cache = StateFile(_cache() / f"{folder.name}.json", dict[str, str])
    old, new, found = cache.read(), {}, []
    for name, info in _files(folder):
        version = f"{info.st_ino} {info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}"
        words = old.get(version)
        if words is None and info.st_size <= _LARGEST_KEPT and not cancelled():
            with suppress(Problem):  # The search opens it again, and reports it.
                words = " ".join(set(fold(read_text(folder / name)).split()))
        if words is not None:
            new[version] = words
        if words is None or all(map(words.__contains__, terms)):
            found.append(Listed(info.st_mtime, name, folder))
    if new.keys() != old.keys():
        with suppress(Problem):
            cache.write(new)
    return found


def forget_all_but(folders: Sequence[Path]) -> None:
    """The words of a folder that was deleted or excluded must not live on in the cache."""
    wanted = {folder.name for folder in folders}
    with suppress(OSError):
        for file in _cache().glob("*.json"):
            if file.stem not in wanted:
                file.unlink()
