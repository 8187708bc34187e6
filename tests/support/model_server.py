"""A scripted model on loopback, which speaks the Anthropic Messages API and OpenAI chat completions.

    with ModelServer([Reply(value={"say": "Hello"}), Reply(status=429)]) as server:
        ...  # server.url for Anthropic and `claude`, server.openai_url for OpenAI
        assert "a memo" in server.requests[0].user

`server.replies` is a list that is used up in order, or a function from a Request to a Reply. It may be set at any time.
A plain dict stands for `Reply(value=...)`, and a string for `Reply(text=...)`.
"""

import json
import select
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal

KEY = "made-up-key-for-the-model-server"
INPUT_TOKENS, OUTPUT_TOKENS = 120, 30
SCHEMA_TOOL = "StructuredOutput"
_ERRORS = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error"}


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """Prose, or the error message when `status` is not 200."""
    value: object = None
    """A structured answer, sent in whichever way the request asked for one. A string is sent as the raw JSON."""
    tools: tuple = ()
    """Tool calls, each `(name, input)`. In chat completions, an input that is a string makes a free-form call."""
    status: int = 200
    headers: tuple = ()
    """Each `(name, value)`, sent with an error status."""
    fault: Literal["", "hang", "stall", "cut", "broken", "garbled", "refusal", "length"] = ""
    """hang: no response. stall: half, then silence. cut: half, then a closed connection. broken: a whole stream whose
    answer is not JSON. garbled: an event that is not JSON. refusal and length: those stop reasons."""
    pause: float = 0
    """Seconds before each piece."""
    piece: int = 16
    """Characters in each piece."""
    stop: str = ""
    """Another stop reason."""
    thinks: float = 0
    """Seconds of hidden thinking first, in which nothing is sent. Messages API only."""
    reasoning: str = ""
    """Sent first, as `reasoning_content`. Chat completions only."""
    input_tokens: int = INPUT_TOKENS


@dataclass
class Request:
    path: str
    headers: dict = field(repr=False)
    raw: bytes = field(repr=False)
    arrived: float
    """By `time.monotonic()`."""
    abandoned: bool = False
    """The client hung up while a `hang` or `stall` kept it waiting."""

    def __post_init__(self):
        self.size = len(self.raw)
        self.body = json.loads(self.raw)
        self.openai = self.path.endswith("/chat/completions")
        self.tools = {
            tool.get(tool.get("type"), tool)["name"]: tool.get("input_schema") for tool in self.body.get("tools", [])
        }
        self.subagent = b"cc_is_subagent" in self.raw
        self.system = "\n".join([*_texts(self.body.get("system")), *self._said_by("system")])
        self.user = "\n".join(self._said_by("user"))
        """All user turns, with tool results and whatever the real CLI adds."""

    @property
    def schema(self):
        if self.openai:
            return self.body.get("response_format", {}).get("json_schema", {}).get("schema")
        return self.tools.get(SCHEMA_TOOL) or self.body.get("output_config", {}).get("format", {}).get("schema")

    def _said_by(self, role):
        return [text for turn in self.body["messages"] if turn["role"] == role for text in _texts(turn["content"])]


def _texts(content):
    if isinstance(content, str):
        return [content]
    return [text for block in content or [] for text in _texts(block.get("text") or block.get("content"))]


class ModelServer(ThreadingHTTPServer):
    def __init__(self, replies=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies = replies if callable(replies) else list(replies)
        self.requests = []
        self.pages = {}
        """Other paths that it serves, each with its JSON or a function from the request's body to that."""
        self.looked_at = []
        self.title = "A title"
        """The answer when OpenCode asks for one. That request is not recorded."""
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.openai_url = f"{self.url}/v1"
        self.connections = set()
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def environment(self):
        """Points `claude` and the Anthropic SDK at this server, and turns off the CLI's other traffic."""
        off = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY, **off}

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            if not callable(self.replies):
                reply = self.replies.pop(0) if self.replies else Reply("the script has no reply left", status=400)
        if callable(self.replies):
            reply = self.replies(request)
        return Reply(value=reply) if isinstance(reply, dict) else Reply(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self)
        with suppress(ConnectionError):
            super().handle()
        self.server.connections.discard(self)

    def log_message(self, *_):
        pass

    def do_GET(self):
        self._page(self.path.partition("?")[0], b"")

    def _page(self, path, raw):
        self.server.looked_at.append(path)
        if (page := self.server.pages.get(path)) is None:
            return self._error(404, f"{path} is not served")
        return self._send(200, page(raw) if callable(page) else page)

    def do_POST(self):
        raw, path = self.rfile.read(int(self.headers["Content-Length"])), self.path.partition("?")[0]
        if path not in ("/v1/messages", "/v1/chat/completions"):
            return self._page(path, raw)
        request = Request(path, {name.lower(): value for name, value in self.headers.items()}, raw, time.monotonic())
        reply = Reply(self.server.title) if "title generator" in request.system[:40] else self.server.reply_to(request)
        if reply.fault == "hang":
            return self._keep_waiting(request)
        if reply.status != 200:
            return self._error(reply.status, reply.text or "scripted failure", reply.headers)
        if not request.body.get("stream"):
            return self._error(400, "only streams are served")
        return self._stream(request, reply)

    def _error(self, status, message, headers=()):
        error = {"type": _ERRORS.get(status, "api_error"), "message": message}
        self._send(status, {"type": "error", "error": error}, headers)

    def _send(self, status, value, headers=()):
        body = json.dumps(value).encode()
        self._start(status, {"Content-Type": "application/json", "Content-Length": len(body), **dict(headers)})
        self.wfile.write(body)

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, request, reply):
        events = list((_chat_events if request.openai else _message_events)(request, reply))
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for index, (name, data) in enumerate(events):
            if index == len(events) // 2:
                if reply.fault == "stall":
                    return self._keep_waiting(request)
                if reply.fault == "cut":
                    self.close_connection = True
                    return None
                if reply.fault == "garbled":
                    data = "{not json"
            if name in ("", "content_block_delta"):
                time.sleep(reply.thinks if "signature_delta" in data else reply.pause)
            self._chunk((f"event: {name}\n" if name else "") + f"data: {data}\n\n")
        return self._chunk("")

    def _chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def _keep_waiting(self, request):
        self.close_connection = True
        while not (request.abandoned or self.server.closing.is_set()):
            request.abandoned = bool(select.select([self.connection], [], [], 0.02)[0])


def _answer(reply):
    if reply.fault == "broken":
        return '{"say": "Half a tho" oops'
    if reply.value is None and reply.fault in ("stall", "cut", "garbled", "length"):
        return '{"say": "' + "A long answer that never arrives whole. " * 4
    if reply.value is None or isinstance(reply.value, str):
        return reply.value or ""
    return json.dumps(reply.value, ensure_ascii=False)


def _pieces(text, reply):
    return [text[start : start + reply.piece] for start in range(0, len(text), reply.piece)]


def _message_events(request, reply):
    def event(name, **fields):
        return name, json.dumps({"type": name, **fields})

    text, calls = reply.text, [(name, json.dumps(arguments)) for name, arguments in reply.tools]
    if SCHEMA_TOOL not in request.tools:
        text += _answer(reply)
    elif _answer(reply):
        calls.append((SCHEMA_TOOL, _answer(reply)))
    blocks = [({"type": "text", "text": ""}, "text_delta", "text", text)] if text else []
    if reply.thinks:
        blocks.insert(0, ({"type": "thinking", "thinking": "", "signature": ""}, "signature_delta", "signature", "s"))
    for name, arguments in calls:
        call = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": {}}
        blocks.append((call, "input_json_delta", "partial_json", arguments))

    usage = {"input_tokens": reply.input_tokens, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "content": [], "usage": usage}
    yield event("message_start", message={**message, "model": request.body["model"], "stop_reason": None})
    for index, (block, kind, key, whole) in enumerate(blocks):
        yield event("content_block_start", index=index, content_block=block)
        for piece in _pieces(whole, reply):
            yield event("content_block_delta", index=index, delta={"type": kind, key: piece})
        yield event("content_block_stop", index=index)
    stop = {"refusal": "refusal", "length": "max_tokens"}.get(reply.fault, "tool_use" if calls else "end_turn")
    yield event("message_delta", delta={"stop_reason": reply.stop or stop}, usage={"output_tokens": OUTPUT_TOKENS})
    yield event("message_stop")


def _chat_events(request, reply):
    def chunk(delta=None, finish=None, **fields):
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        head = {"id": "chat", "object": "chat.completion.chunk", "created": 0, "model": request.body["model"]}
        return "", json.dumps({**head, "choices": choices, **fields})

    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"reasoning_content": piece}) for piece in _pieces(reply.reasoning, reply))
    if reply.fault == "refusal":
        yield chunk({"refusal": reply.text or "I cannot help with that."})
    else:
        yield from (chunk({"content": piece}) for piece in _pieces(reply.text + _answer(reply), reply))
    for index, (name, given) in enumerate(reply.tools):
        kind, call = (
            ("custom", {"input": given}) if isinstance(given, str) else ("function", {"arguments": json.dumps(given)})
        )
        call = {"index": index, "id": f"call_{uuid.uuid4().hex}", "type": kind, kind: {"name": name, **call}}
        yield chunk({"tool_calls": [call]})
    yield chunk({}, reply.stop or ("length" if reply.fault == "length" else "tool_calls" if reply.tools else "stop"))
    if request.body.get("stream_options", {}).get("include_usage"):
        yield chunk(usage={"prompt_tokens": reply.input_tokens, "completion_tokens": OUTPUT_TOKENS})
    yield "", "[DONE]"
