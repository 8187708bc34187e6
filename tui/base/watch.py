"""Following files and folders that may be replaced by a rename, or may not exist yet."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from tui.base.files import signature

if sys.platform == "linux":
    from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

    # After a file has left a folder, its events would be held for half a second to pair up moves, which we never need.
    InotifyMoveEventGrouper.delay = 0

MOST_FOLDERS = 100
"""Each costs two threads. The rest is left to `recheck`."""
# Not opening or closing: our own reads would wake us.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class Watcher:
    """Calls `changed(topic)`, on its own thread, after any path that the topic follows has changed.

    A followed folder stands for the files directly in it. Changes that come faster than `pause` are told once.
    """

    def __init__(self, changed: Callable[[str], None], pause: float = 0.02) -> None:
        self._changed = changed
        self._pause = pause
        self._topics: dict[str, tuple[str, ...]] = {}
        self._seen: dict[str, object] = {}
        self._dirty: set[str] = set()
        self._watches: dict[tuple[str, int], ObservedWatch] = {}
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._closed = threading.Event()
        self._handler = _Handler(self._touched)
        self._observer = Observer()
        self._observer.start()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def follow(self, topic: str, paths: Iterable[Path]) -> None:
        """Replace what a topic follows. Read the files after this returns, and no change is missed."""
        # Both ends of a symlink: the link can be pointed elsewhere, and its target can be edited.
        ends = (end for path in paths for end in (os.path.realpath(path), _real_parent(path)))
        followed = tuple(dict.fromkeys(ends))
        with self._lock:
            if self._topics.get(topic) != followed and not self._closed.is_set():
                self._topics = {**self._topics, topic: followed}
                self._arm()
                self._seen[topic] = _state(followed)

    def recheck(self) -> None:
        """Compare with `stat`, for file systems that send no events. Call it on a slow timer."""
        with self._lock:
            for topic, paths in self._topics.items():
                if (state := _state(paths)) != self._seen[topic]:
                    self._seen[topic] = state
                    self._dirty.add(topic)
                    self._wake.set()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._wake.set()
            self._observer.stop()

    def _touched(self, path: str) -> None:
        """On the observer's thread, which holds the observer's lock: taking ours here would deadlock with `_arm`."""
        folder, below = os.path.dirname(path), path + os.sep
        for topic, paths in self._topics.items():
            if any(followed in (path, folder) or followed.startswith(below) for followed in paths):
                self._dirty.add(topic)
                self._wake.set()

    def _run(self) -> None:
        while self._wake.wait() and not self._closed.is_set():
            self._wake.clear()
            with self._lock:
                if not self._closed.is_set():
                    self._arm()
            while self._dirty and not self._closed.is_set():
                self._changed(self._dirty.pop())
            self._closed.wait(self._pause)

    def _arm(self) -> None:
        while True:
            wanted = self._folders()
            for key in self._watches.keys() - wanted:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(key))
            for key in wanted - self._watches.keys():
                with suppress(OSError):  # Out of watches, or gone again: `recheck` covers it.
                    self._watches[key] = self._observer.schedule(self._handler, key[0], event_filter=_CHANGES)
            if self._folders() == wanted:  # Else a deeper folder appeared before its parent was watched.
                return

    def _folders(self) -> set[tuple[str, int]]:
        """Each path's nearest existing folder, with its inode so that a folder made anew is watched anew."""
        folders: dict[tuple[str, int], None] = {}
        for paths in sorted(self._topics.values(), key=len):
            for path in paths:
                while not os.path.isdir(path):
                    path = os.path.dirname(path)
                if found := signature(path):
                    folders[path, found[0]] = None
        return set(list(folders)[:MOST_FOLDERS])


class _Handler(events.FileSystemEventHandler):
    def __init__(self, touched: Callable[[str], None]) -> None:
        self._touched = touched

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in filter(None, (event.src_path, event.dest_path)):
            self._touched(os.fsdecode(path))


def _real_parent(path: Path) -> str:
    return os.path.normpath(os.path.join(os.path.realpath(path.parent), path.name))


def _state(paths: tuple[str, ...]) -> int:
    files = list(paths)
    for path in paths:
        with suppress(OSError):
            files += [os.path.join(path, name) for name in sorted(os.listdir(path))]
    return hash(tuple(map(signature, files)))
