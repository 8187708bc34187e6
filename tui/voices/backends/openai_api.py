"""Chat completions: OpenAI's own API, and servers such as Ollama, llama.cpp and LM Studio."""

import asyncio
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass

from tui.base.settings import Model
from tui.voices.backends import failures
from tui.voices.backends.address import Address
from tui.voices.backends.backend import MOST_TOKENS, Arrival, Json, Prompt
from tui.voices.backends.context import ServerContext
from tui.voices.backends.failures import Failure, PromptTooLong
from tui.voices.backends.http_api import HttpBackend

DEFAULT_MODEL = "gpt-5.4-mini"
# OpenAI's reasoning models refuse `max_tokens`, wherever they are served. Ollama ignores `max_completion_tokens`.
_OPENAI_MODEL_HOSTS = (".api.openai.com", ".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")
# OpenAI's word, and those of other servers.
_NATURAL_ENDS = ("stop", "eos", "eos_token", "stop_sequence", "end_turn")


class OpenAiApi(HttpBackend):
    extra = "openai"
    maker = "OpenAI"
    official_url = "https://api.openai.com/v1"
    key_variables = ("OPENAI_API_KEY",)
    header_variables = (("OPENAI_ORG_ID", "openai-organization"), ("OPENAI_PROJECT_ID", "openai-project"))

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model.name or DEFAULT_MODEL  # A server with one model ignores the name, and others answer 404.
        self._context = ServerContext(self._model, self._look)

    @classmethod
    def is_set_up(cls, model: Model) -> bool:
        return super().is_set_up(Model(base_url=model.base_url or os.environ.get(cls._url_variable(), "")))

    async def context_tokens(self) -> int | None:
        # People run their own servers on this machine or their network. A hosted API is not searched for odd pages.
        if self._address.local or self._address.parts.scheme == "http":
            with suppress(Failure, TimeoutError):
                await self._warm()
                async with asyncio.timeout(self._timeout):
                    await self._context.find()
        return self._context.tokens

    async def prompt_room(self) -> int | None:
        await self.context_tokens()
        return self._context.room()

    async def rest(self) -> None:
        self._context.look_again()

    async def _look(self, path: str, body: Json | None) -> object:
        connection = await self._connected()
        from tui.voices.backends.connection import Unreachable

        url = Address.parse(self._endpoint("")).url(without="/v1", then=path)
        try:
            return await connection.look(url, self._headers(), body)
        except Unreachable as error:
            raise failures.unreachable(error) from None

    def _endpoint(self, path: str) -> str:
        return self._address.url(without="/chat/completions", default_path="/v1", then=path)

    async def _request(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        if self._official and not self._key():
            raise self._no_key()
        connection, headers = await self._connected(), self._headers()
        openai_models = f".{self._address.parts.hostname}".endswith(_OPENAI_MODEL_HOSTS)
        body = {
            "model": self._model,
            "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": prompt.schema, "strict": True},
            },
            "max_completion_tokens" if openai_models else "max_tokens": MOST_TOKENS,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        yield
        arrival.requests, reply = 1, _Reply(arrival)
        async with aclosing(connection.events(self._endpoint("/chat/completions"), headers, body)) as chunks:
            async for chunk in chunks:
                reply.take(chunk)
                yield
        # Only now, because the token counts come last.
        if self._context.was_cut(prompt.size, arrival.input_tokens):
            raise failures.prompt_too_long(self._context.tokens)
        if reply.failure:
            raise reply.failure
        self._context.learn(prompt.size, arrival.input_tokens)

    async def _exchange(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        try:
            async with aclosing(super()._exchange(prompt, arrival)) as signs:
                async for _ in signs:
                    yield
        except PromptTooLong:
            self._context.did_not_fit(prompt.size)
            raise


@dataclass
class _Reply:
    arrival: Arrival
    content: str = ""
    reasoning: str = ""
    failure: Failure | None = None

    def take(self, chunk: Json) -> None:
        if usage := chunk.get("usage"):
            self.arrival.input_tokens = int(usage.get("prompt_tokens") or 0)
            self.arrival.output_tokens = int(usage.get("completion_tokens") or 0)
        for choice in chunk.get("choices") or ():
            delta, reason = choice.get("delta") or {}, choice.get("finish_reason")
            self.content += delta.get("content") or ""
            self.reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
            # LM Studio holds a reasoning model's thinking to the schema, and the content stays empty.
            misplaced = not self.content.strip() and self.reasoning.lstrip().startswith("{")
            self.arrival.text = self.reasoning if misplaced else self.content
            if delta.get("refusal") or reason == "content_filter":
                self.failure = failures.refusal()
            elif reason in _NATURAL_ENDS:
                self.arrival.finished = True
            elif reason:
                self.failure = failures.too_long() if reason == "length" else failures.stopped_early(reason)
