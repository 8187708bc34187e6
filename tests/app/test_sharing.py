"""What reaches a model, read from the requests that a loopback server received from the running app."""

import json
import shutil

import pytest
import time_machine

from tests.support.app import open_app
from tests.support.home import configure, git, write
from tests.support.plans import at, edited, save
from tests.support.working_day import CHART, change, finished_request, log, offered, pick, project, saves, sees_choice
from tui.records.chart.chart import read_chart
from tui.voices.prompting import WITHHELD

# Each kind of record has a word that is nowhere else.
SECRETS = {
    "name": "acme",
    "file": "payroll",
    "commit": "zanzibar",
    "plan": "quokka",
    "log": "narwhal",
    "log text": "ocelot",
    "request": "kumquat",
    "result": "tapir",
}
ITEM = "acme: Move the quokka accounts to the new topic, and tell everybody who still reads the old one"
HOTSPOT, RESULT = "Look over payroll.py in acme", 'Read the result of "Audit the kumquat"'
UNSHARED, SHARED, EXCLUDED = (["~/web"], []), (["~/web", "~/acme"], []), (["~/web", "~/acme"], ["~/acme"])
each_leave = pytest.mark.parametrize("leave", [UNSHARED, EXCLUDED, SHARED], ids=["unshared", "excluded", "shared"])


class Model:
    """It looks up `topic` when asked to, and words an opener from the action as it was told it."""

    def __init__(self, server):
        self._server, server.replies = server, self._reply
        self._heard = 0

    def _reply(self, request):
        told = json.loads(request.user)
        asked = "look it up" in told["conversation"][-1] and "found" not in told
        action = told["draft"].get("next_action", "")
        opener = f"Any news of this: {action.upper()}?" if action else ""
        return {"say": f"Reply {len(self._server.requests)}.", "look_up": "topic" * asked, "opener": opener}

    def allow(self, shared, excluded):
        configure(
            f'[notify]\ndesktop = false\n[model]\nbackend = "openai"\nname = "m"\n'
            f'base_url = "{self._server.openai_url}"\nprojects = {shared}\n[ledger]\nexclude = {excluded}\n'
        )

    def news(self):
        """Every byte that was sent since the last call, in lower case."""
        requests, self._heard = self._server.requests[self._heard :], len(self._server.requests)
        assert requests
        return "\n".join(json.dumps(request.body, ensure_ascii=False) for request in requests).lower()


def secrets_in(text):
    return {kind for kind, word in SECRETS.items() if word in text}


@pytest.fixture
def model(server):
    return Model(server)


@pytest.fixture
def root(home):
    configure("[notify]\ndesktop = false\n")
    acme, web = project(home / "acme"), project(home / "web")
    git(acme, "worktree", "add", "-q", "-b", "side", home / "side")
    edited(home / "side/payroll.py", at(9), times=9)
    change(home / "side", "other.py", at(10), "Ship to zanzibar")
    save(acme / "PLAN.md", f"## Checklist\n- [ ] {ITEM.removeprefix('acme: ')}\n", at(7))
    log(acme, "notes.md", "# On the narwhal\n\nThe ocelot topic.\n", at(11))
    finished_request(acme, "Audit the kumquat", at(11), at(12), "A tapir topic.\n")
    edited(web / "index.html", at(9))
    log(web, "notes.md", "# Notes\n\nThe footer topic.\n", at(11))
    with time_machine.travel(at(13).timestamp()):
        yield write(home / "notes/chart.md", CHART).parent


async def evidence_is_in(user):
    await user.caught_up()


async def say(user, text):
    replies = user.replies
    await user.answer(text)
    await user.until(lambda: user.replies > replies and offered(user), "a reply")


async def a_later_check_in(root, hour=16):
    """The action is finished, the model looks into the records, and the user's own words become the next action."""
    with time_machine.travel(at(hour).timestamp()):
        async with open_app(root) as user:
            await evidence_is_in(user)
            await say(user, "please look it up")
            await say(user, f"Water {hour} plants")
            await pick(user, "Partly done")
            await saves(user)


@each_leave
async def test_facts_and_look_ups_hold_a_project_only_while_it_is_shared(root, model, leave):
    model.allow(*leave)
    async with open_app(root) as user:
        await evidence_is_in(user)
        await say(user, "please look it up")
        on_screen = user.screen()
    sent = model.news()
    assert secrets_in(sent) == (set(SECRETS) if leave == SHARED else set())
    assert "index.html" in sent and "the footer topic" in sent
    assert ("payroll.py" in on_screen) == (leave != EXCLUDED)
    assert ("Only for you: " in on_screen) == (leave == UNSHARED)
    assert ("Not shared with the model: acme" in on_screen) == (leave == UNSHARED)


async def test_sharing_from_the_palette_holds_from_the_next_request_and_so_does_taking_it_back(root, model):
    async def switch(user):
        before = user.settings
        await user.until(lambda: len(user.projects) > 2)
        await user.palette("share")
        await user.sees("~/acme")
        await user.answer("acme")
        await user.until(lambda: user.settings != before and "~/web" in user.screen())
        await user.press("escape")
        await evidence_is_in(user)

    model.allow(*UNSHARED)
    async with open_app(root) as user:
        await switch(user)
        await say(user, "It went well")
        assert "zanzibar" in model.news()
        await switch(user)
        await say(user, "Water the plants")
        assert secrets_in(model.news()) == set()


@pytest.mark.parametrize("suggestion", [ITEM, HOTSPOT, RESULT], ids=["plan item", "hotspot", "result"])
async def test_a_picked_suggestion_stays_private_as_action_opener_history_and_candidate(root, model, suggestion):
    model.allow(*UNSHARED)
    async with open_app(root) as user:
        await pick(user, "Done", suggestion)
        await saves(user)
    assert read_chart(root / "chart.md").next_action.body == suggestion
    await a_later_check_in(root)
    await a_later_check_in(root, 20)
    sent = model.news()
    assert secrets_in(sent) == set() and WITHHELD in sent

    model.allow(*SHARED)
    with time_machine.travel(at(9, day=11).timestamp()):
        async with open_app(root) as user:
            await say(user, "It went well")
    assert suggestion.lower()[:18] in model.news()


async def test_the_built_in_voice_quoting_a_private_action_cut_short_gives_nothing_away(root, model):
    async with open_app(root) as user:
        await pick(user, "Done", ITEM)
        await saves(user)
    model.allow(*UNSHARED)
    with time_machine.travel(at(16).timestamp()):
        async with open_app(root) as user:
            await sees_choice(user, "Done")
            assert "quokka" in user.conversation.question and "…" in user.conversation.question
            await say(user, "It went well")
    assert secrets_in(model.news()) == set()


@pytest.mark.parametrize(
    "later", [UNSHARED, EXCLUDED, (SHARED[0], ["payroll.py"]), SHARED], ids=["unshared", "excluded", "file", "shared"]
)
async def test_an_action_and_its_opener_from_when_a_project_was_shared_go_only_while_it_still_is(root, model, later):
    model.allow(*SHARED)
    async with open_app(root) as user:
        await pick(user, "Done", HOTSPOT)
        await saves(user)
    assert "payroll" in model.news()
    model.allow(*later)
    with time_machine.travel(at(16).timestamp()):
        async with open_app(root) as user:
            await user.sees("Any news of this: LOOK OVER PAYROLL.PY")
            await say(user, "It went well")
    sent = model.news()
    assert ("payroll" in sent) == ("any news of this" in sent) == (later == SHARED)


async def on_a_hotspot(user):
    await user.until(lambda: user.pane("hotspots"))
    await user.press("tab", "tab")


async def on_a_request(user):
    await user.until(lambda: user.pane("requests"))
    await user.press("shift+tab")


async def on_a_search_hit(user):
    await user.press("ctrl+f")
    await user.type("ocelot")
    await user.sees("1 line")


async def in_an_opened_hit(user):
    await on_a_search_hit(user)
    await user.press("enter")
    await user.sees("On the narwhal")


async def on_a_line_of_the_review(user):
    await user.browse("review")
    await user.type("zanzibar")
    await user.sees(">   Commit: Ship to zanzibar")


@pytest.mark.parametrize("key", ["ctrl+y", "ctrl+g"])
@pytest.mark.parametrize(
    ("reach", "word"),
    [
        (on_a_hotspot, "payroll"),
        (on_a_request, "kumquat"),
        (on_a_search_hit, "ocelot"),
        (in_an_opened_hit, "ocelot"),
        (on_a_line_of_the_review, "zanzibar"),
    ],
)
async def test_a_row_kept_as_a_memo_or_an_action_is_withheld_until_its_project_is_shared(root, model, reach, word, key):
    model.allow(*UNSHARED)
    async with open_app(root) as user:
        await reach(user)
        await user.press(key)
        if key == "ctrl+g":
            await pick(user, "No, let it go")
            await saves(user)
        await user.until(lambda: word in (root / "chart.md").read_text())
    for leave in (UNSHARED, EXCLUDED, SHARED):
        model.allow(*leave)
        with time_machine.travel(at(16).timestamp()):
            async with open_app(root) as user:
                await say(user, "please look it up")
                await user.press("escape")
                await sees_choice(user, "Done")
        sent = model.news()
        assert (word in sent, WITHHELD in sent) == (leave == SHARED, leave != SHARED)
        assert leave == SHARED or secrets_in(sent) == set()


async def test_a_private_candidate_that_was_touched_up_in_the_history_is_still_withheld(root, model):
    model.allow(*UNSHARED)
    async with open_app(root) as user:
        await pick(user, "Done", HOTSPOT)
        await saves(user)
    await a_later_check_in(root)
    with time_machine.travel(at(20).timestamp()):
        async with open_app(root) as user:
            await user.browse("history")
            await user.sees(f"> {HOTSPOT}")
            await user.press("ctrl+e")
            await user.sees("Enter save")
            await user.press("home", "delete", "C", "enter")
            await user.sees("> Cook over payroll.py")
            await user.press("escape")
            await pick(user, "Done", "Show my candidates", "Cook over payroll.py in acme")
            await sees_choice(user, "Save")
    sent = model.news()
    assert "tidy the appendix" in sent and secrets_in(sent) == set()


async def test_leave_for_a_deleted_project_does_not_pass_to_the_repository_around_it(root, model, home):
    inner = project(home / "acme/vendor/lib")
    model.allow(["~/acme/vendor/lib"], [])
    shutil.rmtree(inner)
    async with open_app(root) as user:
        await evidence_is_in(user)
        await say(user, "please look it up")
    assert secrets_in(model.news()) == set()
