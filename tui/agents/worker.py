"""An agent as a cowork worker: it reads what is open to it, writes nothing, and gives one answer."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from tui.agents.guarded import GuardedRun
from tui.agents.payload import BadPayload, parse
from tui.base.json_text import to_exact_json

SERVER_NAME = "project"
SERVER_TOOLS = ("list_files", "read_file", "search_text")
START = "Carry out the request that is at the end of your instructions."


class Confinement(NamedTuple):
    """By absolute paths, as things stood when the run began."""

    closed: list[str]
    """Files, and folders with all that is in them."""
    readable: list[str]
    """Every other file of the project."""
    open_suffixes: set[str]
    """Those of every file and folder of the project that may be read, in lower case."""


class Job(NamedTuple):
    system: str
    text: str
    """Masked already. No `@path`, `/command` or the like in it may take effect."""
    tree: Path
    confinement: Confinement

    def as_instructions(self) -> str:
        """With the request, for an agent that would act on `@path` or `$skill` in a prompt. Its prompt is START."""
        return f"{self.system}\n\nThe user's request:\n\n{self.text}"

    def server(self, run: GuardedRun) -> list[str]:
        """The command of an MCP server with SERVER_TOOLS, which show the readable files and nothing else.

        A worker that has these and no tool of its own, and runs in an empty folder, depends on no agent's path rules.
        """
        listing = run.write("readable.json", to_exact_json([str(self.tree), self.confinement.readable]))
        return [os.path.abspath(sys.executable), "-EP", "-m", "tui.mcp.worker_files", str(listing)]


class Worker(Protocol):
    COMMAND: str

    def check(self) -> None:
        """A Problem if its command is missing, or of a version that has not been shown to keep to the limits."""

    def working(self, job: Job, /) -> AbstractContextManager[Callable[[], str]]:
        """The function blocks until the answer, or raises a Problem. Leaving the block ends the run.

        It starts none of the user's hooks or MCP servers, and leaves no history.
        """


def json_lines(output: bytes) -> Iterator[dict[str, object]]:
    """An hour's work is not lost to one odd line."""
    for line in output.split(b"\n"):
        with suppress(BadPayload):
            yield parse(line)
