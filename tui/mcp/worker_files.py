"""All that a cowork worker can do: `python -m tui.mcp.worker_files LISTING`, which names the files that it may read."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from tui.agents.worker import SERVER_NAME, SERVER_TOOLS
from tui.base.files import MB, read_bytes
from tui.base.json_text import from_json
from tui.base.masking import masked
from tui.base.plain import encodable, shorten
from tui.base.problem import Problem
from tui.mcp.protocol import Call, Tool
from tui.mcp.server import serve

_LARGEST = 10 * MB
_ROOM = 16_000
"""Bytes in an answer. An agent puts a longer one in a file, which a worker could not open."""
_LONGEST_LINE = 2000

_Under = Annotated[str, Meta(description="A folder, a file, or a pattern such as `*.py`. By default the whole project")]
_Start = Annotated[int, Meta(ge=1, description="The number of the first line of the answer that you want")]


class Listing(Struct):
    under: _Under = ""
    start: _Start = 1


class Reading(Struct):
    path: Annotated[str, Meta(description="From the top of the project")]
    start: _Start = 1


class Search(Struct):
    text: Annotated[str, Meta(min_length=1, description="Plain text, not a regular expression. Case is ignored")]
    under: _Under = ""
    start: _Start = 1


class _Files:
    def __init__(self, tree: str, readable: list[str]) -> None:
        self._tree = tree
        self._readable = set(readable)
        self._names = {encodable(path.removeprefix(os.path.join(tree, ""))): path for path in readable}

    def listing(self, given: Listing, _: Call) -> str:
        return _page(self._under(given.under), given.start)

    def reading(self, given: Reading, _: Call) -> str:
        lines = self._text(self._name(given.path)).removesuffix("\n").split("\n")
        return _page((f"{number}\t{line}" for number, line in enumerate(lines, 1)), given.start)

    def search(self, given: Search, call: Call) -> str:
        def hits() -> Iterator[str]:
            for name in self._under(given.under):
                if call.cancelled.is_set():
                    return
                with suppress(Problem):
                    # Only then masked, which is slow, and searched again, or a key could be guessed letter by letter.
                    if wanted in self._text(name, mask=False).casefold():
                        lines = enumerate(self._text(name).split("\n"), 1)
                        yield from (f"{name}:{at}:{shorten(x, 300)}" for at, x in lines if wanted in x.casefold())

        wanted = given.text.casefold()
        return _page(hits(), given.start)

    def _name(self, path: str) -> str:
        return os.path.relpath(os.path.join(self._tree, path.replace("\0", "")), self._tree)

    def _under(self, under: str) -> list[str]:
        top = self._name(under)
        pattern = top.replace("**/", "")
        return [x for x in self._names if top in (".", x) or x.startswith(f"{top}/") or fnmatchcase(x, pattern)]

    def _text(self, name: str, *, mask: bool = True) -> str:
        """A link counts as the file that it leads to."""
        real = os.path.realpath(self._names.get(name) or os.path.join(self._tree, name))
        if real not in self._readable:
            raise Problem(f"{name}: no such file, or it is closed to you")
        raw = read_bytes(Path(real), _LARGEST)
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
        if "\0" in text:
            raise Problem(f"{name}: not text")
        text = text.replace("\r\n", "\n")
        return masked(text, keep_lines=True) if mask else text


def _page(lines: Iterable[str], start: int) -> str:
    shown, room = [], _ROOM
    for number, whole in enumerate(lines, 1):
        if number >= start:
            line = shorten(whole, _LONGEST_LINE)
            if (room := room - len(line.encode()) - 1) < 0:
                shown.append(f"(There is more: call again with start={number}.)")
                break
            shown.append(line)
    return "\n".join(shown) or "(Nothing.)"


def main() -> None:
    files = _Files(*from_json(Path(sys.argv[1]).read_bytes(), tuple[str, list[str]]))
    listing, reading, search = SERVER_TOOLS
    tools = [
        Tool(listing, "List the project's files.", Listing, files.listing, read_only=True),
        Tool(reading, "Read a text file of the project, with line numbers.", Reading, files.reading, read_only=True),
        Tool(search, "Find the lines of the project's files that hold a text.", Search, files.search, read_only=True),
    ]
    serve(SERVER_NAME, tools)


if __name__ == "__main__":
    main()
