"""An error that nobody expected costs one screen and one line."""

from datetime import timedelta

import pytest
import time_machine

from tests.support.app import open_app
from tests.support.charts import at, make_root
from tests.support.home import configure
from tui.app.screens.browse import Browse
from tui.app.screens.dialog_screens import Picker, Writer
from tui.app.screens.tabs import history
from tui.app.widgets.pager import Pager
from tui.base import places
from tui.companion.checkin.service import CheckInService
from tui.schedule import alarm


@pytest.fixture(autouse=True)
def time():
    configure("[notify]\ndesktop = false\n")
    with time_machine.travel(at("08:00").timestamp()) as traveller:
        yield traveller


def fail(*_):
    raise LookupError("a private word")


def fail_in_the_reader(pager, render=Pager.render):
    return fail() if pager.id == "reader" else render(pager)


async def is_reported(user):
    await user.sees("unexpected LookupError; ~/.local")
    [report] = places.state_folder().glob("crash-*")
    assert "LookupError" in report.read_text() and "private" not in report.read_text() + user.screen()
    user.app.caught.clear()


@pytest.mark.parametrize(
    ("owner", "name", "fault", "keys"),
    [
        (history.History, "load", fail, ["ctrl+o"]),
        (history, "_draw", fail, ["ctrl+o"]),
        (history.History, "open", fail, ["ctrl+o", "enter"]),
        (Browse, "compose", fail, ["ctrl+o"]),
        (Browse, "on_rows_moved", fail, ["ctrl+o"]),
        (Picker, "press", fail, ["ctrl+p", "x"]),
        (Pager, "render", fail_in_the_reader, ["f1"]),
    ],
    ids=["load", "row", "action", "compose", "handler", "key", "paint"],
)
async def test_a_tab_or_dialog_that_raises_closes_and_the_text_and_the_schedule_live_on(
    time, monkeypatch, owner, name, fault, keys
):
    async with open_app(make_root()) as user:
        await user.type("half")
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, fault)
            user.send(*keys)
            if name == "on_rows_moved":
                await user.sees("Mend the runbook")
                user.send("down")
            await user.until(lambda: user.app.caught and user.is_home)
            await is_reported(user)
        time.shift(timedelta(hours=5))
        await user.notices_the_time()
        await user.sees("1 Done")
        await user.type(" a thought")
        assert user.typed == "half a thought"
        await user.browse("history")
        await user.sees("Read the spec")


async def test_the_words_in_a_dialog_that_raises_become_the_memo_draft(monkeypatch):
    async with open_app(make_root()) as user:
        await user.palette("be away")
        await user.type("until friday")
        monkeypatch.setattr(Writer, "press", fail)
        await user.press("x")
        await is_reported(user)
        await user.press("ctrl+n")
        assert user.typed == "until friday"


async def test_an_answer_that_the_check_in_fails_on_comes_back_to_the_box(monkeypatch):
    async with open_app(make_root()) as user:
        monkeypatch.setattr(CheckInService, "apply", fail)
        await user.answer("it went well")
        await is_reported(user)
        assert user.typed == "it went well"


async def test_after_the_clock_is_set_back_the_time_moves_on_and_the_slot_comes(time, monkeypatch):
    monkeypatch.setattr(alarm, "WALL_CLOCK_CHECK", 0.2)
    time.move_to(at("08-12 08:00").timestamp())
    async with open_app(make_root()) as user:
        await user.sees("Aug 12 08:00")
        time.move_to(at("08-11 08:30").timestamp())
        await user.sees("Aug 11 08:30")
        time.move_to(at("08-11 09:00").timestamp())
        await user.sees("1 Done")
