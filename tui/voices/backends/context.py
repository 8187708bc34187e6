"""How long a prompt a self-run server takes. Ollama cuts the head off a longer one, rules and all, and says nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from tui.voices.backends.backend import Json

Look = Callable[[str, Json | None], Awaitable[object]]
"""The JSON at a path on the server, by POST if there is a body. None where it has no such page."""

USUAL_TOKENS = 4096
"""What Ollama and LM Studio load a model with, unless they are told otherwise."""
_PAGE_SECONDS = 5
_BYTES_PER_TOKEN = 2.5
"""Until the server has counted a prompt. Prose is near 4, dates and numbers near 1."""


class ServerContext:
    def __init__(self, model: str, look: Look) -> None:
        self.tokens: int | None = None
        self._model, self._look = model, look
        self._looked = False
        self._bytes_per_token = _BYTES_PER_TOKEN
        self._most_bytes: int | None = None
        """For a server of unknown context: half of the last prompt that it refused."""

    async def find(self) -> None:
        if self._looked:
            return
        self.tokens = None
        with suppress(TimeoutError):  # A server that leaves such a page unanswered is not asked for it again.
            for ask in (self._of_ollama, self._of_llama_cpp, self._of_lm_studio):
                if isinstance(tokens := await ask(), int) and tokens > 0:
                    self.tokens = tokens
                    break
        self._looked = True

    def look_again(self) -> None:
        """By the next check-in the server may have been restarted with other settings."""
        self._looked, self._most_bytes = False, None

    def room(self) -> int | None:
        """In bytes, with a quarter of the context left for the reply."""
        return int(self.tokens * 0.75 * self._bytes_per_token) if self.tokens else self._most_bytes

    def was_cut(self, size: int, prompt_tokens: int) -> bool:
        """Ollama keeps as many tokens as the context holds or, in newer versions, two or three more than half that."""
        if not self.tokens or size < self.tokens:  # No token is shorter than a byte.
            return False
        return prompt_tokens >= self.tokens - 1 or prompt_tokens - self.tokens // 2 in (2, 3)

    def learn(self, size: int, prompt_tokens: int) -> None:
        if prompt_tokens and size > 2000:  # In a shorter one the chat template counts for too much.
            self._bytes_per_token = min(3.5, 0.9 * size / prompt_tokens)

    def did_not_fit(self, size: int) -> None:
        self._most_bytes = size // 2
        if self.tokens:
            self._bytes_per_token = 0.75 * min(self._bytes_per_token, size / self.tokens)

    async def _page(self, path: str, key: str) -> Any:
        async with asyncio.timeout(_PAGE_SECONDS):
            page = await self._look(path, None)
        return page.get(key) if isinstance(page, dict) else None

    async def _of_ollama(self) -> object:
        if not isinstance(await self._page("/api/ps", "models"), list):
            return None
        # Only a loaded model's context is told. A request with no prompt loads it just as ours is about to, even if
        # another program has it loaded with a context of its own.
        await self._look("/api/generate", {"model": self._model, "stream": False})
        names = (self._model.lower(), f"{self._model.lower()}:latest")
        for model in _entries(await self._page("/api/ps", "models")):
            if str(model.get("name")).lower() in names:
                return model.get("context_length", USUAL_TOKENS)
        return None  # One that runs in Ollama's cloud.

    async def _of_llama_cpp(self) -> object:
        settings = await self._page(f"/props?{urlencode({'model': self._model})}", "default_generation_settings")
        return settings.get("n_ctx") if isinstance(settings, dict) else None

    async def _of_lm_studio(self) -> object:
        listed = _entries(await self._page("/api/v0/models", "data"))
        models = [model for model in listed if "max_context_length" in model]
        named = [model for model in models if model.get("id") == self._model]
        # A name that it does not know is answered by the model that is loaded.
        loaded = [model for model in models if model.get("state") == "loaded" and model.get("type") != "embeddings"]
        return next((model.get("loaded_context_length") or USUAL_TOKENS for model in named or loaded), None)


def _entries(listed: object) -> list[Json]:
    return [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
