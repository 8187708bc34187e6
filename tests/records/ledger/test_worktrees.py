import json

import pytest

from tests.support.home import configure, git, itako, repository, write
from tests.support.ledger import record
from tui.base import clock
from tui.base.project import project_at


def hot():
    return [
        (spot["project"], spot["path"], spot["edits"]) for spot in json.loads(itako("ledger", "--hot", "--json").stdout)
    ]


@pytest.mark.parametrize("place", ["shop-fix", "shop/.worktrees/fix"])
def test_a_removed_worktree_still_belongs_to_its_project(home, place):
    shop = repository(home / "shop")
    git(shop, "worktree", "add", "-q", home / place)
    for tree in (shop, home / place):
        record(clock.now(), tree / "src/a.py")
    assert hot() == [(str(shop), "src/a.py", 2)]
    git(shop, "worktree", "remove", home / place)
    assert hot() == [(str(shop), "src/a.py", 2)]
    configure(f'[ledger]\nexclude = ["{shop}"]')
    assert hot() == []


def test_a_new_folder_in_the_place_of_a_removed_worktree_is_its_own(home):
    shop = repository(home / "shop")
    git(shop, "worktree", "add", "-q", home / "fix")
    assert project_at(home / "fix").main == shop
    git(shop, "worktree", "remove", home / "fix")
    write(home / "fix/notes.md", "")
    assert project_at(home / "fix/gone") == (home / "fix/gone", home / "fix/gone", False)


@pytest.mark.parametrize(("bare", "main"), [("shop/.bare", "shop"), ("shop/.git", "shop"), ("shop.git", "shop.git")])
def test_the_worktrees_of_a_bare_repository_are_one_project_and_keep_their_own_log_folders(home, bare, main):
    git(home, "clone", "-q", "--bare", repository(home / "source"), bare)
    if bare.endswith(".bare"):
        write(home / "shop/.git", "gitdir: ./.bare\n")
    for name in ("main", "fix"):
        git(home / bare, "worktree", "add", "-q", home / "shop" / name)
        record(clock.now(), home / "shop" / name / "a.py")
    assert hot() == [(str(home / main), "a.py", 2)]
    assert project_at(home / "shop/fix").slug == "fix"
