"""Following files and folders that may be replaced by a rename, or may not exist yet."""

import os
import platform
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
POLL_SECONDS = 1.0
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
        self._macos = platform.system() == "Darwin"
        # There, a new child folder is told only as a change of its parent.
        self._kinds = [*_CHANGES, events.DirModifiedEvent] if self._macos else _CHANGES
        self._topics: dict[str, tuple[str, ...]] = {}
        self._seen: dict[str, dict[str, int]] = {}
        self._polled: set[str] = set()
        self._dirty: set[str] = set()
        self._deleted: set[str] = set()
        self._watches: dict[tuple[str, int], ObservedWatch] = {}
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._closed = threading.Event()
        self._handler = _Handler(self._heard)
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
                self._seen[topic] = {path: _state(path) for path in followed}
                if self._polled:
                    self._wake.set()

    def recheck(self) -> None:
        """Compare with `stat`, for file systems that send no events. Call it on a slow timer."""
        self._compare(lambda _: True)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._wake.set()
            self._observer.stop()

    def _compare(self, wanted: Callable[[str], bool]) -> None:
        with self._lock:
            for topic, seen in self._seen.items():
                for path in filter(wanted, seen):
                    if (state := _state(path)) != seen[path]:
                        seen[path] = state
                        self._dirty.add(topic)
                        self._wake.set()

    def _heard(self, event: events.FileSystemEvent) -> None:
        """On the observer's thread, which holds the observer's lock: taking ours here would deadlock with `_arm`."""
        if isinstance(event, events.DirDeletedEvent):
            self._deleted.add(os.fsdecode(event.src_path))
            self._wake.set()
        for topic, paths in self._topics.items():
            if any(_concerns(event, followed) for followed in paths):
                self._dirty.add(topic)
                self._wake.set()

    def _run(self) -> None:
        while not self._closed.is_set():
            if not self._wake.wait(POLL_SECONDS if self._polled else None):
                self._compare(self._polled.__contains__)
                continue
            self._wake.clear()
            # Taken first: a topic is told only after the watches that its event calls for are in place.
            topics = _take_all(self._dirty)
            with self._lock:
                if not self._closed.is_set():
                    self._arm()
            for topic in topics:
                if not self._closed.is_set():
                    self._changed(topic)
            self._closed.wait(self._pause)

    def _arm(self) -> None:
        polled = self._polled
        while True:
            # A watch ends with its folder, and one that is made again at once often gets the same inode.
            deleted, wanted = _take_all(self._deleted), self._folders()
            for key in [key for key in self._watches if key not in wanted or key[0] in deleted]:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(key))
            for key in wanted - self._watches.keys():
                with suppress(OSError):  # Out of watches, or gone again: `recheck` covers it.
                    self._watches[key] = self._observer.schedule(self._handler, key[0], event_filter=self._kinds)
            if self._folders() == wanted:  # Else a deeper folder appeared before its parent was watched.
                break
        self._compare(polled.__contains__)  # Some have a watch now, which tells nothing from before it.

    def _folders(self) -> set[tuple[str, int]]:
        """Each path's nearest existing folder, with its inode so that one put in its place is watched anew."""
        folders: dict[tuple[str, int], None] = {}
        polled = set()
        for paths in sorted(self._topics.values(), key=len):
            for path in paths:
                folder = path
                while not os.path.isdir(folder):
                    folder = os.path.dirname(folder)
                if self._macos and _holds_much_else(folder, path):
                    polled.add(path)
                elif found := signature(folder):
                    folders[folder, found[0]] = None
        self._polled = polled
        return set(list(folders)[:MOST_FOLDERS])


class _Handler(events.FileSystemEventHandler):
    def __init__(self, heard: Callable[[events.FileSystemEvent], None]) -> None:
        self._heard = heard

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._heard(event)


def _concerns(event: events.FileSystemEvent, followed: str) -> bool:
    paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
    if isinstance(event, events.DirModifiedEvent):
        return followed in paths or (os.path.dirname(followed) in paths and os.path.isdir(followed))
    return any(followed in (path, os.path.dirname(path)) or followed.startswith(path + os.sep) for path in paths)


def _holds_much_else(folder: str, followed: str) -> bool:
    """On macOS a watch is woken by everything below its folder, so for these a `stat` each second costs less."""
    return (
        folder not in (followed, os.path.dirname(followed))
        or folder == os.path.realpath(Path.home())
        or os.path.lexists(os.path.join(folder, ".git"))
    )


def _take_all(items: set[str]) -> set[str]:
    """One by one, because another thread may add meanwhile."""
    return {items.pop() for _ in range(len(items))}


def _real_parent(path: Path) -> str:
    return os.path.normpath(os.path.join(os.path.realpath(path.parent), path.name))


def _state(path: str) -> int:
    files = [path]
    with suppress(OSError):
        files += [os.path.join(path, name) for name in sorted(os.listdir(path))]
    return hash(tuple(map(signature, files)))
