"""The table of back ends: what each is called, whether this machine has it, and how it is opened."""

from collections.abc import Callable
from typing import NamedTuple

from tui.agents.claude_code.run import find_claude
from tui.base.settings import BackendName, Model
from tui.base.words import Phrase
from tui.voices.backends.anthropic_api import AnthropicApi
from tui.voices.backends.backend import Backend
from tui.voices.backends.claude_code import ClaudeCode
from tui.voices.backends.openai_api import OpenAiApi


class BackendKind(NamedTuple):
    label: Phrase
    is_set_up: Callable[[Model], bool]
    """Whether it is installed and has a key or a server to go with. It starts and sends nothing."""
    open: Callable[[Model, str], Backend] | None
    """From the settings and the persona's model. The built-in voice has none."""


BACKENDS: dict[BackendName, BackendKind] = {
    "builtin": BackendKind(
        Phrase("Built-in: nothing leaves this machine", "内蔵（何も外部に送りません）"), lambda _: True, None
    ),
    "claude-code": BackendKind(
        Phrase("Claude Code, with its login", "Claude Code（ログイン済みのもの）"),
        lambda _: bool(find_claude()),
        ClaudeCode,
    ),
    "anthropic": BackendKind(Phrase("The Anthropic API", "Anthropic API"), AnthropicApi.is_set_up, AnthropicApi),
    "openai": BackendKind(
        Phrase("OpenAI, or a compatible server", "OpenAI または互換サーバー"),
        OpenAiApi.is_set_up,
        lambda model, _: OpenAiApi(model),
    ),
}


def open_backend(model: Model, persona_model: str) -> Backend:
    """Starts, imports and sends nothing. Whatever is wrong with the set-up is a Problem at the first `ask`."""
    if (opened := BACKENDS[model.backend].open) is None:
        raise ValueError("the built-in voice has no back end")
    return opened(model, persona_model)


def available_backends(model: Model | None = None) -> list[BackendName]:
    """The models that are set up. `model` adds the `base_url` setting."""
    return [name for name, kind in BACKENDS.items() if kind.open and kind.is_set_up(model or Model())]
