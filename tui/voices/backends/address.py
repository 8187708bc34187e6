"""A server's address, as people write it in settings."""

import ipaddress
from contextlib import suppress
from typing import NamedTuple, Self
from urllib.parse import SplitResult, urlsplit

from tui.base.words import tr


class Address(NamedTuple):
    parts: SplitResult

    @classmethod
    def parse(cls, text: str) -> Self:
        """What is no HTTP address has an empty `host`."""
        with suppress(ValueError):
            parts = urlsplit(text.strip())
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.netloc.isprintable():
                return cls(parts)
        return cls(urlsplit(""))

    @property
    def host(self) -> str:
        """With the port, and without a user name or password."""
        return self.parts.netloc.rpartition("@")[2].lower()

    @property
    def origin(self) -> tuple[str, str]:
        return self.parts.scheme, self.host

    @property
    def local(self) -> bool:
        with suppress(ValueError):
            ip = ipaddress.ip_address(self.parts.hostname or "")
            return ip.is_loopback or ip.is_unspecified
        return self.parts.hostname == "localhost"

    def url(self, *, without: str, default_path: str = "", then: str = "") -> str:
        """The address less an ending that people may have written, and `then` a path, which may have a query."""
        path, _, query = then.partition("?")
        start = self.parts.path.rstrip("/").removesuffix(without) or default_path
        return self.parts._replace(path=start + path, query="&".join(filter(None, (self.parts.query, query)))).geturl()

    def described(self) -> str:
        if self.local:
            return tr(f"the server at {self.host}, on this machine", f"このマシン上のサーバー ({self.host})")
        if self.parts.scheme == "http":
            return tr(f"the server at {self.host}, unencrypted", f"{self.host} のサーバー (暗号化なし)")
        if self.host:
            return tr(f"the server at {self.host}", f"{self.host} のサーバー")
        return tr("nobody, because `base_url` is not an address", "なし (`base_url` がアドレスの形ではありません)")
