"""The lines of Claude Code's transcripts. The format is internal, so every field is optional and the rest ignored."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from tui.agents.jsonl import seconds_in, tokens_in


class Input(Struct, gc=False):
    """Of any tool, so none of these has a certain type."""

    file_path: Any = None
    notebook_path: Any = None
    path: Any = None
    command: Any = None
    url: Any = None
    questions: Any = None
    message: Any = None
    run_in_background: Any = None

    @property
    def file(self) -> str:
        file = self.file_path or self.notebook_path
        return file if isinstance(file, str) else ""

    @property
    def subject(self) -> str:
        """What the tool acts on."""
        subject = self.command or self.file_path or self.notebook_path or self.path or self.url
        return subject if isinstance(subject, str) else ""


class Block(Struct, gc=False):
    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Input | str | None = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    content: Raw = Raw()

    @property
    def output(self) -> str:
        """Of a tool's result."""
        try:
            content = msgspec.json.decode(self.content, type=str | list[Block] | None)
        except ValueError:
            return ""
        return content if isinstance(content, str) else "\n".join(block.text or "" for block in content or ())


class Usage(Struct, gc=False):
    input_tokens: Any = None
    cache_creation_input_tokens: Any = None
    cache_read_input_tokens: Any = None
    output_tokens: Any = None

    @property
    def counts(self) -> tuple[int, int]:
        """In and out."""
        cached = self.cache_creation_input_tokens, self.cache_read_input_tokens
        return tokens_in(self.input_tokens, *cached), tokens_in(self.output_tokens)


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] | None = None
    stop_reason: str | None = None
    usage: Usage | None = None


class Result(Struct, rename="camel", gc=False):
    bash_edit_diff: Any = None
    background_task_id: Any = None


class Record(Struct, rename="camel", gc=False):
    type: str | None = None
    subtype: str | None = None
    uuid: str | None = None
    timestamp: str | float | None = None
    version: str | int | None = None
    session_id: str | None = None
    request_session_id: str | None = None
    agent_id: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    message: Message | str | None = None
    prompt_source: str | None = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    tool_use_result: Result | str | list[Raw] | None = None
    tool_denial_kind: str | None = None
    tool_use_id: str | None = None
    content: Raw = Raw()
    custom_title: str | None = None
    ai_title: str | None = None
    summary: Any = None
    leaf_uuid: str | None = None

    @property
    def at(self) -> float | None:
        return seconds_in(self.timestamp)

    @property
    def blocks(self) -> list[Block]:
        content = self.message.content if isinstance(self.message, Message) else None
        return [Block("text", content)] if isinstance(content, str) else content or []


DECODER = msgspec.json.Decoder(Record)
