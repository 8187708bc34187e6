from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from tests.support.home import repository, write
from tui.base.problem import Problem
from tui.base.project import project_at
from tui.records.logs import listed, logs_folder, project_of, save_log, save_report, title_of

NOW = datetime.fromisoformat("2026-03-14T06:30:05Z")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("#\xa0Pasted from a page", "Pasted from a page"),
        ("intro\n\n## C# notes ##\n# Later", "C# notes"),
        ("---\n# a comment\na: b\n---\n# Real", "Real"),
        ("````sh\n```\n# a comment\n````\n# Real", "Real"),
        ("---\ra: b\r---\r# Real", "Real"),
        ("Underlined\n=====\n", "Underlined"),
        ("#tag\n    # code\n", ""),
        ("\ufeff# 題\r\n", "題"),
        ("#\u3000題\r\n".encode("utf-16"), "題"),
        (b"\x89PNG\0\n# no", ""),
    ],
)
def test_the_title_is_the_first_heading(home, text, title):
    assert title_of(write(home / "log.md", text)) == title


def test_placeholders_are_in_local_time_and_the_log_is_private_through_a_symlinked_home(home):
    (home / "synced").mkdir()
    (home / "cclogs").symlink_to(home / "synced")
    path = save_log("{logdir}/{timestamp} {date} {time} {datetime} {other}.md", "text", project_at(home), NOW)
    assert path == home / "cclogs/_misc/0314_1530 20260314 1530 20260314153005 {other}.md"
    assert path.read_text() == "text"
    assert path.stat().st_mode & 0o077 == path.parent.stat().st_mode & 0o077 == 0


def test_saving_never_overwrites_even_all_at_once(home):
    with ThreadPoolExecutor(6) as pool:
        paths = list(pool.map(lambda n: save_log("a.md", str(n), project_at(home), NOW), range(6)))
    assert [path.read_text() for path in paths] == list("012345")
    assert {log.path.name for log in listed(paths[0].parent)} == {"a.md", *(f"a-{n}.md" for n in range(2, 7))}


@pytest.mark.parametrize("pattern", ["{logdir}", "{logdir}/new/", "", "{logdir}/../../a.md"])
def test_a_pattern_that_names_no_file_in_the_log_folder_is_refused(home, pattern):
    with pytest.raises(Problem, match="folder"):
        save_log(pattern, "text", project_at(home), NOW)


def test_projects_that_share_a_folder_can_tell_their_logs_apart(home):
    one, other = (project_at(repository(home / name)) for name in ("認証", "決済"))
    assert logs_folder(one) == logs_folder(other)
    assert project_of(save_report("reviewer", "a1", "Fine.", one, NOW)) == one.main
    assert project_of(save_log("a.md", "Fine.", other, NOW)) == other.main
    assert project_of(write(logs_folder(one) / "theirs.md", "# Theirs")) is None
