import shutil
from datetime import datetime, timedelta

from tests.support.home import repository
from tests.support.ledger import record
from tests.support.scope import scope_of
from tui.base import places
from tui.base.project import project_at, remember
from tui.index.ledger import covered_projects, known_projects

NOW = datetime.fromisoformat("2026-08-10T13:00:00+09:00")


def test_the_app_covers_the_root_recent_repositories_and_remembered_projects(home):
    def covered(*globs):
        return [project.tree.name for project in covered_projects(home / "root", NOW, scope_of(globs))]

    for name, days in (("old", 7.1), ("api", 6.9), ("web", 1), ("api", 3)):
        record(NOW - timedelta(days=days), home / name / f"src/{days}/a.py")
    for name in ("old", "api", "web", "new", "planned"):
        repository(home / name)
    record(NOW, home / "plain/a.txt")
    remember(project_at(home / "planned"))
    assert covered() == covered() == ["root", "web", "api", "planned"]
    record(NOW, home / "new/.env")
    assert covered() == ["root", "new", "web", "api", "planned"]
    assert covered(".env", "~/web", "planned") == ["root", "api"]


def test_covering_projects_reads_a_large_ledger_once_whatever_is_asked_in_between(home, monkeypatch):
    def covered(now=NOW):
        return [project.name for project in covered_projects(None, now, scope_of())]

    api = repository(home / "api")
    record(NOW - timedelta(days=20), api / "a.py", times=2000)
    for n in range(20):
        path = record(NOW, api / f"part{n}/a.py", times=50)
        record(NOW, home / "later/src/a.py", times=50)
    assert covered() == covered(NOW - timedelta(days=20)) == ["api"]
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDE_LEDGER_DIR", str(home / "other"))
        record(NOW, "/x/a", times=2000)
        assert covered() == []
    with open(path, "r+b") as file:  # Only a second reading would notice this.
        data = file.read()
        file.seek(1000)
        file.write(data[1000:-1000].replace(b"/api/", b"/web/"))
    repository(home / "web")
    repository(home / "later")
    assert sorted(covered()) == ["api", "later"]


def test_a_deleted_repository_stays_known_until_its_ledger_file_goes(home):
    path = record(NOW, repository(home / "api") / "src/a.py")
    api = project_at(home / "api")
    assert known_projects(None) == [api]
    shutil.rmtree(home / "api")
    assert known_projects(None) == [api]
    path.unlink()
    record(NOW - timedelta(days=5), home / "plain/a.txt")
    assert known_projects(None) == [project_at(home / "plain")]
    assert not [file for file in places.cache_folder().iterdir() if b"/api" in file.read_bytes()]
