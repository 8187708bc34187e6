"""Codex as a cowork worker: with the user's login and provider, none of their other settings, and no tool but ours."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import tomlkit

from tui.agents.codex.config import Config
from tui.agents.codex.program import PROGRAM
from tui.agents.codex.rollout import json_in
from tui.agents.guarded import GuardedRun
from tui.agents.install.json_settings import Json
from tui.agents.jsonl import error_in
from tui.agents.payload import field, text
from tui.agents.worker import SERVER_NAME, START, Job, json_lines
from tui.base.json_text import to_json
from tui.base.problem import Problem
from tui.base.words import tr

COMMAND = PROGRAM.command
_OLDEST = "0.177.0"
_KEPT = (
    *("model", "model_reasoning_effort", "model_provider", "openai_base_url", "chatgpt_base_url", "analytics"),
    *("cli_auth_credentials_store", "forced_login_method", "forced_chatgpt_workspace_id"),
)
# A version that no longer knows one of these refuses to start, which is better than a tool that we have not seen.
_FEATURES_OFF = (
    *("hooks", "shell_tool", "view_image", "goals", "sleep_tool", "apps", "plugins", "image_generation", "memories"),
    "shell_snapshot",
)
_SETTINGS = {
    "approval_policy": "never",
    "web_search": "disabled",
    "agents.enabled": False,
    "tools.experimental_request_user_input.enabled": False,
    "skills.include_instructions": False,
    "project_doc_max_bytes": 0,
}
# No setting takes these away: a model's entry in the catalogue gives them.
_NO_TOOLS: Json = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


def check() -> None:
    PROGRAM.path()
    PROGRAM._replace(oldest=_OLDEST).check()


@contextmanager
def working(job: Job) -> Iterator[Callable[[], str]]:
    with GuardedRun(COMMAND) as run:
        settings, variables = _users_settings()
        program, *arguments = job.server(run)
        settings |= _SETTINGS | {
            f"mcp_servers.{SERVER_NAME}": {"command": program, "args": arguments, "required": True},
            "model_catalog_json": str(run.write("models.json", _catalogue(run))),
            "model_instructions_file": str(run.write("system.md", job.as_instructions())),
        }
        command = [PROGRAM.path(), "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config"]
        command += ["--sandbox", "read-only", *(f"--disable={feature}" for feature in _FEATURES_OFF)]
        run.start([*command, *(f"--config={key}={_toml(value)}" for key, value in settings.items()), "-"], variables)
        yield lambda: _answer(run)


def _toml(value: object) -> str:
    line = tomlkit.array()
    line.append(value)
    return line.as_string()[1:-1]


def _users_settings() -> tuple[Json, dict[str, str]]:
    """They go on the command line, which other users can read, so a provider's keys go in variables."""
    config = Config().read()
    settings, name = {key: config[key] for key in _KEPT if key in config}, text(config, "model_provider")
    provider, variables = field(config, "model_providers", name), {}
    if isinstance(provider, dict):
        if token := provider.pop("experimental_bearer_token", None):
            variables[provider.setdefault("env_key", "ITAKO_PROVIDER_KEY")] = str(token)
        headers = provider.pop("http_headers", None)
        for number, (header, value) in enumerate(headers.items() if isinstance(headers, dict) else ()):
            variable = provider.setdefault("env_http_headers", {}).setdefault(header, f"ITAKO_HEADER_{number}")
            variables[variable] = os.environ.get(variable) or str(value)
        settings["model_providers"] = {name: provider}
    return settings, variables


def _catalogue(run: GuardedRun) -> bytes:
    models = None
    with suppress(OSError, subprocess.TimeoutExpired):
        command = [PROGRAM.path(), "debug", "models"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=run.empty_folder, timeout=30)
        models = field(json_in(done.stdout.decode(errors="replace")), "models")
    if not isinstance(models, list) or not all(isinstance(model, dict) for model in models):
        raise Problem(
            tr(
                "codex: it does not list its models; check that `codex debug models` works",
                "codex: モデルの一覧を取得できません。`codex debug models` が動くか確かめてください",
            )
        )
    return to_json({"models": [model | _NO_TOOLS for model in models]})


def _answer(run: GuardedRun) -> str:
    answer = ""
    for event in json_lines(run.output(START)):
        if text(event, "item", "type") == "agent_message":
            answer = text(event, "item", "text")
        elif text(event, "type") == "turn.failed":
            raise run.no_answer(error_in(text(event, "error", "message")))
        elif text(event, "type") == "turn.completed" and answer.strip():
            return answer
    raise run.no_answer()
