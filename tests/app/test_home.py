import asyncio
import json
import os
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine

from tests.support.app import left_drafts, open_app
from tests.support.charts import ENGLISH, JAPANESE, at, bodies, chart_of, make_root, text_of
from tests.support.home import configure, itako, repository, write
from tui.app.actions import ACTIONS, TABS
from tui.app.screens.home import layout
from tui.base import places

QUIET = "[notify]\ndesktop = false\n"


@pytest.fixture(autouse=True)
def time():
    configure(QUIET)
    with time_machine.travel(at("13:00").timestamp()) as traveller:
        yield traveller


@pytest.fixture
def root():
    return make_root()


@pytest.mark.parametrize("size", [(60, 20), (200, 50)])
async def test_action_question_choices_and_box_are_all_in_view(size):
    async with open_app(make_root(JAPANESE), size) as user:
        await user.is_asked()
        choices = [f"{number} {label}" for number, label in enumerate(user.offered(), 1)]
        for text in ("15時から会議", *choices, user.conversation.hint, "F1"):
            assert text in user.screen()
        assert user.screen().count("認証のテストを書く") == 2


async def test_typing_ahead_of_the_screen_completes_a_check_in(root):
    async with open_app(root) as user:
        await user.press("1", "enter", *"Ship itt", "backspace", "enter", "1", "enter")
        await user.sees("Next check-in: 16:00")
    assert chart_of(root).next_action.body == "Ship it"


async def test_arrows_pick_and_escape_steps_back(root):
    async with open_app(root) as user:
        await user.press("down", "down", "enter")
        await user.sees("> Stuck")
        await user.replies_with("Ask")
        await user.press("escape")
        await user.until(lambda: user.typed == "Ask" and len(user.conversation.earlier) == 1)


async def test_a_memo_keeps_pasted_lines_and_its_draft(root):
    async with open_app(root) as user:
        await user.type("half an answer")
        await user.press("ctrl+n", "a", "alt+enter")
        await user.paste("b\r\n### c")
        await user.press("escape")
    async with open_app(root) as user:
        await user.sees("half an answer")
        await user.press("ctrl+n", "ctrl+s")
        await user.sees("2 unread memos")
        assert user.typed == "half an answer"
        assert user.conversation
    assert bodies(chart_of(root), "memos")[0] == "a\nb\n### c"
    assert left_drafts(root).memo == ""


async def test_an_arriving_check_in_takes_nothing_from_a_memo_and_no_stray_enter(root, time, monkeypatch):
    monkeypatch.setattr(layout, "ARRIVAL_GUARD", 600)
    time.move_to(at("08:59").timestamp())
    write(root / "chart.md", "### Next action\n- Go\n")
    async with open_app(root) as user:
        await user.press("ctrl+n", "1")
        time.shift(timedelta(minutes=2))
        await user.notices_the_time()
        await user.sees("09:01")
        await user.press("enter")
        await user.sees("1 unread memo")
        await user.press("enter", "ctrl+r")
        await user.sees("come back at")
        await user.press("ctrl+t")
        await user.sees("1 Done")
    assert bodies(chart_of(root), "memos") == ["1"]


async def test_commands_from_another_shell_take_effect_at_once(root, time):
    time.move_to(time_machine.escape_hatch.time.time())
    async with open_app(root) as user:
        await user.press("ctrl+t")
        await user.sees("1 Done")
        await asyncio.to_thread(itako, "--root", root, "skip")
        await user.stops_seeing("1 Done")
        await asyncio.to_thread(itako, "--root", root, "memo", "from afar")
        await user.sees("from afar")
        await asyncio.to_thread(itako, "--root", root, "skip", "--undo")
        await user.sees("1 Done")


async def test_panes_follow_files_and_folders_that_appear_later(root, home):
    project = repository(home / "api")
    async with open_app(root) as user:
        await user.sees("No edits today")
        edit = {"ts": "2026-08-10T03:59:00Z", "session": "s", "agent": "main", "tool": "Edit"}
        write(places.ledger_folder() / "2026-08-10.jsonl", json.dumps(edit | {"file": f"{project}/[b]x.ts"}) + "\n")
        await user.sees("1 api [b]x.ts")
        write(project / "ops/active/cowork-pending.md", "---\nstatus: pending\n---\n# Review [/x]\n")
        await user.sees("Review [/x]")
        write(root / "new", ENGLISH.replace("Write the login", "Redo the")).replace(root / "chart.md")
        await user.stops_seeing("Write the login")


@pytest.mark.parametrize("size", [(60, 20), (120, 36)])
async def test_markup_and_escapes_show_as_text(size):
    text = "[/x] \x1b[31m #(id) {time}"
    root = make_root(ENGLISH.replace("Write the login tests", text).replace("Meeting at three", text))
    async with open_app(root, size) as user:
        await user.until(lambda: user.screen().count("[/x] ␛[31m #(id) {time}") >= 3)
        await user.answer("[/y]")
        await user.sees("> [/y]")


async def test_a_chart_that_breaks_keeps_the_app_and_the_memo_until_it_is_mended(root):
    async with open_app(root) as user:
        broken = write(root / "chart.md", ENGLISH + "### Memos\n").read_text()
        await user.sees('a second "Memos"')
        await user.press("ctrl+n", *"keep me", "enter")
        await user.until(lambda: user.writing_memo and user.typed == "keep me")
        assert text_of(root) == broken
        write(root / "chart.md", ENGLISH)
        await user.press("enter")
        await user.sees("2 unread memos")


async def test_a_root_that_vanishes_is_not_made_again_and_the_answers_wait(root, home):
    async with open_app(root) as user:
        await user.press("1", "enter", *"Ship it", "enter")
        await user.sees("1 Save")
        root.rename(home / "unplugged")
        await user.sees("~/notes: no such file")
        await user.answer("1")
        await user.until(lambda: user.typed == "1")
        assert not root.exists()
        (home / "unplugged").rename(root)
        await user.stops_seeing("! ~/notes")
        await user.press("enter")
        await user.sees("Next check-in")
    assert chart_of(root).next_action.body == "Ship it"


async def test_settings_apply_while_running_and_a_wrong_one_is_named(root):
    async with open_app(root) as user:
        configure(QUIET + "[schedule]\ntimez = 1")
        await user.sees("timez")
        configure(f'language = "ja"\ntheme = "itako-light"\n{QUIET}[keys]\nskip = "f9"')
        await user.sees("1 終わった")
        assert "timez" not in user.screen()
        assert user.app.theme == "itako-light"
        await user.press("ctrl+s", "1", "enter")
        await user.sees("> 終わった")
        await user.press("f9")
        await user.sees("スキップしました")


async def test_ctrl_z_undoes_typing_then_a_skip_then_a_save(root):
    async with open_app(root) as user:
        await user.press("1", "enter", *"Ship it", "enter", "1", "enter")
        await user.sees("Next check-in: 16:00")
        await user.press("ctrl+s", *"abc", "ctrl+z")
        await user.sees("Next check-in: 20:00")
        assert user.typed == ""
        await user.press("ctrl+z")
        await user.sees("Next check-in: 16:00")
        await user.press("ctrl+z")
        await user.is_asked()
        await user.answer("1")
        await user.until(lambda: text_of(root) == ENGLISH)


async def test_the_palette_reaches_actions_without_a_key(root):
    async with open_app(root, (60, 20)) as user:
        await user.palette("be away")
        await user.sees("Until when")
        await user.answer("whenever")
        await user.sees("is not a date")
        await user.press(*["backspace"] * 8, *"thu ~ fri", "enter")
        await user.sees("Away: 2026-08-13(Thu) 〜 2026-08-14(Fri)")
        await user.palette("persona")
        await user.sees("plain")
        await user.answer("plain")
        await user.until(lambda: 'persona = "plain"' in places.settings_file().read_text())
        await user.press("f1")
        await user.sees("Write a memo")


async def test_the_notify_command_runs_once_for_two_apps_and_without_private_text(root, home, time):
    configure(QUIET + f"command = ['sh', '-c', '(echo ran; env) >> {home}/heard']")
    time.move_to(at("08-11 08:00").timestamp())
    async with open_app(root) as first, open_app(root) as second:
        time.shift(timedelta(hours=1))
        for user in (first, second):
            await user.notices_the_time()
        await first.sees("1 Done")
        await second.sees("1 Done")
        await first.until((home / "heard").exists)
        await second.answer("1")
        await first.until(lambda: first.conversation.earlier)
    heard = (home / "heard").read_text()
    assert heard.splitlines().count("ran") == 1
    assert "login" not in heard


async def test_damaged_state_files_cost_nothing_in_the_chart(root):
    async with open_app(root) as user:
        await user.type("draft")
    for path in places.state_folder().rglob("*.json"):
        path.write_bytes(b'{"\xff')
    async with open_app(root) as user:
        await user.press("1", "enter", *"Ship it", "enter", "1", "enter")
        await user.sees("Next check-in")
    assert chart_of(root).next_action.body == "Ship it"
    assert "was damaged" in itako("--root", root, "doctor").stdout


async def test_a_check_in_can_be_finished_at_20x5(root):
    async with open_app(root) as user:
        await user.pilot.resize_terminal(20, 5)
        await user.sees("1 Done")
        await user.press("1", "enter", *"Ship it", "enter")
        await user.sees("1 Save")
        for keys in (["ctrl+o", *["tab"] * 7], ["ctrl+p"], ["f1"]):
            await user.press(*keys, "escape")
        await user.answer("1")
        await user.until(lambda: chart_of(root).next_action.body == "Ship it")


async def test_enter_typed_ahead_of_a_search_opens_its_hit(root):
    async with open_app(root) as user:
        await user.press("ctrl+f", *"expiry", "enter")
        await user.sees("### History")


async def test_a_check_in_that_arrives_behind_a_search_only_says_so(root, time):
    time.move_to(at("08:00").timestamp())
    async with open_app(root) as user:
        await user.press("ctrl+f", *"exp")
        time.shift(timedelta(hours=5))
        await user.notices_the_time()
        await user.sees("A check-in is waiting")
        await user.type("iry")
        assert user.typed == "expiry"


async def test_names_in_shift_jis_show_on_every_screen(home):
    name = os.fsdecode("計画".encode("shift_jis"))
    root = make_root(name=name)
    repository(root)
    write(root / f"plans/{name}.md", "## Checklist\n- [ ] the first step\n")
    write(root / "PLAN.md", "## Checklist\n- [ ] the first step\n")
    write(root / f"ops/active/cowork-pending-{name}.md", "---\nstatus: pending\n---\n# Look at this\n")
    write(home / f"cclogs/{name}/{name}.md", "# The first report\n")
    seen = {"logs": "first report", "plans": "first step", "cowork": "Look at this", "review": "Look at this"}
    async with open_app(root, (160, 45)) as user:
        await user.sees("Look at this")
        await user.caught_up()
        for tab, text in seen.items():
            await user.palette(f"open the {tab}")
            await user.sees(text)
            await user.press("enter", "ctrl+y")
            await user.sees("Memo saved.")
        await user.press("ctrl+f", *"first")
        await user.sees("first report")


async def test_undoing_a_paste_of_more_lines_than_the_box_shows(root):
    async with open_app(root) as user:
        await user.paste("line\n" * 7)
        await user.press("ctrl+z", "end", "x")
        assert user.typed == "x"


async def test_keys_in_one_burst_act_on_the_screen_that_they_were_pressed_on(root):
    async with open_app(root, (8, 20)) as user:
        await user.press("ctrl+o", "tab", "f2", "tab", "tab")
        await user.pilot.resize_terminal(60, 20)
        await user.palette("open the history")
        await user.sees("Meeting at three")
        await user.press("enter", "ctrl+e", "!")
        assert user.typed == "Meeting at three!"


async def test_a_tabs_key_can_be_rebound_or_unbound_without_costing_another_tab_the_same_key(root):
    configure(QUIET + '[keys]\neditor = "alt+e"\nmemo = ""')
    async with open_app(root) as user:
        await user.press("ctrl+n")
        assert not user.writing_memo
        await user.browse("history")
        await user.sees("Meeting at three")
        await user.press("ctrl+e")
        assert user.typed == "Meeting at three"
        await user.press("escape", "ctrl+f", *"expiry", "alt+e")
        await user.sees("the editor failed")


async def test_every_action_in_the_table_is_carried_out_by_its_screen_or_by_each_of_its_tabs(root):
    async with open_app(root) as user:
        home = user.app.home
        for tab in TABS:
            made = import_module(f"tui.app.screens.tabs.{tab}").TAB(home.dialogs)
            assert made.actions().keys() == {action.name for action in ACTIONS if tab in action.tabs}
        assert [each.id for each in home.BINDINGS if not hasattr(home, f"action_{each.action.partition('(')[0]}")] == []


@pytest.mark.parametrize("chart", [ENGLISH, JAPANESE], ids=["en", "ja"])
@pytest.mark.parametrize("keys", [[], ["ctrl+o"], ["ctrl+p"], ["f1"], ["f2", "ctrl+u"]], ids=str)
async def test_every_kind_of_screen_can_be_drawn_in_a_few_columns(chart, keys):
    async with open_app(make_root(chart)) as user:
        await user.press(*keys)
        for width in range(1, 10):
            await user.pilot.resize_terminal(width, 12)
        await user.press("escape", "x")
        assert user.typed == "x"
