"""The real agents' commands, each pointed at a scripted model of its own and driven in the same terms."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.live.conftest import _program
from tests.support.agent_server import AgentServer, text_of
from tests.support.home import write
from tests.support.model_server import KEY, Reply


def calling(name, given):
    return Reply(tools=((name, given),))


class Real:
    """A subclass has `set_up(monkeypatch)`, `headless(prompt)` and `write(file)`, which is the model's reply."""

    name: str
    command: str

    def __init__(self, server):
        self.server, self.home = server, Path.home()

    def trust(self, project):
        """What `install` leaves to the user."""

    def tear_down(self):
        pass

    def script(self, *replies):
        self.server.requests.clear()
        self.server.replies = list(replies)

    def run(self, project, prompt, *replies, status=0):
        """Returns all the text of each request."""
        requests = self.run_with(project, prompt, list(replies), status)
        assert self.server.replies == []
        return requests

    def run_with(self, project, prompt, replies, status=0):
        self.script()
        self.server.replies = replies
        done = subprocess.run(
            self.headless(prompt), cwd=project, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
        )
        assert bool(done.returncode) == bool(status), done.stdout + done.stderr
        return list(map(text_of, self.server.requests))


class RealClaude(Real):
    name, command = "claude-code", "claude"

    def set_up(self, monkeypatch):
        for name, value in self.server.environment().items():
            monkeypatch.setenv(name, value)

    def headless(self, prompt):
        return ["claude", "-p", prompt, "--permission-mode", "acceptEdits"]

    def write(self, file):
        return calling("Write", {"file_path": str(file), "content": "work"})


class RealCodex(Real):
    name = command = "codex"

    def set_up(self, monkeypatch):
        monkeypatch.setenv("SCRIPTED_KEY", KEY)
        self.config = write(
            self.home / ".codex/config.toml",
            'model_provider = "scripted"\ncheck_for_update_on_startup = false\n\n[analytics]\nenabled = false\n\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.server.openai_url}"\n'
            'env_key = "SCRIPTED_KEY"\n',
        )

    def configure(self, text):
        write(self.config, f"{self.config.read_text()}\n{text}\n")

    def trust(self, project):
        """Writes what "Trust all and continue" does."""
        with subprocess.Popen(["codex", "app-server"], stdin=-1, stdout=-1, text=True) as server:
            hello = {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
            for request in (hello, {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}}):
                print(json.dumps(request), file=server.stdin, flush=True)
            listed = next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == 2)
        for hook in listed["result"]["data"][0]["hooks"]:
            self.configure(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"')
        self.configure(f'[projects."{project}"]\ntrust_level = "trusted"')

    def tear_down(self):
        """Its daemon outlives the terminal, and `daemon stop` would wait a minute for a turn to end."""
        for file in self.home.glob(".codex/app-server-daemon/*.pid"):
            with suppress(ProcessLookupError):
                os.kill(json.loads(file.read_text())["pid"], signal.SIGKILL)
        shutil.rmtree(self.home / ".codex/packages", ignore_errors=True)

    def headless(self, prompt):
        return ["codex", "exec", "--sandbox", "workspace-write", prompt]

    def _tool(self, name, given):
        return calling("exec", f"text(await tools.{name}({json.dumps(given)}))")

    def write(self, file):
        return self._tool("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+work\n*** End Patch")

    def shell(self, command, *, asks=False):
        asking = {"sandbox_permissions": "require_escalated", "justification": "May I?"} if asks else {}
        return self._tool("exec_command", {"cmd": command, **asking})

    def mcp(self, tool, **given):
        return self._tool(f"mcp__itako__{tool}", given)


class RealGemini(Real):
    name = command = "gemini"

    def set_up(self, monkeypatch):
        monkeypatch.setenv("GEMINI_API_KEY", KEY)
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", self.server.url)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        write(self.home / ".gemini/settings.json", json.dumps(settings, indent=2))

    def trust(self, project):
        write(self.home / ".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER"}))

    def headless(self, prompt):
        return ["gemini", "--approval-mode", "yolo", "-p", prompt]

    def write(self, file):
        return calling("write_file", {"file_path": str(file), "content": "work"})

    def shell(self, command, *, asks=False):
        return calling("run_shell_command", {"command": command})

    def mcp(self, tool, **given):
        return calling(f"mcp_itako_{tool}", given)


class RealOpenCode(Real):
    name = command = "opencode"

    def set_up(self, monkeypatch):
        for name in ("OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH", "npm_config_offline"):
            monkeypatch.setenv(name, "true")
        monkeypatch.setenv("SCRIPTED_KEY", KEY)
        options = {"baseURL": self.server.openai_url, "apiKey": "{env:SCRIPTED_KEY}"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"small": {}, "gpt-5": {}}}
        self.settings = {"model": "scripted/small", "provider": {"scripted": provider}}
        self.configure(permission={"bash": {"*": "allow", "until *": "ask", "touch *": "ask"}})

    def configure(self, **settings):
        self.settings |= settings
        write(self.home / ".config/opencode/opencode.json", json.dumps(self.settings))

    def headless(self, prompt):
        return ["opencode", "run", "--title", prompt, *prompt.split(" ")]

    def write(self, file):
        return calling("write", {"filePath": str(file), "content": "work"})

    def shell(self, command, *, asks=False):
        return calling("bash", {"command": command, "description": "Run it"})

    def mcp(self, tool, server="itako", **given):
        return calling(f"{server}_{tool}", given)


class RealCopilot(Real):
    name = command = "copilot"

    def set_up(self, monkeypatch):
        monkeypatch.setenv("COPILOT_OFFLINE", "true")
        monkeypatch.setenv("COPILOT_PROVIDER_BASE_URL", self.server.openai_url)
        monkeypatch.setenv("COPILOT_MODEL", "scripted")

    def trust(self, project):
        """Its hooks need none. This spares the question that it asks of every new folder."""
        write(self.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(project)]}))

    def tear_down(self):
        shutil.rmtree(self.home / ".cache/copilot", ignore_errors=True)  # It unpacks itself there.

    def headless(self, prompt):
        return ["copilot", "--allow-all-tools", "-p", prompt]

    def write(self, file):
        return calling("create", {"path": str(file), "file_text": "work"})

    def shell(self, command, *, asks=False):
        return calling("bash", {"command": command, "description": "Run it"})

    def mcp(self, tool, server="itako", **given):
        return calling(f"{server}-{tool}", given)


@pytest.fixture
def real(home, tmp_path, monkeypatch):
    """Puts one of them on PATH, with its own model. Import it into a test module to use it."""
    folder = tmp_path / "real-bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    with ExitStack() as stack:

        def start(kind):
            (folder / kind.command).symlink_to(_program(kind.command))
            agent = kind(stack.enter_context(AgentServer()))
            agent.set_up(monkeypatch)
            stack.callback(agent.tear_down)
            return agent

        yield start
