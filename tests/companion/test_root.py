import os

import pytest

from tests.support.charts import ENGLISH, JAPANESE, bodies, chart_of, make_root, text_of
from tests.support.home import itako, write
from tests.support.unprivileged import closed, itako_unprivileged
from tui.base import places
from tui.companion.chart_warnings import chart_warnings
from tui.companion.root import remember_root

MANUALS = [
    "# Chart\n\nA component that draws.\n\n## Props\n- data\n",
    "# Chart\n\n## Background\nWhy it draws.\n\n## History\n- 2026-08-10: added bars\n",
    "# Chart\n\n## History\n\n## History\n<<<<<<< ours\n",
    "# Chart\n\n```\n### Memos\n```\n",
]


@pytest.mark.parametrize("manual", MANUALS)
def test_an_unrelated_chart_is_passed_over_unless_its_folder_is_named(manual):
    root = make_root()
    docs = make_root(manual, "notes/project/docs")
    itako("memo", "private", cwd=docs)
    assert (text_of(docs), bodies(chart_of(root), "memos")[0]) == (manual, "private")
    remember_root(docs)
    assert "no chart.md yet" in itako("memo", "private", status=1).stderr
    assert text_of(docs) == manual


def test_a_folder_that_is_named_is_the_root_whatever_its_chart_holds():
    docs = make_root(MANUALS[0])
    itako("--root", docs, "memo", "mine")
    assert bodies(chart_of(docs), "memos") == ["mine"]


@pytest.mark.parametrize("broken", [ENGLISH + "### Memos\n", JAPANESE.encode("shift_jis")], ids=["doubled", "encoding"])
def test_a_chart_of_ours_that_cannot_be_read_is_not_passed_over(broken):
    remember_root(make_root(name="last"))
    assert "~/notes/chart.md" in itako("memo", "x", cwd=make_root(broken), status=1).stderr


@pytest.mark.parametrize("command", ["memo x", "away 2090-01-01", "away --clear", "backups restore 1"])
def test_nothing_is_written_under_an_empty_mount_point(home, command):
    root = make_root()
    itako("--root", root, "memo", "first")
    root.rename(home / "unplugged")
    write(root / ".DS_Store", "")
    assert "mount its drive" in itako("--root", root, *command.split(), status=1).stderr
    assert os.listdir(root) == [".DS_Store"]
    assert "mount its drive" in chart_warnings(chart_of(root))[0]


def test_a_deleted_chart_can_be_restored_or_started_again():
    root = make_root()
    itako("--root", root, "memo", "first")
    (root / "chart.md").unlink()
    itako("--root", root, "backups", "restore", "1")
    assert bodies(chart_of(root), "memos") == ["first", "Meeting at three"]
    write(root / "chart.md", "")
    itako("--root", root, "memo", "again")
    assert bodies(chart_of(root), "memos") == ["again"]


@pytest.mark.parametrize(
    ("name", "text", "is_copy"),
    [
        ("chart-THINKPAD.md", ENGLISH, True),
        ("chart-MacBook Pro.md", ENGLISH, True),
        ("chart-archive-太郎のPC-2.md", JAPANESE, True),
        ("chart.sync-conflict-20260810-110000-ABCDEFG.md", "", True),
        ("chart-API.md", MANUALS[0], False),
        ("chart-template.md", ENGLISH, False),
        ("chart-archive-2025.md", ENGLISH, False),
        ("chart-archive.md", ENGLISH, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_conflict_copies_are_told_from_the_users_other_files(name, text, is_copy):
    root = make_root()
    write(root / name, text)
    assert [name in warning for warning in chart_warnings(chart_of(root))] == [True] * is_copy


def test_a_state_folder_that_cannot_be_entered_loses_no_memo_and_is_named():
    root = make_root()
    remember_root(root)
    with closed(places.state_folder()):
        assert itako_unprivileged("--root", root, "memo", "kept").returncode == 0
        assert "backups: permission denied" in itako_unprivileged("--root", root, "backups").stderr
        assert "itako-tui: permission denied" in itako_unprivileged("status").stderr
    assert bodies(chart_of(root), "memos")[0] == "kept"
