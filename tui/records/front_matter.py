"""YAML front matter, read as leniently as people and models write it. Every scalar stays a string."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from tui.base.files import too_big
from tui.base.nesting import DEPTH_LIMIT, too_deep
from tui.base.problem import file_problem
from tui.base.words import tr

LIMIT = 64 * 1024
_OPENING = re.compile(r"\s*^-{3,}[ \t]*\r?\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_FIELD = re.compile(r"^([A-Za-z_][\w-]*)[ \t]*[:：](.*)", re.MULTILINE)
_QUOTED = re.compile(r"""(["'])(.*)\1(?:\s+#.*)?""")


class FrontMatter(NamedTuple):
    """Offsets into the text: the fields are `text[start:end]`, and the body is `text[body:]`."""

    start: int
    end: int
    body: int


def find_block(text: str) -> FrontMatter | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    return FrontMatter(opening.end(), closing.start(), closing.end()) if opening and closing else None


def read_fields(block: str, path: Path) -> dict[str, Any]:
    """The fields, with keys in lower case. What is not valid YAML is read line by line."""
    import yaml

    if len(block.encode()) > LIMIT:
        raise too_big(f"{path} (front matter)", LIMIT)
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        if "*" in block or len(block) > 2 * DEPTH_LIMIT:  # Anything else has no room for an alias or that depth.
            depth = 0
            for event in yaml.parse(block, loader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
                if depth > DEPTH_LIMIT:
                    raise too_deep(path)
                if isinstance(event, yaml.AliasEvent) and f"&{event.anchor}" in block:
                    raise file_problem(
                        path, tr("YAML aliases are not read; write the value out", "YAML のエイリアスは使えません")
                    )
        fields = yaml.load(block, loader)
    except yaml.YAMLError:
        fields = None
    if not isinstance(fields, dict):
        fields = {key: _unquoted(value.strip()) for key, value in _FIELD.findall(block)}
    return {str(key).lower(): value for key, value in fields.items()}


def _unquoted(value: str) -> str:
    return quoted[2] if (quoted := _QUOTED.fullmatch(value)) else value
