"""Personas: Claude Code agent files, with the built-in voice's lines in their front matter."""

import glob
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tui.base import places, words
from tui.base.files import MB, exists, read_text
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.front_matter import find_block, read_fields

DEFAULT, PLAIN = "itako", "plain"
# Inside the package in a wheel; beside it in a checkout.
_PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = _PACKAGE / "personas" if (_PACKAGE / "personas").is_dir() else _PACKAGE.parent / "personas"


class Persona(NamedTuple):
    name: str
    description: str
    model: str
    color: str
    prompt: str
    lines: Mapping[str, tuple[str, ...]]
    path: Path


def read_persona(path: Path) -> Persona:
    import frontmatter

    class Lenient(frontmatter.default_handlers.BaseHandler):
        """Claude Code loads files whose front matter is not valid YAML."""

        def __init__(self) -> None:
            pass

        def split(self, text: str) -> tuple[str, str]:
            block = find_block(text)
            return (text[block.start : block.end], text[block.body :]) if block else ("", text)

        def load(self, fm: str, **_: object) -> dict[str, Any]:
            return read_fields(fm, path)

    fields, prompt = frontmatter.parse(read_text(path, MB).replace("\r", "\n"), handler=Lenient())
    name, description, model, color = (
        str(fields.get(key, "")).strip() for key in ("name", "description", "model", "color")
    )
    return Persona(name or path.stem, description, model, color, prompt, _lines(fields.get("lines", {}), path), path)


def _lines(written: object, path: Path) -> dict[str, tuple[str, ...]]:
    if isinstance(written, dict):
        lines = {key: (value,) if isinstance(value, str) else tuple(value) for key, value in written.items()}
        if all(isinstance(line, str) for variants in lines.values() for line in variants):
            return {key: variants for key, variants in lines.items() if any(variants)}
    raise file_problem(
        path,
        tr(
            "`lines` must be valid YAML that gives each key a list of quoted sentences",
            "`lines` は、キーごとに文のリストを並べた正しい YAML で書いてください",
        ),
    )


def _shipped(name: str) -> Path:
    return _SHIPPED / f"{name}.{words.language()}.md"


def persona_files(root: Path | None) -> dict[str, Path]:
    """By the name that the `persona` setting takes. The root's own file wins over a shipped one."""
    found = {name: _shipped(name) for name in (DEFAULT, PLAIN)}
    folders = [places.settings_file().with_name("personas"), *([root / ".claude" / "agents"] if root else [])]
    # Not `Path.glob`, which raises behind a folder that cannot be entered.
    paths = (folder / name for folder in folders for name in sorted(glob.glob("*.md", root_dir=folder)))
    return found | {path.stem: path for path in paths}


def choose_persona(setting: str, root: Path | None) -> Persona:
    """With a line for everything: its own, else those of the shipped persona of its name, else the plain ones."""
    persona = read_persona(_find(setting or DEFAULT, root))
    lender = _shipped(DEFAULT if persona.name.lower() == DEFAULT else PLAIN)
    return (
        persona if persona.path == lender else persona._replace(lines={**read_persona(lender).lines, **persona.lines})
    )


def _find(name: str, root: Path | None) -> Path:
    known = persona_files(root)
    if os.sep in name or name.endswith(".md"):
        return (root or Path.home()) / os.path.expanduser(name)
    if path := known.get(name) or known.get(name.lower()):
        return path
    if exists(path := places.claude_config_folder() / "agents" / f"{name}.md"):
        return path
    raise _unknown(name, ", ".join(known))


def _unknown(name: str, known: str) -> Problem:
    return file_problem(
        places.settings_file(),
        tr(
            f'`persona`: there is no "{name}"; give a path or one of: {known}',
            f"`persona`: 「{name}」が見つかりません。パスか、次のどれかを指定してください: {known}",
        ),
    )
