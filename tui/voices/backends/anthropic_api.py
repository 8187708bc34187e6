"""The Anthropic Messages API."""

import re
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any, get_args

from tui.base.settings import Model
from tui.voices.backends.backend import MOST_TOKENS, Arrival, Prompt
from tui.voices.backends.messages import FAMILIES, claude_model, take_event
from tui.voices.backends.sdk import SdkBackend

if TYPE_CHECKING:
    from anthropic.resources import AsyncMessages


class AnthropicApi(SdkBackend["AsyncMessages"]):
    package = "anthropic"
    maker = "Anthropic"
    official_url = "https://api.anthropic.com"

    def __init__(self, model: Model, persona_model: str) -> None:
        super().__init__(model)
        self._model = model.name or claude_model(persona_model) or "sonnet"

    def _new_client(self, **options: Any) -> "AsyncMessages":
        from anthropic import AsyncAnthropic

        key = None if self._gets_key else "unused"
        client = AsyncAnthropic(base_url=self._address.url(without="/v1"), api_key=key, **options)
        if not (client.api_key or client.auth_token or client.credentials):
            raise self._no_key()
        return client.messages

    async def _request(self, client: "AsyncMessages", prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        from anthropic import transform_schema

        async with await client.create(
            model=_newest(self._model) if self._model in FAMILIES else self._model,
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.user}],
            # The API refuses keywords such as maxItems; this moves them into the descriptions.
            output_config={"format": {"type": "json_schema", "schema": transform_schema(prompt.schema)}},
            max_tokens=MOST_TOKENS,
            stream=True,
        ) as stream:
            async for event in stream:
                take_event(event.to_dict(warnings=False), arrival)
                yield


def _newest(family: str) -> str:
    """The API knows no `opus` or `sonnet`. The SDK lists the full names, so upgrading it keeps these current."""
    from anthropic.types import Model as KnownModel

    names: list[str] = [name for part in get_args(KnownModel) for name in get_args(part) if f"-{family}-" in name]
    return max(names, key=lambda name: [*map(int, re.findall(r"\b\d\d?\b", name))], default=family)
