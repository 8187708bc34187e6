"""What the two HTTP back ends share: where the text and the key may go, and what a failed request means.

They send with httpx2, on which both SDKs are built, because importing an SDK takes 0.7 to 2 s and 30 to 65 MB for good.
The tests hold our requests to those that the SDKs make.
"""

import os
import threading
from abc import abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tui import __version__
from tui.base.settings import Model
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.voices.backends import failures
from tui.voices.backends.address import Address
from tui.voices.backends.backend import Arrival, Backend, Json, Prompt
from tui.voices.backends.failures import Failure

if TYPE_CHECKING:
    from tui.voices.backends.connection import Connection


class HttpBackend(Backend):
    extra: str
    """The extra that installs what it needs and, in capitals, the start of its variables."""
    maker: str
    official_url: str
    key_variables: tuple[str, ...]
    """The first that is set counts."""
    header_variables: tuple[tuple[str, str], ...] = ()

    def __init__(self, model: Model) -> None:
        super().__init__(model.timeout)
        usual = Address.parse(os.environ.get(self._url_variable()) or self.official_url)
        self._address = Address.parse(model.base_url) if model.base_url.strip() else usual
        self._official = self._address.origin == Address.parse(self.official_url).origin
        # The environment's key belongs to the environment's server, and not to one that only our settings name.
        self._gets_key = self._address.origin == usual.origin or self._official
        self.label = self._address.host or self.extra
        self.destination = f"{self.maker} ({self.label})" if self._official else self._address.described()
        self._connection: Connection | None = None
        self._opening = threading.Lock()

    @classmethod
    def is_set_up(cls, model: Model) -> bool:
        return bool((model.base_url or cls._key()) and find_spec("httpx2"))

    async def rest(self) -> None:
        """Each connection ends with its request."""

    @abstractmethod
    def _request(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        """As `_exchange`, less the handling of errors."""

    async def _warm(self) -> None:
        await self._connected()

    async def _prepare(self, system: str, schema: Json) -> None:
        await self._warm()

    async def _exchange(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        await self._warm()
        from tui.voices.backends.connection import Rejected, Unreachable

        try:
            async with aclosing(self._request(prompt, arrival)) as signs:
                async for _ in signs:
                    yield
        except Unreachable as error:
            arrival.requests = 0
            raise failures.unreachable(error) from None
        except Rejected as error:
            raise failures.rejected(error.status, error.message, self._key_hint()) from None
        except (ValueError, TypeError, AttributeError, RecursionError):  # JSON of any shape may come.
            raise failures.unreadable() from None

    async def _connected(self) -> "Connection":
        return self._connection or await off_loop(self._connect)

    def _connect(self) -> "Connection":
        if not self._address.host:
            raise Failure(
                tr(
                    "`base_url` is not an address like http://localhost:11434/v1; mend it",
                    "`base_url` は http://localhost:11434/v1 の形で書いてください",
                )
            )
        with self._opening:
            try:
                from tui.voices.backends.connection import Connection

                self._connection = self._connection or Connection(self._address)
            except ImportError as error:
                raise failures.not_installed(error.name or "httpx2", self.extra) from None
            except Exception as error:
                said = failures.quoted(error)
                raise Failure(
                    tr(
                        f"no connection can be set up{said}; check the proxy and certificate variables",
                        f"接続を準備できません{said}。プロキシと証明書の環境変数を確認してください",
                    )
                ) from None
            return self._connection

    def _headers(self) -> dict[str, str]:
        """What the maker's SDK takes from the environment: the key, an organisation, a gateway's token."""
        headers = {"accept": "application/json", "user-agent": f"itako-tui/{__version__}"}
        if not self._gets_key:
            return headers
        found = [(self._key(), "authorization", "Bearer " + os.environ[self._key()])] if self._key() else []
        found += [(name, header, os.environ[name]) for name, header in self.header_variables if os.environ.get(name)]
        custom = f"{self.extra.upper()}_CUSTOM_HEADERS"
        lines = (line.partition(":") for line in os.environ.get(custom, "").split("\n"))
        found += [(custom, header.strip().lower(), value.strip()) for header, colon, value in lines if colon]
        for variable, header, value in found:
            if not ((header + value).isascii() and (header + value).isprintable()):
                raise Failure(
                    tr(
                        f"{variable} holds a line break or a character that no key has; set it again",
                        f"{variable} に改行か、キーに使えない文字があります。設定し直してください",
                    )
                )
            headers[header] = value.strip()
        return headers

    @classmethod
    def _key(cls) -> str:
        """The name of the variable that holds the key."""
        return next(filter(os.environ.get, cls.key_variables), "")

    @classmethod
    def _url_variable(cls) -> str:
        return f"{cls.extra.upper()}_BASE_URL"

    def _no_key(self) -> Failure:
        key = self.key_variables[0]
        return Failure(tr(f"no API key; set {key}", f"API キーがありません。{key} を設定してください"))

    def _key_hint(self) -> str:
        key, url = self._key() or self.key_variables[0], self._url_variable()
        if self._gets_key:
            return tr(f"check {key}", f"{key} を確認してください")
        return tr(
            f"{key} goes to this server only if {url} names it too",
            f"このサーバーに {key} を送るには、{url} にも同じアドレスを設定してください",
        )
