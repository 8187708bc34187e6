"""The back ends' contract with the real `claude` command, and the OpenAI back end with a real local model."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.home import eventually, repository, write
from tests.support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, ModelServer, Reply
from tests.voices.backends.contract import ANSWER, STRING, Asker, Contract, object_of, processes, soon
from tui.agents.claude_code.run import READ_ONLY_TOOLS, ClaudeRun, user_turn
from tui.base.settings import Model, Settings
from tui.voices.backends import Prompt, Usage, doctor

pytestmark = pytest.mark.live


class TestRealClaudeCode(Contract):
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

    def test_doctor_finds_it_working(self, model):
        assert [finding.level for finding in doctor.findings(Settings(model=model))] == ["ok"]
