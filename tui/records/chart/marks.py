"""The comment that says which project an entry's words came from: `<!-- itako:from ~/src/api -->`.

It is kept in the chart so that it holds on every machine that shares the chart.
"""

import os
import re
from collections.abc import Iterable
from urllib.parse import unquote

NAME = "itako:from"
_OPENING = f"<!-- {NAME}"
_MARK_OR_ESCAPE = rf" ?(?<!\\){_OPENING} ([^>\n]*?) ?-->|\\(?={_OPENING})"
# Also what would end the comment, or start code or an Obsidian comment inside it.
_UNSAFE = r"[^\w~/.+@ -]|-(?=-)|\A | \Z"


def write_marks(projects: Iterable[str]) -> str:
    def quoted(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in os.fsencode(match[0]))

    return "".join(f" {_OPENING} {re.sub(_UNSAFE, quoted, project)} -->" for project in projects)


def escape_marks(text: str) -> str:
    """Text that looks like a mark gets Markdown's backslash, and stays text."""
    return text.replace(_OPENING, "\\" + _OPENING)


def split_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its marks, and the projects that they name."""
    if NAME not in text:
        return text, ()
    named = (match[1] for match in re.finditer(_MARK_OR_ESCAPE, text) if match[1])
    projects = dict.fromkeys(unquote(name, errors="surrogateescape") for name in named)
    return re.sub(_MARK_OR_ESCAPE, "", text), tuple(projects)


def without_marked_lines(text: str) -> str:
    """For what is no entry, where nobody looks at a mark."""
    return "".join(line for line in text.splitlines(keepends=True) if _OPENING not in line)
