import shutil

import pytest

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
