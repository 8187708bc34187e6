"""A line of `events.jsonl`: the fields that we know."""

import msgspec
from msgspec import Struct


class Usage(Struct, rename="camel", gc=False):
    input_tokens: object = 0
    """With the cached."""
    output_tokens: object = 0


class Data(Struct, rename="camel", gc=False):
    """Of every type of line, so a field that two types use differently is left untyped."""

    content: object = None
    message: object = None
    source: object = None
    summary: object = None
    cwd: str | None = None
    branch: str | None = None
    context: object = None
    result: object = None
    arguments: object = None
    attachments: object = None
    permission_request: object = None
    file_edits: object = None
    tool_requests: list[msgspec.Raw] | None = None
    tool_call_id: str | None = None
    tool_name: str | None = None
    request_id: str | None = None
    success: bool | None = None
    is_autopilot_continuation: bool | None = None
    usage: Usage | None = None


class Line(Struct, rename="camel", gc=False):
    type: str = ""
    id: str = ""
    timestamp: str = ""
    agent_id: str | None = None
    """A subagent's."""
    data: Data = msgspec.field(default_factory=Data)


DECODER = msgspec.json.Decoder(Line)
