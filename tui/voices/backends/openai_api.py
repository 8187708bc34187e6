"""Chat completions: OpenAI's own API, and servers such as Ollama, llama.cpp and LM Studio."""

import os
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from tui.base.settings import Model
from tui.voices.backends import failures
from tui.voices.backends.backend import MOST_TOKENS, Arrival, Prompt
from tui.voices.backends.failures import Failure
from tui.voices.backends.sdk import SdkBackend

if TYPE_CHECKING:
    from openai.resources.chat import AsyncCompletions
    from openai.types.chat import ChatCompletionChunk

DEFAULT_MODEL = "gpt-5.4-mini"


class OpenAiApi(SdkBackend["AsyncCompletions"]):
    package = "openai"
    maker = "OpenAI"
    official_url = "https://api.openai.com/v1"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model.name or DEFAULT_MODEL  # A server with one model ignores the name, and others answer 404.

    def _new_client(self, **options: Any) -> "AsyncCompletions":
        from openai import AsyncOpenAI

        key = os.environ.get(self._key_variable) if self._gets_key else None
        if self._official and not key:
            raise self._no_key()
        url = self._address.url(without="/chat/completions", default_path="/v1")
        return AsyncOpenAI(base_url=url, api_key=key or "unused", **options).chat.completions

    async def _request(
        self, client: "AsyncCompletions", prompt: Prompt, arrival: Arrival
    ) -> AsyncGenerator[None, None]:
        from openai import omit

        async with await client.create(
            model=self._model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": prompt.schema, "strict": True},
            },
            # OpenAI's reasoning models refuse the older name, and Ollama ignores the newer one.
            max_completion_tokens=MOST_TOKENS if self._official else omit,
            max_tokens=omit if self._official else MOST_TOKENS,
            stream=True,
            stream_options={"include_usage": True},
        ) as stream:
            ending = None
            async for chunk in stream:
                ending = _take_chunk(chunk, arrival) or ending
                yield
        if ending:  # Only now, because the token counts come last.
            raise ending


def _take_chunk(chunk: "ChatCompletionChunk", arrival: Arrival) -> Failure | None:
    if chunk.usage:
        arrival.input_tokens = int(chunk.usage.prompt_tokens or 0)
        arrival.output_tokens = int(chunk.usage.completion_tokens or 0)
    for choice in chunk.choices or ():
        arrival.text += (choice.delta and choice.delta.content) or ""
        arrival.finished |= bool(choice.finish_reason)
        if (choice.delta and choice.delta.refusal) or choice.finish_reason == "content_filter":
            return failures.refusal()
        if choice.finish_reason == "length":
            return failures.too_long()
    return None
