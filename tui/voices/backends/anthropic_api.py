"""The Anthropic Messages API."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

from tui.base.settings import Model
from tui.base.threads import off_loop
from tui.voices.backends import anthropic_sdk
from tui.voices.backends.backend import MOST_TOKENS, Arrival, Json, Prompt
from tui.voices.backends.http_api import HttpBackend
from tui.voices.backends.messages import FAMILIES, claude_model, take_event

API_VERSION = "2026-10-21"
_SIGNED_IN_SECONDS = 100
"""The SDK renews a token that has less than two minutes left."""
_KEPT_KEYWORDS = ("type", "enum", "const", "required", "additionalProperties", "title", "description", "$ref")


class AnthropicApi(HttpBackend):
    extra = "anthropic"
    maker = "Anthropic"
    official_url = "https://api.anthropic.com"
    key_variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")

    def __init__(self, model: Model, persona_model: str) -> None:
        super().__init__(model)
        self._model = model.name or claude_model(persona_model) or "sonnet"
        self._signed_in: tuple[float, dict[str, str]] | None = None
        self._signing_in = asyncio.Lock()

    async def _warm(self) -> None:
        await super()._warm()
        if self._model in FAMILIES:
            self._model = await off_loop(lambda: anthropic_sdk.newest_model(self._model))

    async def _prepare(self, system: str, schema: Json) -> None:
        await self._warm()
        await self._all_headers()

    async def _request(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        connection, headers = await self._connected(), await self._all_headers()
        body = {
            "model": self._model,
            "system": prompt.system,
            "messages": [{"role": "user", "content": prompt.user}],
            "output_config": {"format": {"type": "json_schema", "schema": _accepted(prompt.schema)}},
            "max_tokens": MOST_TOKENS,
            "stream": True,
        }
        yield
        arrival.requests = 1
        url = self._address.url(without="/v1", then="/v1/messages")
        async with aclosing(connection.events(url, headers, body)) as events:
            async for event in events:
                take_event(event, arrival)
                yield

    async def _all_headers(self) -> dict[str, str]:
        headers = {"anthropic-version": API_VERSION} | self._headers()
        if self._key() or not self._gets_key:
            return headers
        async with self._signing_in:
            if not self._signed_in or abs(time.time() - self._signed_in[0]) > _SIGNED_IN_SECONDS:
                base = self._address.url(without="/v1")
                if not (found := await off_loop(lambda: anthropic_sdk.sign_in(base, self._timeout))):
                    raise self._no_key()
                self._signed_in = time.time(), found
        return headers | self._signed_in[1]


def _accepted(schema: Json) -> Json:
    """The API refuses keywords such as maxItems. They move to the description, where the model still reads them."""
    kept: Json = {}
    moved = []
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs"):
            kept[keyword] = {name: _accepted(inner) for name, inner in value.items()}
        elif keyword == "items":
            kept[keyword] = _accepted(value)
        elif keyword in ("anyOf", "allOf"):
            kept[keyword] = [*map(_accepted, value)]
        elif keyword in _KEPT_KEYWORDS:
            kept[keyword] = value
        else:
            moved.append(f"{keyword}: {value}")
    if "enum" in kept:
        kept.pop("type", None)
    if moved:
        kept["description"] = f"{kept.get('description', '')}\n\n{{{', '.join(moved)}}}".lstrip()
    return kept
