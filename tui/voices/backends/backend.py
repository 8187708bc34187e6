"""What every back end does alike: previews, limits, the timeout and the count of what was used."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import jiter

from tui.base.json_text import to_json
from tui.base.masking import masked
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.voices.backends import failures
from tui.voices.backends.failures import Failure, PromptTooLong

Json = dict[str, Any]

MOST_TOKENS = 8192
"""Of one reply, with the thinking before it."""
MOST_CHARACTERS = 32_000
MOST_STREAM_BYTES = 16_000_000
"""With the framing, which is some hundred bytes for each token."""
LONGEST_THOUGHT = 300.0
"""Seconds. A model that has said that it is thinking may send nothing until it is done."""


class PromptCut(Problem):
    """The server cut or refused the prompt for its length. `prompt_room` is now smaller, if the back end has one."""


class Prompt(NamedTuple):
    system: str
    user: str
    schema: Json

    def as_sent(self) -> Self:
        """With keys and tokens masked. Every request is made from this."""
        return self._replace(system=_sendable(self.system), user=_sendable(self.user))

    @property
    def size(self) -> int:
        return len(self.system.encode()) + len(self.user.encode())


class Usage(NamedTuple):
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass
class Arrival:
    """A reply as far as it has come."""

    text: str = ""
    thinking: bool = False
    finished: bool = False
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Backend(ABC):
    label: str
    """What an error line starts with."""
    destination: str
    """Who receives the text, for the user to read."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout

    async def warm(self) -> None:
        """Load what the first request would wait for. Nothing is sent or left running, and it never fails."""
        with suppress(Problem, Failure):
            await self._warm()

    async def context_tokens(self) -> int | None:
        """The context that the model is loaded with, where its server tells. No prompt is sent, and it never fails."""
        return None

    async def prompt_room(self) -> int | None:
        """The largest `Prompt.size` that fits that context, with room for a reply. Ask before building each prompt."""
        return None

    async def prepare(self, system: str, schema: Json) -> None:
        """Get ready for a prompt without sending anything. It never fails: `ask` reports what is wrong."""
        with suppress(Problem, Failure):
            await self._prepare(_sendable(system), schema)

    async def ask(self, prompt: Prompt, on_partial: Callable[[Json], None], on_usage: Callable[[Usage], None]) -> Json:
        """One JSON object, or a Problem. A server may ignore the schema, so the caller checks the fields.

        Each preview replaces the last. `on_usage` is called once if anything was sent, also on failure or cancellation.
        """
        arrival = Arrival()
        try:
            await self._follow(prompt.as_sent(), arrival, on_partial)
            return _whole(arrival)
        except Failure as failure:
            kind = PromptCut if isinstance(failure, PromptTooLong) else Problem
            raise kind(f"{self.label}: {failure}") from None  # The cause can quote the key.
        finally:
            if arrival.requests:
                on_usage(Usage(arrival.requests, arrival.input_tokens, arrival.output_tokens))

    @abstractmethod
    async def rest(self) -> None:
        """Drop what was prepared, so that nothing runs while the app idles. An `ask` under way goes on."""

    @abstractmethod
    async def _warm(self) -> None: ...

    @abstractmethod
    async def _prepare(self, system: str, schema: Json) -> None: ...

    @abstractmethod
    def _exchange(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        """Fill in `arrival`. Yield just before sending, which starts the timeout, and at each sign of life."""

    async def _follow(self, prompt: Prompt, arrival: Arrival, on_partial: Callable[[Json], None]) -> None:
        loop = asyncio.get_running_loop()
        parsed, allowed = 0, self._timeout
        shown: Json = {}
        try:
            async with asyncio.timeout(None) as silence, aclosing(self._exchange(prompt, arrival)) as signs:
                async for _ in signs:
                    allowed = max(self._timeout, LONGEST_THOUGHT) if arrival.thinking else self._timeout
                    silence.reschedule(loop.time() + allowed)
                    if len(arrival.text) > MOST_CHARACTERS:
                        raise failures.too_long()
                    # Each preview parses from the start, so a long reply gets them less often.
                    if abs(len(arrival.text) - parsed) > parsed // 200:
                        parsed = len(arrival.text)
                        if (preview := _preview(arrival.text)) and preview != shown:
                            on_partial(shown := preview)
        except TimeoutError:
            raise failures.silent(allowed) from None


def _sendable(text: str) -> str:
    """JSON is masked string by string: an escape such as `\\n` would hide a key, and a mask could break the rest."""
    text = encodable(text)
    try:
        value = jiter.from_json(text.encode())
    except ValueError:
        return masked(text)
    return text if (hidden := _masked_within(value)) == value else to_json(hidden).decode()


def _masked_within(value: object) -> object:
    match value:
        case str():
            return masked(value)
        case list():
            return [*map(_masked_within, value)]
        case dict():
            return {masked(key): _masked_within(inner) for key, inner in value.items()}
    return value


def _from_first_brace(text: str) -> bytes:
    """Servers that do not enforce a schema let the model think aloud, or open a code fence, before the object."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    before, brace, rest = text.partition("{")
    return b"" if before.rstrip().endswith("[") else (brace + rest).encode(errors="replace")


def _preview(text: str) -> Json:
    with suppress(ValueError):
        return dict(jiter.from_json(_from_first_brace(text), partial_mode="trailing-strings"))
    return {}


def _whole(arrival: Arrival) -> Json:
    if not arrival.finished:
        raise failures.cut_off()
    data = _from_first_brace(arrival.text)
    try:  # jiter also refuses deep nesting and halves of surrogate pairs.
        return dict(jiter.from_json(data[: data.rfind(b"}") + 1], allow_inf_nan=False))
    except ValueError:
        raise failures.unreadable() from None
