"""The HTTP client under both SDKs. It talks to one server only, and keeps no connection open."""

from collections.abc import AsyncIterator

import httpx2

from tui.voices.backends import failures
from tui.voices.backends.address import Address
from tui.voices.backends.backend import MOST_STREAM_BYTES

_HARMLESS_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "anthropic-version"}


def http_client(address: Address, *, with_secrets: bool) -> httpx2.AsyncClient:
    kept = _HARMLESS_HEADERS | ({"authorization"} if address.parts.username else set())

    async def drop_secrets(request: httpx2.Request) -> None:
        """The SDKs fill other headers from the environment too: an organisation, a gateway's token."""
        for name in request.headers.keys() - kept:
            del request.headers[name]

    async def bound(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Bounded(response.stream)

    limits = httpx2.Limits(max_keepalive_connections=0)
    return httpx2.AsyncClient(
        follow_redirects=False,
        limits=limits,
        # Naming a transport turns off the environment's proxies: text for this machine must not leave it.
        transport=httpx2.AsyncHTTPTransport(limits=limits) if address.local else None,
        event_hooks={"request": [] if with_secrets else [drop_secrets], "response": [bound]},
    )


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
