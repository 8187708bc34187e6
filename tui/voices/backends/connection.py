"""HTTP to one server. No connection is kept open, no redirect is followed, and nothing is tried twice."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import suppress

import httpx2

from tui.voices.backends import failures
from tui.voices.backends.address import Address
from tui.voices.backends.backend import MOST_STREAM_BYTES, Json


class Rejected(Exception):
    """The server's own error. One inside a stream has no status."""

    def __init__(self, status: int | None, body: object) -> None:
        self.status, self.message = status, _message(body)


class Unreachable(Exception):
    """With only the operating system's words: the layers above it quote headers."""


class Connection:
    def __init__(self, address: Address) -> None:
        limits = httpx2.Limits(max_keepalive_connections=0)
        self._client = httpx2.AsyncClient(
            follow_redirects=False,
            timeout=None,
            limits=limits,
            # Naming a transport turns off the environment's proxies: text for this machine must not leave it.
            transport=httpx2.AsyncHTTPTransport(limits=limits) if address.local else None,
            event_hooks={"response": [_bound]},
        )

    async def events(self, url: str, headers: Mapping[str, str], body: Json) -> AsyncGenerator[Json, None]:
        """Post, and yield each server-sent event's JSON."""
        answered = False
        try:
            async with self._client.stream("POST", url, headers=headers, json=body) as response:
                answered = True
                if not response.is_success:
                    await response.aread()
                    raise Rejected(response.status_code, _json_or_text(response))
                async for event in httpx2.EventSource(response):
                    if event.data.startswith("[DONE]"):
                        return
                    fields = json.loads(event.data or "{}")
                    if fields.get("error") or event.event == "error":
                        raise Rejected(None, fields)
                    yield fields
        except (httpx2.SSEError, httpx2.DecodingError):
            raise failures.unreadable() from None
        except (httpx2.TransportError, OSError) as error:
            raise (failures.cut_off() if answered else Unreachable(_system_cause(error))) from None

    async def look(self, url: str, headers: Mapping[str, str], body: Json | None = None) -> object:
        """A small page, by GET or, with a body, by POST. None where the server has no such page."""
        try:
            response = await self._client.request("POST" if body else "GET", url, headers=headers, json=body)
        except (httpx2.RequestError, OSError) as error:
            raise Unreachable(_system_cause(error)) from None
        return _json_or_text(response) if response.is_success else None


async def _bound(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Bounded(response.stream)


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MOST_STREAM_BYTES:
                raise failures.too_long()
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def _json_or_text(response: httpx2.Response) -> object:
    with suppress(ValueError, RecursionError):
        return response.json()
    return response.text


def _message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner}:
            return _message(inner)
    return str(body or "")


def _system_cause(error: BaseException | None) -> str:
    while error and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    return str(error or "")
