"""The scripted model of `model_server`, speaking OpenAI's Responses API and Gemini's too, for Codex and Gemini CLI.

A tool's input that is a string makes a free-form call, and `namespace.tool` one in a namespace.
"""

import json
import uuid

from tests.support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, ModelServer, Reply, _Handler

_ASIDE = Reply('{"complexity_reasoning": "", "complexity_score": 1}')


def _strings(value):
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for part in parts for text in _strings(part)]


def text_of(request):
    """All that a request in any of the formats tells the model."""
    return "\n".join(_strings(request.body))


class AgentRequest:
    def __init__(self, path, headers, raw):
        self.path, self.headers, self.raw, self.body, self.abandoned = path, headers, raw, json.loads(raw), False
        self.is_aside = path.endswith(":generateContent") or "format" in self.body.get("text", {})
        """For a title, a summary or the choice of a model."""


class AgentServer(ModelServer):
    def __init__(self, replies=()):
        super().__init__(replies)
        self.RequestHandlerClass = _AgentHandler


class _AgentHandler(_Handler):
    def do_POST(self):
        path = self.path.partition("?")[0]
        if not path.endswith(("/responses", "enerateContent", ":countTokens")):
            return super().do_POST()
        request = AgentRequest(path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        if path.endswith(":countTokens"):
            return self._send(200, {"totalTokens": INPUT_TOKENS})
        reply = _ASIDE if request.is_aside else self.server.reply_to(request)
        if reply.fault == "hang":
            return self._keep_waiting(request)
        if reply.status != 200:
            return self._send(reply.status, {"error": {"code": reply.status, "message": reply.text}})
        text, tools, tokens = reply.text, reply.tools, reply.input_tokens
        if path.endswith(":generateContent"):
            return self._send(200, _gemini(text, tools, tokens))
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in _responses(text, tools, tokens) if path.endswith("/responses") else [_gemini(text, tools, tokens)]:
            self._chunk(f"data: {json.dumps(event)}\n\n")
        return self._chunk("")


def _gemini(text, tools, tokens):
    parts = [{"text": text}] * bool(text) + [{"functionCall": {"name": name, "args": given}} for name, given in tools]
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": OUTPUT_TOKENS}
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }


def _responses(text, tools, tokens):
    items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}] * bool(text)
    for whole_name, given in tools:
        namespace, _, name = whole_name.rpartition(".")
        call = {"name": name, "call_id": f"call_{uuid.uuid4().hex}"} | ({"namespace": namespace} if namespace else {})
        free_form = {"type": "custom_tool_call", "input": given}
        items.append(
            call | (free_form if isinstance(given, str) else {"type": "function_call", "arguments": json.dumps(given)})
        )
    usage = {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
    yield from (
        {"type": "response.output_item.done", "item": item | {"id": f"item_{uuid.uuid4().hex}"}} for item in items
    )
    yield {"type": "response.completed", "response": {"id": f"resp_{uuid.uuid4().hex}", "usage": usage}}
