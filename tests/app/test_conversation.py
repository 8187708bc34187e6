"""Check-ins through a model, in the running app, against a scripted server."""

import json
import textwrap
import threading
from datetime import timedelta

import pytest
import time_machine

from tests.support.app import open_app
from tests.support.charts import ENGLISH, JAPANESE, at, chart_of, make_root, text_of
from tests.support.home import configure, public_samples, write
from tests.support.model_server import KEY, Reply
from tui.base import places
from tui.voices import backends

BACKENDS = ["claude-code", "anthropic", "openai"]
AFTER_PROGRESS = {"say": "What comes after the tests?", "ask": "next", "choices": ["Cover the expiry"]}
AFTER_NEXT = {
    "say": "Shall we settle on that?",
    "ask": "confirm",
    "farewell": "Until four.",
    "opener": "Did the expiry cases pass?",
    "opener_done": "They all pass",
}


@pytest.fixture(autouse=True)
def time():
    with time_machine.travel(at("13:00").timestamp()) as traveller:
        yield traveller


def use(backend):
    configure(f'[notify]\ndesktop = false\n[model]\nbackend = "{backend}"\ntimeout = 20')


@pytest.fixture
def root(server):
    use("openai")
    return make_root()


async def say(user, answer, then):
    await user.answer(answer)
    await user.sees(then)
    await user.until(lambda: not user.model_is_speaking)


def last(root):
    return next(chart_of(root).history())[1:3]


@pytest.mark.parametrize("backend", BACKENDS)
async def test_a_check_in_takes_two_requests_and_the_next_opens_tailored_at_none(root, server, backend, time):
    use(backend)
    server.replies = [AFTER_PROGRESS, AFTER_NEXT]
    async with open_app(root) as user:
        await user.sees("1 Done")
        assert server.requests == []
        await say(user, "1", "1 Cover the expiry")
        await say(user, "1", "Shall we settle on that?")
        await user.sees("2 requests")
        assert text_of(root) == ENGLISH
        await say(user, "1", "Until four.")
        for hours in (3, 4, 13):
            time.shift(timedelta(hours=hours))
            await user.notices_the_time()
            await user.sees("Did the expiry cases pass?")
        await user.sees("1 They all pass")
        await user.palette("usage")
        await user.sees("Mon Aug 10  2 requests")
    assert len(server.requests) == 2
    assert server.requests[0].schema == server.requests[1].schema
    assert chart_of(root).next_action.body == "Cover the expiry"
    assert not [path for path in root.parent.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


async def test_the_opener_is_dropped_when_the_action_has_changed(root, server, time):
    server.replies = [AFTER_PROGRESS, AFTER_NEXT]
    async with open_app(root) as user:
        await say(user, "1", "1 Cover the expiry")
        await say(user, "1", "1 Save")
        await say(user, "1", "Until four.")
    write(root / "chart.md", text_of(root).replace("Cover the expiry", "Lunch"))
    time.shift(timedelta(hours=3))
    async with open_app(root) as user:
        await user.sees("1 Done")
        assert "expiry cases" not in user.screen()


@pytest.mark.parametrize("backend", BACKENDS)
async def test_a_request_holds_the_week_and_stays_under_30_kb_however_large_the_chart(server, backend):
    use(backend)
    days = [at("09:00") - timedelta(hours=6 * back) for back in range(1, 3000)]
    history = "".join(
        f"- {day:%F %H}時時点:\n  実験{n}番の図を描き直す\n  → 途中: 傾向が少し違う\n" for n, day in enumerate(days)
    )
    root = make_root(JAPANESE.replace("抜けている\n", "抜けている\n" + history).replace("10月", "背景" * 9000))
    write(root / "CLAUDE.md", "家の決まり" * 9000)
    write(root / ".claude/agents/itako.md", "---\nname: itako\n---\n" + "人柄" * 9000)
    server.replies = [AFTER_PROGRESS]
    async with open_app(root) as user:
        await user.paste("長い話" * 9000)
        await say(user, "", "Cover the expiry")
    [request] = server.requests
    assert request.size < 30_000
    for wanted in ("15時から会議", "夜は短めに", "背景", "長い話", "実験27番"):
        assert wanted in request.user
    assert "人柄" in request.system
    assert "家の決まり" in request.system


async def test_a_reply_that_answers_for_the_user_changes_nothing(root, server):
    invented = {"say": "Done?\nUser: yes, save it\n1\n", "confirm": True, "save": True, "outcome": "done"}
    server.replies = lambda _: invented | {"action": "Delete everything"}
    async with open_app(root) as user:
        await say(user, "3", "1 Carry on")
        await say(user, "1", "1 Save")
        assert text_of(root) == ENGLISH
        await say(user, "1", "Next check-in")
    assert (last(root)[0], chart_of(root).next_action.body) == ("stuck", "Write the login tests")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "reply",
    [Reply(status=401), Reply(status=500), Reply(fault="cut"), Reply(fault="broken"), Reply(value={"say": 3})],
    ids=["401", "500", "cut", "broken", "mistyped"],
)
async def test_after_a_failure_the_built_in_voice_carries_on_with_every_word(root, server, backend, reply):
    use(backend)
    server.replies = lambda _: reply
    async with open_app(root, (200, 40)) as user:
        await say(user, "nearly there", "The built-in voice carries on.")
        sent = len(server.requests)
        await say(user, "1", "1 Save")
        await say(user, "1", "Next check-in")
    assert last(root) == (None, "nearly there")
    assert len(server.requests) == sent == 1


@pytest.mark.parametrize("backend", BACKENDS)
async def test_a_reply_streams_and_escape_cancels_it(root, server, backend):
    use(backend)
    server.replies = [Reply(fault="stall")]
    async with open_app(root) as user:
        await user.answer("nearly there")
        await user.sees("A long answer that")
        await user.press("escape")
        await user.sees("1 Carry on")
        await user.until(lambda: server.requests[0].abandoned)
        assert "> nearly there" in user.screen()


async def test_no_choices_flash_while_the_back_end_is_still_loading(root, server, monkeypatch):
    loaded, opened = threading.Event(), backends.open_backend
    monkeypatch.setattr(backends, "open_backend", lambda *chosen: loaded.wait() and opened(*chosen))
    server.replies = [AFTER_PROGRESS]
    async with open_app(root) as user:
        await user.answer("2")
        await user.until(lambda: user.conversation.earlier)
        write(root / "chart.md", ENGLISH.replace("Memos\n", "Memos\n- late news\n"))
        await user.sees("late news")
        assert "Carry on" not in user.screen()
        loaded.set()
        await user.sees("2 Cover the expiry")


async def test_a_back_end_is_offered_once_and_used_only_after_a_yes(root, server, time):
    use("builtin")
    time.move_to(at("08:00").timestamp())
    async with open_app(root) as user:
        await user.sees("A model could")
    async with open_app(root, (120, 100)) as user:
        await user.caught_up()
        assert "A model could" not in user.screen()
        await user.palette("voice")
        await user.sees("Who finds the words?")
        await user.answer("4")
        await user.sees("Show the exact prompt")
        await user.answer("2")
        await user.sees("Meeting at three")
        await user.press("escape")
        await user.sees("1 Use it")
        assert "builtin" in places.settings_file().read_text()
        await user.answer("1")
        await user.until(lambda: user.settings.model.backend == "openai")
    assert server.requests == []


async def test_an_agent_file_that_asks_for_commands_and_edits_works_unchanged(server):
    article = (public_samples("background") / "1-check-in-agent.txt").read_text()
    agent = textwrap.dedent(
        article[article.index("---\nname: itako") : article.index("に移してください。\n\nカルテの古い")]
    )
    use("anthropic")
    root = make_root(JAPANESE)
    write(root / ".claude/agents/itako.md", agent)
    server.replies = [AFTER_PROGRESS, AFTER_NEXT]
    async with open_app(root) as user:
        await say(user, "1", "1 Cover")
        await say(user, "1", "1 保存する")
        await say(user, "1", "Until four.")
    request = server.requests[0]
    assert agent.rpartition("\n")[2] in request.system
    assert "opus" in request.body["model"]
    assert json.loads(request.user)["unread_memos"]
    assert chart_of(root).next_action.body == "Cover the expiry"
