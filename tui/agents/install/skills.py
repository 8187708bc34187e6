"""Our skills in the user's skills folder. One that we did not write, or that was edited since, is never touched."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from tui.agents.install.commands import itako_command
from tui.base import places
from tui.base.files import MB, locked, make_private_folder, read_text, write_atomic
from tui.base.problem import Problem, naming

_SHIPPED = Path(__file__).parent.parent / "skills"
_SEAL = re.compile(r"\n<!-- itako-tui \w{8}: [^\n]* -->\n\Z")


def _folder() -> Path:
    return places.claude_config_folder() / "skills"


def _sealed(text: str) -> str:
    return f"{text}\n<!-- itako-tui {zlib.crc32(text.encode()):08x}: once you edit this file, it is left alone -->\n"


def shipped() -> dict[Path, str]:
    """Where each skill goes, and its text for this installation."""
    return {
        _folder() / source.stem / "SKILL.md": _sealed(read_text(source).replace("{itako}", itako_command()))
        for source in sorted(_SHIPPED.glob("*.md"))
    }


def installed() -> dict[Path, str]:
    """The skills that are still exactly as some version of ours wrote them."""
    found = {}
    for path in sorted(_folder().glob("*/SKILL.md")):
        with suppress(Problem):
            text = read_text(path, MB)
            if text == _sealed(_SEAL.sub("", text)):
                found[path] = text
    return found


def is_taken(path: Path) -> bool:
    """Whether the name is in use, by a skill or by a slash command that a skill would hide."""
    command = places.claude_config_folder() / "commands" / f"{path.parent.name}.md"
    with naming(path.parent):
        in_use = bool(os.listdir(path.parent)) if os.path.isdir(path.parent) else os.path.lexists(path.parent)
    return in_use or os.path.lexists(command)


def write(path: Path, text: str) -> None:
    with locked(make_private_folder(path.parent)):
        write_atomic(path, text.encode())


def remove(path: Path) -> None:
    with naming(path):
        path.unlink(missing_ok=True)
    with suppress(OSError):  # Something of the user's is in it.
        path.parent.rmdir()
        _folder().rmdir()
