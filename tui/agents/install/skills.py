"""Our skills in an agent's skills folder. One that we did not write, or that was edited since, is never touched."""

import os
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui.agents.install.commands import itako_command
from tui.base.files import MB, locked, make_private_folder, read_text, write_atomic
from tui.base.plain import encodable
from tui.base.problem import Problem, naming, tilde
from tui.base.words import tr

_SHIPPED = Path(__file__).parent.parent / "skills"
_SEAL = re.compile(r"\n<!-- itako-tui \w{8}: [^\n]* -->\n\Z")


def _sealed(text: str) -> str:
    return f"{text}\n<!-- itako-tui {zlib.crc32(text.encode()):08x}: once you edit this file, it is left alone -->\n"


class SkillChange(NamedTuple):
    to_write: Mapping[Path, str] = {}
    to_remove: Sequence[Path] = ()
    left_alone: Sequence[Path] = ()

    @property
    def is_empty(self) -> bool:
        return not self.to_write and not self.to_remove

    def describe(self) -> list[str]:
        kinds = (
            (self.to_write, tr("write skill", "スキルを書き込み")),
            (self.to_remove, tr("remove skill", "スキルを削除")),
            (self.left_alone, tr("left alone, since that name is yours", "同名のものがあるため変更しません")),
        )
        return [f"{words}: {tilde(path.parent)}" for paths, words in kinds for path in paths]

    def apply(self) -> None:
        for path, text in self.to_write.items():
            with locked(make_private_folder(path.parent)):
                write_atomic(path, text.encode())
        for path in self.to_remove:
            with naming(path):
                path.unlink(missing_ok=True)
            with suppress(OSError):  # Something of the user's is in it.
                path.parent.rmdir()
                path.parents[1].rmdir()


def installation(folder: Path, is_in_use: Callable[[str], bool] = lambda _: False) -> SkillChange:
    """`is_in_use` says whether a skill of that name would hide something else of the user's."""
    ours = _installed(folder)
    shipped = {
        folder / source.stem / "SKILL.md": _sealed(encodable(read_text(source).replace("{itako}", itako_command())))
        for source in sorted(_SHIPPED.glob("*.md"))
    }
    taken = [path for path in shipped if path not in ours and (_is_taken(path.parent) or is_in_use(path.parent.name))]
    to_write = {path: skill for path, skill in shipped.items() if path not in taken and ours.get(path) != skill}
    return SkillChange(to_write, [path for path in ours if path not in shipped], taken)


def removal(folder: Path) -> SkillChange:
    return SkillChange(to_remove=list(_installed(folder)))


def _installed(folder: Path) -> dict[Path, str]:
    """The skills that are still exactly as some version of ours wrote them."""
    found = {}
    for path in sorted(folder.glob("*/SKILL.md")):
        with suppress(Problem):
            text = read_text(path, MB)
            if text == _sealed(_SEAL.sub("", text)):
                found[path] = text
    return found


def _is_taken(place: Path) -> bool:
    with naming(place):
        return bool(os.listdir(place)) if os.path.isdir(place) else os.path.lexists(place)
