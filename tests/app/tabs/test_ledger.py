from datetime import time, timedelta

import pytest

from tests.support.app import open_app
from tests.support.home import ITAKO, configure, eventually, git, repository, write
from tests.support.ledger import add, record
from tui.base import clock


@pytest.fixture
def root(home):
    return write(home / "notes/chart.md", "# chart\n\n### Next action\n- Write the tests\n").parent


@pytest.fixture
def api(home):
    return repository(home / "api")


def today(hour, minute=0):
    return clock.local(clock.now().date(), time(hour, minute))


async def test_files_are_listed_latest_first_and_new_edits_and_bad_lines_follow(root, api, home):
    git(api, "worktree", "add", home / "copy")
    record(today(1), api / "src/a.py", times=2)
    record(today(2), home / "copy/src/a.py", agent="ag-7")
    async with open_app(root) as user:
        await user.browse("ledger")
        await user.sees("3 edits, 1 file")
        assert "ag-7" in user.screen()
        add(record(today(15), api / "b.py").stem, "torn\n")
        await user.sees("skipped 1 bad line")
        assert user.screen().index("15:00 ▰") < user.screen().index("02:00 ▰")
        assert "4 edits, 2 files" in user.screen()


async def test_the_chart_puts_edits_over_their_hour_and_their_weekday(root):
    record("2020-08-12T15:30:00+09:00", "/x/a")
    async with open_app(root, size=(60, 20)) as user:
        await user.browse("ledger")
        await user.type("2020-08-12")
        for title, label, key in (("Wed Aug 12, 2020", "15:00", "f4"), ("Aug 10 to Sun Aug 16", "Wed", "f4")):
            await user.sees(title)
            chart, axis = user.listing()[2:4]
            assert 0 <= chart.index("⣿") - axis.index(label) < 6
            await user.press(key)


async def test_keys_and_a_typed_date_reach_any_day_or_week(root):
    record(today(12), "/x/now.py")
    record(today(12) - timedelta(days=1), "/x/yesterday.py")
    record("2020-08-10T08:00:00+09:00", "/x/monday.py")
    record("2020-08-11T23:59:00+09:00", "/x/tuesday.py")
    async with open_app(root) as user:
        await user.browse("ledger")
        for key, name in (("f2", "yesterday.py"), ("f3", "now.py")):
            await user.press(key)
            await user.sees(name)
        await user.type("2020/8/11")
        await user.sees("tuesday.py")
        await user.press("f2")
        await user.sees("monday.py")
        await user.press("f4")
        await user.sees("2 edits, 2 files")
        await user.type(" tues")
        await user.sees("1 edit, 1 file")
        await user.press(*["backspace"] * 14)
        await user.sees("now.py")


async def test_typing_narrows_by_project_path_agent_and_session(root, api):
    record(today(1), api / "a.py", times=4)
    record(today(1), api / "a.py", times=2, agent="ag-7")
    record(today(1), "/web/b.ts", session="f00d")
    async with open_app(root) as user:
        await user.browse("ledger")
        for query, found in (
            ("API", "6 edits"),
            ("/web/b.ts", "1 edit,"),
            ("~/api", "6 edits"),
            ("a.py ag-7", "2 edits"),
            ("f00", "1 edit,"),
        ):
            await user.type(query)
            await user.sees(found)
            await user.press(*["backspace"] * len(query))
            await user.sees("7 edits")
        await user.type("zzz")
        await user.sees("Nothing matches.")


async def test_a_hotspot_opens_on_its_own_file_and_enter_says_who_touched_it_when(root, api):
    session = "0123abcd-0000-4000-8000-000000000000"
    record(today(9, 5), api / "a.py", times=2, session=session)
    record(today(10), api / "a.py", agent="ag-7", tool="Write")
    record(today(11), api / "data.py")
    async with open_app(root) as user:
        await user.sees("data.py")
        await user.press("tab", "tab", "enter")
        await user.sees("4 edits, 2 files")
        await user.press("enter")
        await user.sees("10:00  1x  ag-7  Write  s1")
        assert "09:05  2x  main  Edit   0123abcd" in user.screen()
        assert session in user.screen()


async def test_a_key_shows_the_diff_and_a_file_that_is_gone_is_not_opened(root, api):
    record(today(2), write(api / "README.md", "# A project\n[bold]new[/]\n"))
    record(today(1), "/x/gone.py")
    async with open_app(root) as user:
        await user.browse("ledger")
        await user.sees("gone.py")
        await user.press("ctrl+d")
        await user.sees("+[bold]new[/]")
        await user.press("escape", "down", "ctrl+d")
        await user.sees("not in a git repository")
        await user.press("ctrl+e")
        await user.sees("no longer there")


async def test_a_row_becomes_a_memo_or_the_next_action_and_keeps_its_project(root, api):
    record(today(1), api / "a.py")
    async with open_app(root) as user:
        await user.browse("ledger")
        await user.sees("1 edit")
        assert user.row.project.main == api
        await user.press("ctrl+y")
        await user.until(lambda: "Look over a.py in api" in (root / "chart.md").read_text())
        await user.press("ctrl+g")
        await user.stops_seeing("[Ledger]")
        await user.sees("Look over a.py in api")


async def test_excluded_files_go_when_the_setting_changes_and_odd_names_are_only_text(root):
    configure('language = "ja"')
    record(today(1), "/x/[b]\x1b[2J\n.py", agent="[red]\x1b")
    record(today(1), "/x/secret.pem")
    async with open_app(root, size=(60, 20)) as user:
        await user.browse("ledger")
        await user.sees("編集 2 回、2 ファイル")
        configure('language = "ja"\n[ledger]\nexclude = ["*.pem"]')
        await user.until(lambda: user.settings.ledger.exclude)
        await user.type("x")
        await user.sees("編集 1 回、1 ファイル")
        assert "[b]␛[2J .py" in user.screen()
        await user.press("enter")
        await user.sees("[red]␛")


async def test_an_empty_tab_says_how_to_fill_it_and_its_keys_do_no_harm(root):
    async with open_app(root) as user:
        await user.browse("ledger")
        await user.press("ctrl+d", "ctrl+e", "enter", "f4")
        await user.sees("appear here by themselves")
        record(today(1), "/x/first.py")
        await user.sees("first.py")


def test_the_editor_gets_the_copy_that_was_edited_last(root, api, home, tmux):
    git(api, "worktree", "add", "--detach", home / "my copy")
    record(today(1), api / "README.md")
    record(today(2), home / "my copy/README.md")
    tmux.start("env", """EDITOR=sh -c 'echo edited >> "$0"'""", ITAKO, "--root", root)
    tmux.shows("README.md")
    tmux.press("C-o", "Tab")
    tmux.shows("2 edits, 1 file")
    tmux.press("C-e")
    eventually(lambda: "edited" in (home / "my copy/README.md").read_text())
