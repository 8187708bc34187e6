"""The messages of Gemini CLI's chats. The format is internal, so every field is optional and the rest ignored."""

import re
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from tui.agents.jsonl import error_in

API_ERROR = "[API Error: "
_CONTEXT = re.compile(r"<(hook|session)_context>.*?(?:</\1_context>|\Z)", re.DOTALL)
_ATTACHED = "--- Content from referenced files ---"


class Part(Struct, gc=False):
    text: str | None = None
    thought: Any = None


class Arguments(Struct, gc=False):
    """Of any tool, so none of these has a certain type."""

    file_path: Any = None
    absolute_path: Any = None
    include: Any = None
    command: Any = None
    dir_path: Any = None
    questions: Any = None


class Display(Struct, rename="camel", gc=False):
    file_path: Any = None


class Call(Struct, rename="camel", gc=False):
    id: str | None = None
    name: str | None = None
    args: Arguments | None = None
    status: str | None = None
    timestamp: str | None = None
    result: Raw = Raw()
    result_display: Display | str | list[Raw] | None = None

    @property
    def file(self) -> str:
        shown = self.result_display.file_path if isinstance(self.result_display, Display) else None
        file = shown or (self.args and (self.args.file_path or self.args.absolute_path))
        return file if isinstance(file, str) else ""


class Tokens(Struct, gc=False):
    input: Any = None
    """With those read from the cache."""
    output: Any = None
    thoughts: Any = None


class Facts(Struct, rename="camel", gc=False):
    """Of the chat as a whole."""

    session_id: str | None = None
    project_hash: str | None = None
    kind: str | None = None
    summary: str | None = None


class Line(Facts, rename="camel", gc=False):
    """The first line, a change to that, or a message. A message is written again each time that it changes."""

    changed: Facts | None = field(default=None, name="$set")
    id: str | None = None
    timestamp: str | None = None
    type: str | None = None
    content: str | Part | list[Part | str] | None = None
    model: str | None = None
    tokens: Tokens | None = None
    tool_calls: list[Call] | None = None

    @property
    def text(self) -> str:
        parts = [self.content] if isinstance(self.content, str | Part) else self.content or ()
        texts = (part if isinstance(part, str) else not part.thought and part.text for part in parts)
        return "\n".join(text for text in texts if text)


class WholeChat(Facts, rename="camel", gc=False):
    """A `.json` file, as versions before 0.39 wrote it."""

    messages: list[Raw] = []


DECODER = msgspec.json.Decoder(Line)
WHOLE_DECODER = msgspec.json.Decoder(WholeChat)


def as_typed(prompt: str) -> str:
    """Without what hooks added, and without the files that it named with `@`."""
    return _CONTEXT.sub("", prompt).partition(_ATTACHED)[0].strip()


def api_error(text: str) -> str:
    """Advice may follow the brackets."""
    return error_in(text.removeprefix(API_ERROR).partition("]\n")[0].removesuffix("]"))
