"""What the two SDK back ends share: where the text and the key may go, and what the SDKs' errors mean."""

import asyncio
import os
import threading
from abc import abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, TypeVar

from tui.base.settings import Model
from tui.base.words import tr
from tui.voices.backends import failures
from tui.voices.backends.address import Address
from tui.voices.backends.backend import Arrival, Backend, Json, Prompt
from tui.voices.backends.failures import Failure

Client = TypeVar("Client")


class SdkBackend(Backend, Generic[Client]):
    package: str
    """The SDK, the extra that installs it and, in capitals, the start of its variables."""
    maker: str
    official_url: str

    def __init__(self, model: Model) -> None:
        super().__init__(model.timeout)
        self._key_variable, self._url_variable = (f"{self.package.upper()}_{end}" for end in ("API_KEY", "BASE_URL"))
        usual = Address.parse(os.environ.get(self._url_variable) or self.official_url)
        self._address = Address.parse(model.base_url) if model.base_url.strip() else usual
        self._official = self._address.origin == Address.parse(self.official_url).origin
        # The environment's key belongs to the environment's server, and not to one that only our settings name.
        self._gets_key = self._address.origin == usual.origin or self._official
        self.label = self._address.host or self.package
        self.destination = f"{self.maker} ({self.label})" if self._official else self._address.described()
        self._opened: tuple[ModuleType, Client] | None = None
        self._opening = threading.Lock()

    async def rest(self) -> None:
        """There is nothing to drop: each connection ends with its request."""

    @abstractmethod
    def _new_client(self, **options: Any) -> Client:
        """Called off the event loop, so it is the place for every slow import."""

    @abstractmethod
    def _request(self, client: Client, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]: ...

    async def _prepare(self, system: str, schema: Json) -> None:
        await asyncio.to_thread(self._open)

    async def _exchange(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        sdk, client = self._opened or await asyncio.to_thread(self._open)
        # No encoder takes half a surrogate pair, which is what an undecodable file name holds.
        system, user = (text.encode(errors="replace").decode() for text in (prompt.system, prompt.user))
        yield
        arrival.requests, heard = 1, False
        try:
            async with aclosing(self._request(client, Prompt(system, user, prompt.schema), arrival)) as signs:
                async for _ in signs:
                    heard = True
                    yield
        except Failure:
            raise
        except sdk.APIConnectionError as error:
            if heard:
                raise failures.cut_off() from None
            arrival.requests = 0
            raise failures.unreachable(_system_cause(error)) from None
        except sdk.APIError as error:
            status = getattr(error, "status_code", 200)  # An error inside a stream comes after a 200.
            raise failures.rejected(None if status == 200 else status, _message(error.body), self._key_hint()) from None
        except Exception:  # The SDKs do not check what a server streams, so nonsense surfaces as any error at all.
            raise failures.unreadable() from None

    def _open(self) -> tuple[ModuleType, Client]:
        with self._opening:
            self._opened = self._opened or (self._import(), self._connect())
            return self._opened

    def _import(self) -> ModuleType:
        try:
            return import_module(self.package)
        except ImportError:
            command = f"pip install '.[{self.package}]'"
            raise Failure(
                tr(
                    f"the {self.package} package is missing; in itako-tui's source folder, run `{command}`"
                    " (or the same with pipx or uv tool)",
                    f"{self.package} パッケージがありません。itako-tui のソースフォルダで `{command}`"
                    " を実行してください (pipx や uv tool でも同様です)",
                )
            ) from None

    def _connect(self) -> Client:
        if not self._address.host:
            raise Failure(
                tr(
                    "`base_url` is not an address like http://localhost:11434/v1; mend it",
                    "`base_url` は http://localhost:11434/v1 の形で書いてください",
                )
            )
        if self._gets_key and not ((key := os.environ.get(self._key_variable, "")).isascii() and key.isprintable()):
            raise Failure(
                tr(
                    f"{self._key_variable} holds a line break or a character that no key has; set it again",
                    f"{self._key_variable} に改行か、キーに使えない文字があります。設定し直してください",
                )
            )
        try:
            from tui.voices.backends.connection import http_client

            http = http_client(self._address, with_secrets=self._gets_key)
            return self._new_client(http_client=http, max_retries=0, timeout=None)
        except Failure:
            raise
        except Exception as error:  # Such as an old SDK, or a proxy, certificate or profile that it cannot use.
            said = failures.quoted(error)
            raise Failure(
                tr(
                    f"the {self.package} package cannot start{said}; check its version and variables",
                    f"{self.package} パッケージを初期化できません{said}。バージョンと環境変数を確認してください",
                )
            ) from None

    def _no_key(self) -> Failure:
        return Failure(
            tr(
                f"no API key; set {self._key_variable}",
                f"API キーがありません。{self._key_variable} を設定してください",
            )
        )

    def _key_hint(self) -> str:
        key, url = self._key_variable, self._url_variable
        if self._gets_key:
            return tr(f"check {key}", f"{key} を確認してください")
        return tr(
            f"{key} goes to this server only if {url} names it too",
            f"このサーバーに {key} を送るには、{url} にも同じアドレスを設定してください",
        )


def _message(body: object) -> object:
    match body:
        case {"error": inner} | {"message": inner}:
            return _message(inner)
    return body


def _system_cause(error: BaseException | None) -> str:
    """Only the operating system's words: the layers above it quote headers."""
    while error and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    return str(error or "")
