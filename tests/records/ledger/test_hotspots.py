from datetime import datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from tests.support.home import git, repository
from tests.support.ledger import add, record
from tests.support.scope import scope_of
from tui.base.project import project_at
from tui.records.ledger.hotspots import Ranking, TodaysHotspots, hotspots
from tui.records.ledger.read import FileEdit
from tui.records.location import locator

NOW = datetime.fromisoformat("2026-08-10T13:00:00+09:00")


def ranked(today, now=NOW):
    return [(spot.project.name, spot.path, spot.count) for spot in today.refresh(now)]


def test_worktree_copies_and_unicode_spellings_count_as_one_file(home):
    api = repository(home / "api")
    git(api, "worktree", "add", home / "copy")
    record(NOW, api / "README.md", times=2)
    record(NOW, api / "src/ガ.py")
    record(NOW, api / ".claude/worktrees/deleted/src/ガ.py")
    record(NOW + timedelta(seconds=1), home / "copy/src/カ\u3099.py")
    today = TodaysHotspots(scope_of())
    assert ranked(today) == [("api", "src/ガ.py", 3), ("api", "README.md", 2)]
    assert today.refresh(NOW)[0].file == home / "copy/src/カ\u3099.py"


def test_our_own_records_and_excluded_files_are_left_out(home):
    api = repository(home / "api")
    for name in ("notes/chart.md", "cclogs/api/a.md", "api/ops/active/cowork-pending.md", "api/PLAN.md", "api/.env"):
        record(NOW, home / name)
    record(NOW, api / "src/plan.md")
    assert ranked(TodaysHotspots(scope_of([".env"]))) == [("api", "src/plan.md", 1)]


def test_the_pane_follows_appends_counts_bad_lines_and_empties_at_midnight():
    today = TodaysHotspots(scope_of())
    record(NOW, "/x/a", times=2)
    assert ranked(today) == [("x", "a", 2)]
    record(NOW, "/x/b", times=3)
    add("2026-08-10", "rubbish\n")
    assert (ranked(today), today.bad_lines) == ([("x", "b", 3), ("x", "a", 2)], 1)
    assert ranked(today, NOW + timedelta(days=1)) == []


def test_strange_paths_are_ranked_like_any_other():
    paths = ["relative", "/", "//", "/a\0/b", "/d" * 3000, "/d" * 900, "/" + "x" * 5000 + "/a"]
    assert sum(spot.count for spot in hotspots(FileEdit("2026-08-10T03:00:00Z", path) for path in paths)) == len(paths)


@given(st.lists(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abcdef")))))
def test_ranking_bit_by_bit_gives_the_same_top_as_all_at_once(batches):
    batches = [[FileEdit(f"2026-08-10T03:00:0{second}Z", f"/x/{name}") for second, name in batch] for batch in batches]
    ranking = Ranking(2)
    for batch in batches:
        ranking.add(batch)
    assert ranking.add([]) == hotspots(edit for batch in batches for edit in batch)[:2]


def test_a_file_is_placed_through_symlinks_nested_repositories_and_deleted_folders(home):
    api, inner = repository(home / "api"), repository(home / "api/vendor/inner")
    (home / "link").symlink_to(api / "vendor")
    (api / "out").symlink_to(home)
    locate = locator()
    assert locate(f"{home}/link/gone/a.py") == (project_at(api), "vendor/gone/a.py")
    assert locate(f"{home}/link/inner/src/a.py") == (project_at(inner), "src/a.py")
    assert locate(f"{api}/out/plain/a.py") == (project_at(home / "plain"), "a.py")
