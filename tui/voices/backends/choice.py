"""Which back ends this machine has, and opening the chosen one."""

import os
from importlib.util import find_spec

from tui.agents.claude_code.run import find_claude
from tui.base.settings import BackendName, Model
from tui.voices.backends.anthropic_api import AnthropicApi
from tui.voices.backends.backend import Backend
from tui.voices.backends.claude_code import ClaudeCode
from tui.voices.backends.openai_api import OpenAiApi


def open_backend(model: Model, persona_model: str) -> Backend:
    """Starts, imports and sends nothing. Whatever is wrong with the set-up is a Problem at the first `ask`."""
    if model.backend == "claude-code":
        return ClaudeCode(model, persona_model)
    if model.backend == "anthropic":
        return AnthropicApi(model, persona_model)
    if model.backend == "openai":
        return OpenAiApi(model)
    raise ValueError("the built-in voice has no back end")


def available_backends(model: Model | None = None) -> list[BackendName]:
    """Those that are installed and have a key or a server to go with. `model` adds the `base_url` setting."""

    def usable(sdk: str, *variables: str) -> bool:
        set_up = (model and model.base_url) or any(map(os.environ.get, variables))
        return bool(set_up and find_spec(sdk))

    found: dict[BackendName, bool] = {
        "claude-code": bool(find_claude()),
        "anthropic": usable("anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        "openai": usable("openai", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
    }
    return [name for name, there in found.items() if there]
