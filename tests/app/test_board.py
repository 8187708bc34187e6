# ruff: noqa: F811
"""The board, on transcripts and status files as Claude Code writes them."""

import threading
from datetime import timedelta

import pytest
import time_machine

from tests.support.app import open_app
from tests.support.charts import at, chart_of, make_root
from tests.support.home import ITAKO, configure, eventually, repository, write
from tests.support.sessions import Transcript, start_agent, write_status  # noqa: F401
from tui.app.live import histories
from tui.app.screens.home import layout
from tui.base import clock

QUIET = "[schedule]\ntimes = []\n[notify]\ndesktop = false\n"


@pytest.fixture
def time():
    with time_machine.travel(at("13:00").timestamp()) as traveller:
        yield traveller


@pytest.fixture
def api(home):
    configure(QUIET)
    return repository(home / "api")


@pytest.fixture
def asking(api, time, start_agent):
    """Three sessions run, of which this one waits for leave, and a fourth has ended."""
    now = clock.now()

    def session(name, title, minutes, **fields):
        return Transcript(api, name, now - timedelta(minutes=minutes), **fields).prompt("go").title(title)

    session("old", "Find the 429s", 80).reply("They cluster on the **hour**.")
    start_agent(session("w", "Retry docs", 15).edit("client.ts")).is_("busy", since=now - timedelta(minutes=14))
    start_agent(session("f", "Dark [/x] mode", 9).error("Credit balance is too low")).is_("idle")
    asks = (
        session("a", "Clamp the jitter", 3, gitBranch="fix/jitter").edit("client.ts").call("Bash", command="npm test")
    )
    return start_agent(asks).is_("waiting", "permission prompt", since=now - timedelta(minutes=2))


def words_on(user):
    return " ".join(user.screen().split())


async def test_between_check_ins_it_shows_who_needs_the_user_first_and_the_day_below(asking):
    async with open_app(make_root()) as user:
        await user.sees("They cluster on the hour.")
        await user.sees("2 api client.ts")
        wanted = (
            "2 need you",
            "> needs you 2m api Clamp the jitter fix/jitter",
            "npm test",
            "also editing client.ts: Retry docs",
            "failed",
            "Dark [/x] mode",
            "Credit balance is too low",
            "working 14m api Retry docs",
            "Today",
            "11:40 api Find the 429s",
            "09:00 done Read the spec",
        )
        places = [words_on(user).index(text) for text in wanted]
        assert places == sorted(places)


async def test_a_change_of_state_and_a_killed_process_show_by_themselves(asking):
    async with open_app(make_root()) as user:
        await user.sees("2 need you")
        asking.is_("busy")
        await user.sees("1 needs you")
        asking.kill()
        await user.until(lambda: "12:57 api Clamp the jitter" in words_on(user) or "13:00 api Clamp" in words_on(user))
        assert len(user.pane("agents")) == 2


@pytest.mark.parametrize(("size", "keys"), [((60, 20), []), ((120, 36), ["ctrl+t"])])
async def test_in_a_small_pane_or_a_check_in_it_is_one_line_that_tab_reaches_last(asking, size, keys):
    async with open_app(make_root(), size) as user:
        await user.press(*keys)
        await user.sees("needs you 2m  api  Clamp the jitter")
        assert "Retry docs" not in user.screen()
        await user.press("tab", "tab", "tab", "tab", "down", "ctrl+y")
        await user.sees("Credit balance is too low")
        await user.until(lambda: chart_of(user.app.context.root).memos[0].body == "Dark [/x] mode")


async def test_a_small_check_in_still_has_room_for_its_memo(asking):
    async with open_app(make_root(), (60, 20)) as user:
        await user.press("ctrl+t")
        await user.is_asked()
        await user.sees("Clamp the jitter")
        await user.caught_up()
        assert "Meeting at three" in user.screen()


async def test_a_spare_enter_after_a_save_goes_to_no_session(asking, monkeypatch):
    monkeypatch.setattr(layout, "ARRIVAL_GUARD", 600)
    async with open_app(make_root()) as user:
        await user.sees("2 need you")
        await user.press("ctrl+t")
        await user.checks_in("Ship it")
        await user.press("enter", "down", "enter")
        await user.sees("Dark [/x] mode: it is in no tmux pane")
        assert "Clamp the jitter: it is" not in user.screen()


async def test_one_notice_comes_for_a_wait_and_holds_no_word_of_the_session(api, time, home, start_agent):
    configure(QUIET + """command = ["sh", "-c", 'echo "$ITAKO_BODY" >> ~/sent']""")
    sent, agent = write(home / "sent", ""), start_agent(Transcript(api).prompt("A secret task"))
    for _ in range(2):
        async with open_app(make_root()) as user:
            agent.is_("waiting", "permission prompt", since=at("12:59"))
            await user.sees("1 needs you")
            await user.until(sent.read_text)
    assert sent.read_text() == "1 agent session needs you\n"


async def test_an_excluded_projects_sessions_leave_the_board_with_the_setting(asking):
    async with open_app(make_root()) as user:
        await user.sees("Find the 429s")
        configure(QUIET + '[ledger]\nexclude = ["~/api"]')
        await user.until(lambda: "api" not in user.screen() and "need you" not in user.screen())


async def test_the_first_read_shows_its_progress_and_holds_up_no_key(api, time, monkeypatch):
    Transcript(api).prompt("Find the 429s").reply("Found.")
    may_end, refresh = threading.Event(), histories.refresh

    def slowly(settings, now, *, seconds, progress):
        progress(1, 4)
        may_end.wait()
        return refresh(settings, now, seconds=seconds, progress=progress)

    monkeypatch.setattr(histories, "refresh", slowly)
    monkeypatch.setattr(histories, "_UNTOLD", 0)
    async with open_app(make_root()) as user:
        await user.sees("25%")
        await user.type("meanwhile")
        assert user.typed == "meanwhile"
        may_end.set()
        await user.sees("Find the 429s")
        await user.stops_seeing("Reading agents")


async def test_the_first_start_offers_an_action_from_a_session_and_then_the_set_up_once(api, time, monkeypatch):
    monkeypatch.setenv("TMUX", "/nonexistent,0,0")
    Transcript(api).prompt("go").title("Dark mode").error("Credit balance is too low")
    root = make_root("### Next action\n")
    async with open_app(root) as user:
        await user.sees("Dark mode")
        await user.until(lambda: any("Dark mode" in label for label in user.offered()), "the session as a choice")
        await user.replies_with(str(next(n for n, label in enumerate(user.offered(), 1) if "Dark mode" in label)))
        await user.agrees()
        await user.sees("`itako-tui install` gives Claude Code")
        await user.sees("then “tmux”")
        await user.palette("tmux")
        await user.answer("1")
        await user.until(lambda: "status --tmux" in user.app.clipboard)
    async with open_app(root) as user:
        await user.sees("Credit balance")
        assert "Tip" not in user.screen()


def test_enter_goes_to_the_sessions_pane(api, tmux):
    tmux.start(ITAKO, "--root", make_root())
    pane, pid = tmux.run("new-window", "-dP", "-F", "#{pane_id} #{pane_pid}", "exec sleep 600").split()
    write_status(int(pid), Transcript(api).prompt("Clamp the jitter"), "waiting", "permission prompt")
    tmux.shows("> needs you")
    tmux.press("Enter")
    eventually(lambda: tmux.run("display-message", "-p", "-t", "main", "#{pane_id}").strip() == pane)
