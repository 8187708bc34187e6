"""MCP's messages, in both its forms: the one that opens with a handshake, and the one that has no state."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, field

Json = dict[str, Any]
Id = int | str
T = TypeVar("T")

STATELESS_VERSION = "2026-07-28"
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
VERSIONS = (STATELESS_VERSION, *HANDSHAKE_VERSIONS)
VERSION_WITH_BATCHES = "2025-03-26"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022

_ID = rb'\s*"id"\s*:\s*(-?\d{1,18}|"[^"\\]*")\s*'
_OTHER = rb'\s*"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*'


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        self.error = {"code": code, "message": message[:300]} | ({"data": data} if data else {})

    def response(self, identifier: Id | None) -> Json:
        return {"jsonrpc": "2.0", "id": identifier, "error": self.error}


class Request(Struct):
    jsonrpc: Literal["2.0"]
    method: str
    id: Id
    params: Json | None = None


class Envelope(Struct):
    """A request's `_meta`."""

    progress_token: Id | None = field(default=None, name="progressToken")
    version: str | None = field(default=None, name="io.modelcontextprotocol/protocolVersion")
    capabilities: Json | None = field(default=None, name="io.modelcontextprotocol/clientCapabilities")


class Handshake(Struct, rename="camel"):
    protocol_version: str


class ToolCall(Struct):
    name: str
    arguments: Json | None = None


class Call(NamedTuple):
    """A tool's hold on the request that it serves."""

    cancelled: threading.Event
    """The client has withdrawn the request, or closed the connection."""
    withdrawn: threading.Event
    """It wants no response."""
    progress: Callable[[], None]
    """Tells the client, if it asked, that the work goes on."""


class Tool(NamedTuple):
    name: str
    description: str
    arguments: type[Struct]
    run: Callable[[Any, Call], str]
    """On a thread of its own. A Problem is told to the model."""
    read_only: bool = False
    destructive: bool = False

    def listed(self) -> Json:
        (schema,) = msgspec.json.schema_components([self.arguments])[1].values()
        del schema["title"]
        hints = {"readOnlyHint": self.read_only, "destructiveHint": self.destructive, "openWorldHint": False}
        return {"name": self.name, "description": self.description, "inputSchema": schema, "annotations": hints}


def checked(value: object, kind: type[T], code: int = INVALID_PARAMS) -> T:
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ProtocolError(code, str(error)) from error


def envelope_of(request: Request) -> Envelope:
    """One that names a version is of the stateless form, which must say all that a handshake would."""
    envelope = checked((request.params or {}).get("_meta") or {}, Envelope)
    if request.method == "initialize":
        return Envelope()
    if envelope.version is not None or request.method == "server/discover":
        if envelope.version is None or envelope.capabilities is None:
            raise ProtocolError(INVALID_PARAMS, "`_meta` must give the protocol version and the client's capabilities")
        if envelope.version != STATELESS_VERSION:
            data = {"supported": VERSIONS, "requested": envelope.version}
            raise ProtocolError(UNSUPPORTED_VERSION, "Unsupported protocol version", data)
    return envelope


def as_id(value: object) -> Id | None:
    return value if isinstance(value, Id) and not isinstance(value, bool) else None


def id_at_either_end(start: bytes, end: bytes) -> Id | None:
    """Of a request that cannot be parsed. An error without it would leave the client waiting."""
    first = re.match(rb"\s*\{(?:%b,)*%b," % (_OTHER, _ID), start[:500])
    if found := first or re.search(rb",%b(?:,%b)*\}\s*$" % (_ID, _OTHER), end[-500:]):
        with suppress(ValueError):
            return as_id(msgspec.json.decode(found[1]))
    return None
