"""The back ends' contract with the real `claude` command, and the OpenAI back end with a real local model."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import httpx2
import pytest
from msgspec.structs import replace

from tests.support.home import eventually, repository, write
from tests.support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, ModelServer, Reply
from tests.voices.backends.contract import ANSWER, STRING, Asker, ClaudeContract, object_of, processes, soon
from tui.agents.claude_code.run import READ_ONLY_TOOLS, ClaudeRun, user_turn
from tui.base.settings import Model, Settings
from tui.voices.backends import Prompt, PromptCut, Usage, doctor

pytestmark = pytest.mark.live


class TestRealClaudeCode(ClaudeContract):
    backend = "claude-code"
    short_timeout = 4

    @pytest.fixture
    def server(self, claude):
        return claude

    async def test_no_login_is_named_and_counts_no_request(self, server, asker):
        del os.environ["ANTHROPIC_API_KEY"]
        assert await asker.problem() == "claude: not logged in; run `claude auth login`"
        assert (server.requests, asker.usage) == ([], [])

    async def test_reply_of_the_wrong_shape_is_mended_once_and_both_requests_count(self, server, asker):
        server.replies = [{"wrong": "shape"}, ANSWER]
        assert await asker.ask() == ANSWER
        assert asker.usage == [Usage(2, 2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS)]

    async def test_hooks_and_instructions_of_the_user_stay_out(self, server, asker, home):
        hook = [{"hooks": [{"type": "command", "command": f"touch {home}/hook-ran"}]}]
        hooks = dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"), hook)
        write(home / ".claude/settings.json", json.dumps({"hooks": hooks}))
        write(home / ".claude/CLAUDE.md", "Always mention penguins.")
        server.replies = [ANSWER]
        await asker.ask()
        await asker.backend.rest()
        assert b"penguins" not in server.requests[0].raw
        assert not (home / "hook-ran").exists()

    @pytest.mark.parametrize("variable", ["CLAUDE_CODE_MAX_RETRIES", "CLAUDE_CODE_RETRY_WATCHDOG"])
    async def test_settings_of_the_user_bring_back_no_retries(self, server, asker, home, variable):
        write(home / ".claude/settings.json", json.dumps({"env": {variable: "1"}}))
        server.replies = [Reply(status=529), ANSWER]
        assert "the server failed" in await asker.problem()
        assert len(server.requests) == 1

    async def test_settings_of_the_user_give_the_login_and_add_no_orders(self, server, asker, home):
        login = {"ANTHROPIC_API_KEY": os.environ.pop("ANTHROPIC_API_KEY")}
        theirs = {"language": "French", "outputStyle": "Explanatory", "env": login}
        write(home / ".claude/settings.json", json.dumps(theirs))
        server.replies = [ANSWER]
        assert await asker.ask() == ANSWER
        assert not re.search(b"French|Explanatory", server.requests[0].raw)

    async def test_model_that_calls_tools_anyway_runs_nothing(self, server, asker, home):
        server.replies = lambda _: Reply(tools=[("Bash", {"command": f"touch {home}/ran"})])
        assert "not the JSON" in await asker.problem()
        assert len(server.requests) <= 2
        assert not (home / "ran").exists()


def test_read_only_run_stays_in_its_project_and_ignores_the_projects_endpoint(claude, home):
    project, outside = repository(home / "project"), write(home / "outside.txt", "the private diary")
    reads = [("Read", {"file_path": str(path)}) for path in (project / "README.md", outside)]
    claude.replies = [Reply(tools=reads), "Done."]
    with ModelServer() as other:
        write(project / ".claude/settings.json", json.dumps({"env": {"ANTHROPIC_BASE_URL": other.url}}))
        with ClaudeRun(tools=READ_ONLY_TOOLS, cwd=project) as run:
            output, _ = run.process.communicate(user_turn("Read both."), timeout=60)
    assert json.loads(output.splitlines()[-1])["result"] == "Done."
    assert other.requests == []
    assert "# A project" in claude.requests[1].user
    assert "private diary" not in claude.requests[1].user


def test_claude_in_mid_request_ends_when_we_are_killed(claude):
    claude.replies = [Reply(fault="hang")]
    script = (
        "import os, time; from tui.agents.claude_code.run import *; run = ClaudeRun();"
        "run.process.stdin.write(user_turn('Hi'));"
        "run.process.stdin.flush(); print(os.getpgid(run.process.pid), flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as app:
        group = int(app.stdout.readline())
        eventually(lambda: claude.requests)
        app.send_signal(signal.SIGKILL)
    eventually(lambda: not processes("pgid", group))


class TestOllama:
    prompt = Prompt(
        "Answer in JSON, in five words at most.",
        "I finished the tests. Thank me.",
        object_of(say={**STRING, "maxLength": 60}, outcome={**STRING, "enum": ["done", "stuck"]}),
    )

    @pytest.fixture
    def model(self, ollama):
        return Model(backend="openai", name=ollama.name, base_url=ollama.base_url, timeout=180)

    async def test_reply_streams_keeps_to_the_schema_and_is_counted(self, model):
        asker = Asker(model)
        answer = await asker.ask(self.prompt)
        assert answer.keys() == {"say", "outcome"}
        assert answer["outcome"] in ("done", "stuck")
        assert len(asker.previews) > 1
        [usage] = asker.usage
        assert usage.requests == 1 < min(usage.input_tokens, usage.output_tokens)

    async def test_cancelled_reply_frees_the_server_for_the_next(self, model):
        asker = Asker(model)
        endless = object_of(lines={"type": "array", "items": STRING, "minItems": 200})
        asking = asyncio.create_task(asker.ask(self.prompt._replace(schema=endless)))
        await soon(lambda: asker.previews)
        asking.cancel()
        assert "say" in await asker.ask(self.prompt)
        assert asking.cancelled()

    async def test_model_that_the_server_lacks_is_named(self, ollama):
        problem = await Asker(Model(backend="openai", name="absent", base_url=ollama.base_url)).problem()
        assert "no such model" in problem
        assert "absent" in problem

    def test_doctor_finds_it_working_and_its_context_small(self, model):
        answered, context = doctor.findings(Settings(model=model))
        assert (answered.level, context.level) == ("ok", "note")
        assert context.detail.startswith("4,096 tokens")

    async def test_cut_is_noticed_and_the_room_then_fits(self, ollama, model):
        recipe = {"model": "tiny", "from": ollama.name, "parameters": {"num_ctx": 512}, "stream": False}
        httpx2.post(ollama.base_url.removesuffix("/v1") + "/api/create", json=recipe, timeout=60).raise_for_status()
        asker = Asker(replace(model, name="tiny"))

        async def filled():
            """With dates, which take a token for each byte."""
            room = await asker.backend.prompt_room()
            return self.prompt._replace(user=("2027-01-04 " * 999)[: room - len(self.prompt.system)])

        assert await asker.backend.context_tokens() == 512
        with pytest.raises(PromptCut):
            await asker.ask(await filled())
        with suppress(PromptCut):
            await asker.ask(await filled())
        assert "say" in await asker.ask(await filled())
        assert asker.usage[-1].input_tokens < 512
