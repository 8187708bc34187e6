import os

import pytest

from tests.support.app import open_app
from tests.support.home import ITAKO, configure, eventually, repository, write
from tui.base import clock
from tui.base.project import project_at
from tui.records.logs import save_report


@pytest.fixture
def root(home):
    return write(home / "notes/chart.md", "# chart\n\n### Next action\n- Write the tests\n").parent


@pytest.fixture
def log(home):
    def make(name, text, age=0):
        path = write(home / "cclogs" / name, text)
        os.utime(path, (1_600_000_000 - age,) * 2)
        return path

    return make


async def test_logs_of_all_projects_are_listed_newest_first_narrowed_and_read(root, log):
    log("api/1231_2359-reviewer-auth.md", "# Login review\n\nTokens never expire.", age=100)
    log("web/0101_0001-writer.md", "# 見出しの案\n")
    async with open_app(root, size=(60, 20)) as user:
        await user.browse("logs")
        await user.sees("2 logs")
        assert user.screen().index("見出しの案") < user.screen().index("Login review")
        for query in ("ＬＯＧＩＮ", "api reviewer"):
            await user.press(*["backspace"] * 5)
            await user.sees("2 logs")
            await user.type(query)
            await user.sees("1 log ")
        await user.press("enter")
        await user.sees("Tokens never expire.")


async def test_new_folders_and_new_changed_and_removed_logs_are_followed(root, log, home):
    async with open_app(root) as user:
        await user.browse("logs")
        await user.sees("itako-tui install")
        first = log("api/a.md", "# First")
        await user.sees("First")
        write(home / "cclogs/api/b.md", "# Second")
        await user.sees("Second")
        assert user.row.data == first
        write(first, "# Renamed")
        await user.sees("Renamed")
        first.unlink()
        await user.stops_seeing("Renamed")


async def test_the_oldest_of_many_logs_is_found_by_its_title(root, log):
    for n in range(300):
        log(f"api/{n}.md", f"# Report <{n}>", age=n)
    async with open_app(root) as user:
        await user.browse("logs")
        await user.type("<299>")
        await user.sees("Report <299>")


async def test_a_row_carries_its_project_and_an_excluded_projects_logs_are_not_shown(root, log, home):
    configure('[ledger]\nexclude = ["~/秘密", "*.pem"]')
    for name, title in (("公開", "Open"), ("秘密", "Closed")):
        save_report("reviewer", name, f"# {title} work", project_at(repository(home / name)), clock.now())
    log("other/a.md", "# Rotate server.pem")
    async with open_app(root) as user:
        await user.browse("logs")
        await user.sees("2 logs")
        assert "Closed" not in user.screen()
        assert "server.pem" not in user.screen()
        assert user.row.project.main == home / "公開"
        await user.press("ctrl+y")
        await user.until(lambda: 'Read the log "Open work"' in (root / "chart.md").read_text())
        await user.press("down")
        assert user.row.project.main == home / "cclogs/other"


async def test_a_log_is_only_text_and_one_that_cannot_be_read_says_why(root, log, home):
    log("api/[b].md", "# [/x]\x1b[2J\n[red]body")
    log("api/old.md", "# 古い".encode("cp932"), age=1)
    os.mkfifo(home / "cclogs/api/pipe.md")
    async with open_app(root) as user:
        await user.browse("logs")
        await user.sees("[/x]␛[2J")
        await user.press("enter")
        await user.sees("[red]body")
        await user.press("escape", "down", "enter")
        await user.sees("not UTF-8")


def test_a_key_opens_the_log_in_the_editor(root, log, tmux):
    path = log("api/a b.md", "# Before\n")
    tmux.start("env", """EDITOR=sh -c 'echo edited >> "$0"'""", ITAKO, "--root", root)
    tmux.shows("Write the tests")
    tmux.press("C-o", "Tab", "Tab")
    tmux.shows("Before")
    tmux.press("C-e")
    eventually(lambda: "edited" in path.read_text())
