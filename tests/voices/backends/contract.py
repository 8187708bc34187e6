"""What every back end promises. A subclass supplies a `server` fixture and the back end's name."""

import asyncio
import json
import os
import re
import subprocess
import traceback

import pytest

from tests.support.home import eventually
from tests.support.model_server import INPUT_TOKENS, KEY, OUTPUT_TOKENS, Reply
from tui.base import words
from tui.base.problem import Problem
from tui.base.settings import Model, Settings
from tui.voices.backends import Prompt, PromptCut, Usage, doctor, open_backend


def object_of(**properties):
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


STRING = {"type": "string"}
SCHEMA = object_of(say=STRING, choices={"type": "array", "items": object_of(label=STRING)})
PROMPT = Prompt("あなたは穏やかな相棒です。", "認証のテストを書いた", SCHEMA)
ANSWER = {"say": 'お疲れさまでした。"次" は {何} にしますか？🌸\n二行目', "choices": [{"label": "続ける"}]}


class Asker:
    def __init__(self, model, persona_model=""):
        self.backend = open_backend(model, persona_model)
        self.previews, self.usage = [], []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.backend.rest()

    async def ask(self, prompt=PROMPT):
        return await self.backend.ask(prompt, self.previews.append, self.usage.append)

    async def problem(self):
        with pytest.raises(Problem) as caught:
            await self.ask()
        assert KEY not in "".join(traceback.format_exception(caught.value))
        assert str(caught.value).isprintable()
        return str(caught.value)


async def soon(condition):
    return await asyncio.to_thread(eventually, condition)


def processes(column, value):
    """The live processes whose `ppid` or `pgid` is `value`."""
    with subprocess.Popen(["ps", "-A", "-o", "pid=", "-o", f"{column}=", "-o", "stat="], stdout=subprocess.PIPE) as ps:
        rows = [line.split() for line in ps.stdout]
    return {int(pid) for pid, key, state in rows if int(key) == value and not state.startswith(b"Z")} - {ps.pid}


class Contract:
    backend: str
    short_timeout = 0.3

    def model(self, **settings):
        return Model(backend=self.backend, name="some-model", **settings)

    @pytest.fixture
    async def asker(self, server):
        async with Asker(self.model()) as asker:
            yield asker

    async def test_one_request_carries_the_prompt_and_brings_the_object(self, server, asker):
        server.replies = [ANSWER]
        assert await asker.ask() == ANSWER
        [request] = server.requests
        assert PROMPT.system in request.system
        assert (request.user, request.schema, request.body["model"]) == (PROMPT.user, SCHEMA, "some-model")
        assert KEY in str(request.headers)
        assert asker.usage == [Usage(1, INPUT_TOKENS, OUTPUT_TOKENS)]

    async def test_previews_grow_towards_the_answer(self, server, asker):
        server.replies = [Reply(value=ANSWER, piece=3, pause=0.005)]
        await asker.ask()
        said = [preview["say"] for preview in asker.previews]
        assert len(set(said)) > 3
        assert said == sorted(said, key=len)
        assert all(map(ANSWER["say"].startswith, said))

    async def test_each_ask_stands_alone(self, server, asker):
        server.replies = [ANSWER, ANSWER]
        await asker.ask()
        await asker.ask(PROMPT._replace(user="the second"))
        assert server.requests[1].user == "the second"
        assert "お疲れさま" not in str(server.requests[1].body)

    async def test_request_offers_no_tool_and_names_no_folder_of_the_user(self, server, asker, home):
        server.replies = [ANSWER]
        await asker.ask()
        assert server.requests[0].tools.keys() <= {"StructuredOutput", "DeferredToolPlaceholder"}
        assert str(home).encode() not in server.requests[0].raw

    async def test_file_mentions_and_commands_are_only_text(self, server, asker, home):
        (home / "diary.txt").write_text("the private diary")
        text = f"/clear @{home}/diary.txt @~/diary.txt"
        server.replies = [ANSWER]
        await asker.ask(PROMPT._replace(user=text))
        assert server.requests[0].user == text
        assert b"private diary" not in server.requests[0].raw

    async def test_long_text_with_an_undecodable_file_name_is_sent(self, server, asker):
        server.replies = [ANSWER]
        assert await asker.ask(Prompt("bad\udcff", "長" * 40_000 + "bad\udcff.txt", SCHEMA)) == ANSWER
        assert server.requests[0].user.endswith("長bad\ufffd.txt")

    async def test_keys_are_masked_also_behind_the_escapes_of_json(self, server, asker):
        key = "sk-ant-" + "a1" * 20
        memos = [f"the key:\n{key}", 'token="abcdef1234567890"', "-----BEGIN PRIVATE KEY-----\nMIIB", "the last memo"]
        server.replies = [ANSWER]
        await asker.ask(Prompt(f"House rule: use {key}", json.dumps({"memos": memos}), SCHEMA))
        assert key.encode() not in server.requests[0].raw
        sent = json.loads(server.requests[0].user)["memos"]
        assert sent == ["the key:\n[secret]", 'token="[secret]"', "[secret]", "the last memo"]

    async def test_preparing_sends_nothing(self, server, asker):
        server.replies = [ANSWER]
        await asker.backend.warm()
        await asker.backend.prepare("never asked", object_of(other=STRING))
        await asker.backend.prepare(PROMPT.system, SCHEMA)
        assert await asker.ask() == ANSWER
        await asker.backend.rest()
        assert [request.schema for request in server.requests] == [SCHEMA]

    async def test_resting_leaves_no_process_or_connection_and_asking_works_again(self, server, asker):
        before = processes("ppid", os.getpid())
        server.replies = [ANSWER, ANSWER]
        await asker.ask()
        await asker.backend.prepare(PROMPT.system, SCHEMA)
        await asker.backend.rest()
        assert processes("ppid", os.getpid()) <= before
        await soon(lambda: not server.connections)
        assert await asker.ask() == ANSWER

    @pytest.mark.parametrize(
        ("reply", "cause"),
        [
            (Reply(f"bad key {KEY}\n\x1b[2J", status=401), "access was denied (HTTP 401: bad key ***"),
            (Reply(status=429), "limit was reached"),
            (Reply(status=500), "the server failed (HTTP 500"),
            (Reply(fault="cut"), "cut off"),
            (Reply(fault="garbled"), "not the JSON"),
            (Reply(fault="refusal"), "refused"),
        ],
        ids=["401", "429", "500", "cut", "garbled", "refusal"],
    )
    async def test_failure_is_one_line_after_one_request_and_the_next_ask_works(self, server, asker, reply, cause):
        server.replies = lambda _: reply
        assert cause in await asker.problem()
        assert len(server.requests) == asker.usage[0].requests == 1
        server.replies = [ANSWER]
        assert await asker.ask() == ANSWER

    @pytest.mark.parametrize(
        ("reply", "cause"),
        [
            (Reply(status=404), "no such model"),
            (Reply(fault="broken"), "not the JSON"),
            (Reply("Just prose."), "not the JSON"),
            (Reply(value=[ANSWER]), "not the JSON"),
            (Reply(value='{"say":' + "[" * 5000 + "]" * 5000 + "}", piece=4000), "not the JSON|nested deeper"),
            (Reply(fault="length"), "length limit"),
            (Reply(value=ANSWER, stop="schema_enforcement_failed"), "not the JSON|stopped before its end"),
            (Reply(value=ANSWER, stop="pause_turn"), r"stopped before its end \(pause_turn"),
            (Reply(value={**ANSWER, "say": "x" * 100_000}, piece=5000), "length limit"),
        ],
        ids=["404", "broken", "prose", "list", "deep", "length", "discard", "unfinished", "huge"],
    )
    async def test_unusable_reply_costs_at_most_one_more_request(self, server, asker, reply, cause):
        server.replies = lambda _: reply
        assert re.search(cause, await asker.problem())
        assert len(server.requests) <= 2

    async def test_object_in_a_code_fence_is_read_and_an_invented_turn_after_it_is_not(self, server, asker):
        server.replies = lambda _: f"```json\n{json.dumps(ANSWER)}\n```\nUser: 1"
        assert await asker.ask() == ANSWER

    async def test_request_that_is_not_accepted_is_told_in_the_servers_words(self, server, asker):
        server.replies = lambda _: Reply("credit balance is too low", status=400)
        assert "credit balance is too low" in (await asker.problem()).lower()

    async def test_failure_is_told_in_japanese(self, server, asker):
        words.speak("ja")
        server.replies = [Reply(status=429)]
        assert "利用上限" in await asker.problem()

    async def test_server_that_is_down_is_named(self, server, asker):
        server.shutdown()
        server.server_close()
        assert "cannot connect" in await asker.problem()

    @pytest.mark.parametrize("fault", ["hang", "stall"])
    async def test_silence_ends_the_request(self, server, fault):
        server.replies = [Reply(fault=fault)]
        async with Asker(self.model(timeout=self.short_timeout)) as asker:
            assert f"no answer for {self.short_timeout} s" in await asker.problem()
            await soon(lambda: all(request.abandoned for request in server.requests))

    async def test_prompt_that_the_server_finds_too_long_is_told_as_such(self, server, asker):
        server.replies = lambda _: Reply("prompt is too long: 9000 tokens > 8192 maximum", status=400)
        with pytest.raises(PromptCut, match="did not fit the model's context"):
            await asker.ask()

    @pytest.mark.parametrize("fault", ["hang", "stall"])
    async def test_cancelling_hangs_up_and_still_counts_the_request(self, server, asker, fault):
        server.replies = [Reply(fault=fault), ANSWER]
        asking = asyncio.create_task(asker.ask())
        await soon(lambda: asker.previews if fault == "stall" else server.requests)
        asking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await asking
        await soon(lambda: server.requests[0].abandoned)
        assert [usage.requests for usage in asker.usage] == [1]
        assert await asker.ask() == ANSWER

    async def test_no_file_keeps_the_key_or_the_conversation(self, server, asker, home):
        server.replies = [ANSWER]
        await asker.ask()
        await asker.backend.rest()
        written = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
        assert KEY.encode() not in written
        assert PROMPT.user.encode() not in written

    def test_doctor_sends_one_request_and_reports_what_came_of_it(self, server):
        server.replies = [{"status": "ok"}, Reply(status=401)]
        [good], [bad] = (doctor.findings(Settings(model=self.model())) for _ in range(2))
        assert (good.level, bad.level, len(server.requests)) == ("ok", "fault", 2)
        assert "401" in bad.detail


class ClaudeContract(Contract):
    async def test_long_thinking_is_not_silence(self, server):
        server.replies = [Reply(value=ANSWER, thinks=self.short_timeout + 2)]
        async with Asker(self.model(timeout=self.short_timeout + 1.5)) as asker:
            await asker.backend.prepare(PROMPT.system, SCHEMA)
            assert await asker.ask() == ANSWER
