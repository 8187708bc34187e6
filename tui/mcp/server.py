"""Serving tools on standard input and output, one JSON-RPC message to a line."""

import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from queue import SimpleQueue

import msgspec

from tui import __version__
from tui.base.json_text import from_json, to_json
from tui.base.problem import Problem
from tui.base.words import tr
from tui.mcp import protocol
from tui.mcp.protocol import Call, Envelope, Id, Json, ProtocolError, Request, Tool, checked

MESSAGE_LIMIT = 1024 * 1024
MOST_CALLS = 16
"""Under way at once, and in one batch."""

Reply = Callable[[Json | None], object]
"""Is called once for each message: with None when it gets no response."""


def serve(name: str, tools: Sequence[Tool], instructions: str = "") -> None:
    """Until the input ends."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server, read = _Server(name, tools, instructions), sys.stdin.buffer.readline
    try:
        while line := read(MESSAGE_LIMIT + 1):
            if len(line) > MESSAGE_LIMIT and not line.endswith(b"\n"):
                end = line
                while not end.endswith(b"\n") and (more := read(MESSAGE_LIMIT)):
                    end = end[-500:] + more
                error = ProtocolError(protocol.INVALID_REQUEST, "The message is over the limit of 1 MB; split it")
                server.send(error.response(protocol.id_at_either_end(line, end)))
            elif line.strip():
                server.take_line(line)
    finally:
        server.close()


class _Server:
    def __init__(self, name: str, tools: Sequence[Tool], instructions: str) -> None:
        self._identity = {"name": name, "version": __version__}
        self._offer: Json = {"capabilities": {"tools": {}}} | ({"instructions": instructions} if instructions else {})
        self._tools = {tool.name: tool for tool in tools}
        self._version = ""
        self._calls: dict[Id, Call] = {}
        self._writing = threading.Lock()

    def send(self, message: object) -> None:
        if message:
            data = to_json(message) + b"\n"
            with self._writing, suppress(OSError), open(1, "wb", closefd=False) as output:  # The client may have gone.
                output.write(data)

    def close(self) -> None:
        """Python waits for the calls' threads, so what was being saved is saved, and answered."""
        for call in list(self._calls.values()):
            call.cancelled.set()

    def take_line(self, line: bytes) -> None:
        try:
            value = from_json(line.removeprefix(b"\xef\xbb\xbf"), object)
        except (ValueError, RecursionError) as error:
            failure = ProtocolError(protocol.PARSE_ERROR, f"Parse error: {error}")
            self.send(failure.response(protocol.id_at_either_end(line, line)))
            return
        if not isinstance(value, list):
            self._take(value, self.send)
        elif self._version == protocol.VERSION_WITH_BATCHES and 0 < len(value) <= MOST_CALLS:
            responses: SimpleQueue[Json | None] = SimpleQueue()
            for each in value:
                self._take(each, responses.put)
            threading.Thread(target=lambda: self.send([one for _ in value if (one := responses.get())])).start()
        else:
            cause = f"A batch needs protocol version {protocol.VERSION_WITH_BATCHES}, and 1 to {MOST_CALLS} messages"
            self.send(ProtocolError(protocol.INVALID_REQUEST, cause).response(None))

    def _take(self, value: object, reply: Reply) -> None:
        fields = value if isinstance(value, dict) else {}
        method, identifier = fields.get("method"), protocol.as_id(fields.get("id"))
        if method is None and ("result" in fields or "error" in fields):  # A response, though we ask nothing.
            reply(None)
        elif isinstance(method, str) and "id" not in fields:
            if method == "notifications/cancelled" and isinstance(params := fields.get("params"), dict):
                self._withdraw(protocol.as_id(params.get("requestId")))
            reply(None)
        else:
            try:
                self._answer(checked(value, Request, protocol.INVALID_REQUEST), reply)
            except ProtocolError as error:
                reply(error.response(identifier))

    def _withdraw(self, identifier: Id | None) -> None:
        if identifier is not None and (call := self._calls.get(identifier)):
            call.withdrawn.set()
            call.cancelled.set()

    def _answer(self, request: Request, reply: Reply) -> None:
        envelope = protocol.envelope_of(request)
        caching = {"ttlMs": 0, "cacheScope": "private"} if envelope.version else {}
        result: Json
        if request.method == "initialize":
            asked = checked(request.params, protocol.Handshake).protocol_version
            self._version = asked if asked in protocol.HANDSHAKE_VERSIONS else protocol.HANDSHAKE_VERSIONS[0]
            result = {"protocolVersion": self._version, "serverInfo": self._identity} | self._offer
        elif request.method == "server/discover":
            result = {"supportedVersions": protocol.VERSIONS} | self._offer | caching
        elif request.method == "ping":
            result = {}
        elif request.method == "tools/list":
            if (request.params or {}).get("cursor"):
                raise ProtocolError(protocol.INVALID_PARAMS, "Unknown cursor: the list has one page")
            result = {"tools": [tool.listed() for tool in self._tools.values()]} | caching
        elif request.method == "tools/call":
            self._start(request, envelope, reply)
            return
        else:
            raise ProtocolError(protocol.METHOD_NOT_FOUND, f"Method not found: {request.method}")
        reply(self._response(request, envelope, result))

    def _response(self, request: Request, envelope: Envelope, result: Json) -> Json:
        stateless = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": self._identity}}
        return {"jsonrpc": "2.0", "id": request.id, "result": result | (stateless if envelope.version else {})}

    def _start(self, request: Request, envelope: Envelope, reply: Reply) -> None:
        wanted, steps = checked(request.params, protocol.ToolCall), count(1)
        if not (tool := self._tools.get(wanted.name)):
            raise ProtocolError(protocol.INVALID_PARAMS, f"Unknown tool: {wanted.name}")
        if request.id in self._calls:
            raise ProtocolError(protocol.INVALID_REQUEST, "A request with this id is under way")
        if len(self._calls) >= MOST_CALLS:
            busy = tr(
                f"{MOST_CALLS} calls are under way; try again when one has ended",
                f"{MOST_CALLS} 件の呼び出しを処理中です。どれかが終わってからやり直してください",
            )
            reply(self._response(request, envelope, _told(busy, failed=True)))
            return

        def progress() -> None:
            if envelope.progress_token is not None and not call.cancelled.is_set():
                params = {"progressToken": envelope.progress_token, "progress": next(steps)}
                self.send({"jsonrpc": "2.0", "method": "notifications/progress", "params": params})

        def work() -> None:
            try:
                response = self._response(request, envelope, _result_of(tool, wanted.arguments or {}, call))
            except Exception as error:
                response = ProtocolError(protocol.INTERNAL_ERROR, f"Internal error: {error!r}").response(request.id)
            del self._calls[request.id]
            reply(None if call.withdrawn.is_set() else response)

        call = self._calls[request.id] = Call(threading.Event(), threading.Event(), progress)
        threading.Thread(target=work).start()


def _result_of(tool: Tool, given: Json, call: Call) -> Json:
    """Wrong arguments are the model's to mend, so they are a result and no protocol error."""
    try:
        arguments = msgspec.convert({key: value for key, value in given.items() if value is not None}, tool.arguments)
    except (msgspec.ValidationError, UnicodeError) as error:
        return _told(f"{tool.name}: {str(error)[:300].replace('`$.', '`')}", failed=True)
    try:
        return _told(tool.run(arguments, call))
    except Problem as problem:
        return _told(str(problem), failed=True)


def _told(text: str, *, failed: bool = False) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": failed}
