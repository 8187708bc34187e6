import re
import sys
from datetime import timedelta

import pytest

from tests.support.home import CHECKOUT, eventually, git, write
from tests.support.plans import at
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, listed
from tui.base import clock, words
from tui.companion.demo import fill
from tui.insight.activity import gather
from tui.insight.digest import digest
from tui.insight.suggestions import suggestions
from tui.records.chart.chart import read_chart
from tui.records.ledger.hotspots import TodaysHotspots


@pytest.mark.parametrize("now", [at(0, 1), at(9, 30), at(23, 59)], ids=str)
def test_the_demo_has_a_working_day_behind_it_at_any_hour(home, now):
    root = fill(home, now)
    chart = read_chart(root / "chart.md")
    since = chart.next_action.stamp.at.astimezone()
    activity = gather(root, since, now, scope_of())
    assert digest(activity) == [
        "31 edits: api 24 (client.ts 14x), handbook 7",
        "2 commits, 1 plan item finished, 1 new log",
        "Came back: Review the cache design",
    ]
    assert activity.problems == []
    assert [each.key.partition(":")[0] for each in suggestions(activity)] == ["result", "verify", "plan", "hotspot"]
    assert TodaysHotspots(scope_of()).refresh(now)[0].count == 14
    assert since <= chart.memos[0].stamp.at.astimezone() <= now
    assert all(past.set_at < past.reviewed_at for past in chart.history())


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_demo_week_is_in_one_language_throughout(home, language):
    words.speak(language)
    now = clock.local(clock.now().date() - timedelta(days=1)) + timedelta(hours=13)
    chart = read_chart(fill(home, now) / "chart.md")
    week = gather(chart.path.parent, now - timedelta(days=7), now, scope_of())
    texts = [
        *(past.action for past in chart.history()),
        *(entry.body for part in ("memos", "candidates", "notes") for entry in chart.entries(part)),
        *(commit.subject for work in week.work for commit in work.commits),
        *(item.text for work in week.work for item in work.finished),
        *(each.title for work in week.work for each in (*work.logs, *work.requests)),
    ]
    assert len(texts) == 12 + 5 + 7 + 4 + 4 + 2
    assert {bool(re.search("[ぁ-ヶ]", text)) for text in texts} == {language == "ja"}
    assert chart.own_language == language


def test_the_demo_leaves_alone_a_repository_that_the_environment_names(home, monkeypatch):
    real = home / "real"
    git(home, "init", "-q", real)
    before = sorted(real.rglob("*")), (real / ".git/config").read_text()
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(real / ".git"))
        patch.setenv("GIT_INDEX_FILE", str(real / ".git/index"))
        fill(home, at(13))
    assert (sorted(real.rglob("*")), (real / ".git/config").read_text()) == before
    assert git(home / "projects/api", "status", "--porcelain", "-uno") == ""


@pytest.mark.parametrize(
    ("language", "digest", "help"),
    [("en", "Came back: Review the cache", "Cut a smaller step"), ("ja", "結果が届きました", "小さな一歩に分ける")],
)
def test_the_demo_opens_on_a_check_in_before_the_first_slot_and_leaves_nothing_behind(
    home, tmp_path, tmux, language, digest, help
):
    clock_file, scratch = write(tmp_path / "clock", at(7).isoformat()), tmp_path / "scratch"
    scratch.mkdir()
    launcher = [sys.executable, CHECKOUT / "tests/support/at_time.py", clock_file]
    real = Transcript(home, "real", at(6)).prompt("A real task").path.parents[2].rename(tmp_path / "claude")
    tmux.start(
        "env",
        f"TMPDIR={scratch}",
        f"CLAUDE_CONFIG_DIR={real}",
        *launcher,
        "demo",
        "--language",
        language,
        size=(60, 20),
    )
    tmux.shows(digest)
    tmux.answer("2")
    tmux.shows(help)
    tmux.press("C-o", "BTab")
    tmux.shows(" api ")
    tmux.type("real task")
    tmux.shows("Nothing matches" if language == "en" else "該当するものがありません")
    assert list(scratch.iterdir())
    tmux.press("C-q")
    eventually(lambda: not list(scratch.iterdir()))
    assert list(home.iterdir()) == []


def test_the_demo_has_a_board(home):
    fill(home, clock.now())
    live = list(listed("--live").values())
    assert [(each["state"], each["title"]) for each in live] == [
        ("waiting", "Clamp the jitter"),
        ("failed", "Check the links"),
        ("working", "Log each retry"),
    ]
    assert "npm test" in live[0]["waiting_for"]
