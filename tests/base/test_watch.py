import os
import shutil
import threading
from contextlib import closing

import pytest
from watchdog.observers.api import EventEmitter

from tests.support.home import eventually, write
from tui.base import watch


@pytest.fixture
def seen():
    """The watcher, and the text of the followed file at each change."""
    texts = []
    watcher = watch.Watcher(lambda path: texts.append(_text(path)))
    yield watcher, texts
    watcher.close()


def _text(path):
    try:
        with open(path) as file:
            return file.read()
    except OSError:
        return None


def test_a_file_is_followed_through_late_folders_renames_and_a_deleted_tree(home, seen):
    (watcher, texts), path = seen, home / "a/b/c/file"
    watcher.follow(str(path), [path])
    write(path, "made")
    eventually(lambda: "made" in texts)
    write(path.with_name("new"), "renamed").replace(path)
    eventually(lambda: "renamed" in texts)
    shutil.rmtree(home / "a")
    eventually(lambda: texts[-1] is None)
    write(path, "back")
    eventually(lambda: "back" in texts)


def test_the_target_of_a_symlink_is_followed(home, seen):
    (watcher, texts), real, link = seen, write(home / "vault/real", ""), home / "link"
    link.symlink_to(real)
    watcher.follow(str(link), [link])
    write(real, "edited")
    eventually(lambda: "edited" in texts)


def test_without_events_a_recheck_finds_the_change(home, seen, monkeypatch):
    monkeypatch.setattr(watch, "MOST_FOLDERS", 0)
    (watcher, texts), path = seen, home / "file"
    watcher.follow(str(path), [path])
    write(path, "silent")
    watcher.recheck()
    assert eventually(lambda: texts) == ["silent"]


def test_a_tree_that_is_deleted_and_made_again_at_once_is_still_followed(home, monkeypatch):
    # Many file systems give a new folder the inode that was just freed. Here all of them do.
    monkeypatch.setattr(watch, "signature", lambda path: os.path.exists(path) and (1, 0, 0, 0))
    path, texts, may_go_on = write(home / "a/b/file", ""), [], threading.Event()

    def changed(_):
        texts.append(_text(path))
        may_go_on.wait()

    with closing(watch.Watcher(changed)) as watcher:
        watcher.follow("file", [path])
        write(path, "first")
        eventually(lambda: texts)
        shutil.rmtree(home / "a")
        write(path, "again")
        may_go_on.set()
        eventually(lambda: "again" in texts)
        for text in ("later", "still later", "last"):  # The first may be seen by a call that the deletion caused.
            write(path, text)
            eventually(lambda: text in texts)  # noqa: B023


@pytest.fixture
def macos(monkeypatch):
    """The folders that get a watch, on a watchdog that drops events about child folders as its FSEvents side does."""
    watched, queue_event, schedule = set(), EventEmitter.queue_event, watch.Observer.schedule

    def about_itself_or_its_files(emitter, event):
        if not event.is_directory or event.src_path == emitter.watch.path:
            queue_event(emitter, event)

    def noting(observer, handler, folder, **options):
        watched.add(folder)
        return schedule(observer, handler, folder, **options)

    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr(EventEmitter, "queue_event", about_itself_or_its_files)
    monkeypatch.setattr(watch.Observer, "schedule", noting)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.02, raising=False)
    return watched


@pytest.mark.parametrize("followed", ["logs", "logs/api"])
def test_on_macos_a_new_child_folder_is_noticed(home, macos, followed):
    (home / "logs").mkdir()
    told = []
    with closing(watch.Watcher(told.append)) as watcher:
        watcher.follow("logs", [home / followed])
        (home / "logs/api").mkdir()
        assert eventually(lambda: told)[0] == "logs"
    assert str(home / "logs") in macos


@pytest.mark.parametrize("name", ["chart.md", "project/PLAN.md", "project/.cowork/active/one.md", "plain/a/b/file"])
def test_on_macos_no_large_tree_is_watched_for_one_file_in_it(home, macos, seen, name):
    (watcher, texts), path = seen, home / name
    large = {home, write(home / "project/.git/HEAD", "").parents[1], write(home / "plain/other", "").parent}
    watcher.follow(str(path), [path])
    for text in ("made", "edited"):
        write(path, text)
        eventually(lambda: text in texts)  # noqa: B023
    assert not macos & set(map(str, large))
