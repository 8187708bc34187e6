import json
from datetime import timedelta

import pytest

from tests.support.app import open_app
from tests.support.home import configure, itako, repository, write
from tests.support.plans import checklist, edited, is_gone, save
from tui.base import clock
from tui.base.project import project_at, remember


@pytest.fixture
def root(home):
    return write(home / "itako/chart.md", "### Memos\n\n### Next action\n- draw the figure\n").parent


def planned(tree, text, name="PLAN.md"):
    remember(project_at(repository(tree)))
    return write(tree / name, text)


def last_result(plan):
    return json.loads(itako("plan", plan, "--json").stdout)["result"]


async def ask_to_verify(user):
    await user.browse("plans")
    await user.sees("PLAN.md")
    await user.press("f5")


async def test_every_project_shows_with_its_progress_and_what_is_stale(home, root):
    api = repository(home / "api")
    save(api / "PLAN.md", checklist("x  ", "touch ran"), clock.now() - timedelta(hours=5))
    edited(api / "a.py", clock.now(), times=3)
    features = [{"name": f"[/x] feature {n}", "passes": n > 0} for n in range(200)]
    planned(home / "web", json.dumps(features), "feature_list.json")
    planned(home / "ideas", "# Only prose\n")
    planned(home / "broken", "[{", "feature_list.json")
    async with open_app(root) as user:
        await user.browse("plans")
        for text in ("3 plans, 1 stale", "1/3", "3 edits and 1 commit since", "1. [/x] feature 0", "not valid JSON"):
            await user.sees(text)
        assert "no checklist" in user.screen() and "▰▱ 199/200" in user.screen()
        await user.type("api")
        await user.stops_seeing("199/200")
        await user.press("enter")
        await user.sees("3. [ ] write docs")
    assert not (api / "ran").exists()


async def test_empty_tab_says_how_to_fill_it_and_then_follows_the_files(home, root):
    async with open_app(root) as user:
        await user.browse("plans")
        await user.sees("itako-tui plan init")
        await user.press("f5")
        await user.sees("Move to a plan first.")
        write(plan := repository(home / "api") / "PLAN.md", checklist("x "))
        remember(project_at(plan.parent))
        await user.sees("1/2")
        write(plan, checklist("xx"))
        await user.sees("2/2")
        itako("plan", "verify", plan)
        await user.sees("passed 0m ago")


async def test_excluded_project_is_not_shown_and_namesakes_are_told_apart(home, root):
    configure('[ledger]\nexclude = ["**/secret/**"]')
    for folder in ("secret", "work/api", "play/api"):
        planned(home / folder, checklist("x "))
    async with open_app(root) as user:
        await user.browse("plans")
        await user.sees("work/api")
        await user.sees("play/api")
        assert "secret" not in user.screen()


@pytest.mark.parametrize("refusal", [("escape",), ("3", "enter")])
async def test_command_does_not_run_without_a_yes(home, root, refusal):
    planned(home / "api", checklist("x ", "touch ran"))
    async with open_app(root) as user:
        await ask_to_verify(user)
        await user.sees("Run this in ~/api?")
        assert "$ touch ran" in user.screen()
        await user.press(*refusal)
        await user.sees("1/2")
    assert not (home / "api/ran").exists()


async def test_command_that_was_shown_is_the_one_that_runs_and_its_output_is_live(home, root):
    plan = planned(home / "api", checklist("x ", "echo $((6*7)); until test -e go; do sleep 0.05; done"))
    async with open_app(root) as user:
        await ask_to_verify(user)
        await user.sees("Run it")
        write(plan, checklist("x ", "touch swapped"))
        await user.answer("1")
        await user.sees("│ 42")
        write(home / "api/go", "")
        await user.sees("Verify: passed")
    assert not (home / "api/swapped").exists() and plan.read_text() == checklist("x ", "touch swapped")


@pytest.mark.parametrize(
    ("command", "said", "marks"), [("true", "Done: 2.", "xx"), ("false", "nothing was ticked", "x ")]
)
async def test_next_item_is_ticked_only_if_the_command_passes(home, root, command, said, marks):
    plan = planned(home / "api", checklist("x ", command))
    async with open_app(root) as user:
        await ask_to_verify(user)
        await user.sees("if it passes tick 2. cache replies")
        await user.answer("2")
        await user.sees(said)
        await user.press("escape")
        await user.sees("0m ago")
    assert plan.read_text() == checklist(marks, command)


async def test_command_too_long_for_the_question_is_shown_whole_first(home, root):
    planned(home / "api", "## Verify\n```sh\n" + "true\n" * 40 + "touch last\n```\n")
    async with open_app(root, size=(60, 20)) as user:
        await ask_to_verify(user)
        await user.sees("Closing this runs nothing")
        await user.press("end")
        await user.sees("touch last")
        await user.press("enter")
        await user.sees("Do not run it")
    assert not (home / "api/last").exists()


@pytest.mark.parametrize("key", ["escape", "ctrl+q"])
async def test_leaving_ends_even_a_command_that_floods_the_screen_and_records_nothing(home, root, key):
    plan = planned(home / "api", checklist("x ", "echo $$ > pid; yes flood"))
    async with open_app(root) as user:
        await ask_to_verify(user)
        await user.sees("Run it")
        await user.answer("1")
        await user.sees("│ flood")
        if key == "escape":
            await user.press(key)
            await user.until(lambda: is_gone(home / "api/pid"))
    await user.until(lambda: is_gone(home / "api/pid"))
    assert last_result(plan) is None


async def test_plan_in_a_small_japanese_pane_gives_its_next_item_as_a_memo(home, root):
    configure('language = "ja"')
    planned(home / "認証", "## 確かめ方\n`true`\n- [x] 設計する\n- [ ] テストを書く\n")
    async with open_app(root, size=(60, 20)) as user:
        await user.browse("plans")
        await user.sees("未実行")
        assert "1/2" in user.screen() and user.row.project.main == home / "認証"
        await user.press("ctrl+y")
        await user.until(lambda: "テストを書く" in (root / "chart.md").read_text())
