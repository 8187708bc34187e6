"""Finding logs, and what their first lines say."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
import webencodings

from tui.base import places
from tui.base.problem import file_problem, naming
from tui.base.project import Project
from tui.base.words import tr
from tui.records.front_matter import find_block

_HEAD = 64 * 1024
_STAMP = re.compile(r"^(?:\d{4}-\d\d-\d\d|\d{4,14})(?:[_T-]\d{4,6})?[-_]")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t\xa0\u3000]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")


class Listed(NamedTuple):
    """A log as its folder lists it. It sorts by age, and is many times quicker to make than a path or a datetime."""

    seconds: float
    name: str
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / self.name

    @property
    def modified(self) -> datetime:
        return datetime.fromtimestamp(self.seconds).astimezone()


class Head(NamedTuple):
    title: str
    """The first heading, or an empty string. Pass it through `one_line` before showing it."""
    project: Path | None
    """The `Project.main` that it belongs to, since two projects can share a folder. None if it names none."""
    private: bool
    """Its agent read the chart, so only the user sees it."""
    of_a_session: bool
    """It is the report that we keep of a session."""


def logs_folder(project: Project) -> Path:
    return places.logs_home() / project.slug


def log_folders() -> list[Path]:
    home = places.logs_home()
    with naming(home), suppress(FileNotFoundError), os.scandir(home) as entries:
        return sorted(home / entry.name for entry in entries if os.path.isdir(entry) and entry.name[0] != ".")
    return []


def owner_note(log: Path) -> Path:
    """Where we keep the project of a log that was saved word for word, and so cannot name it."""
    return places.state_folder() / "logs" / log.parent.name / log.name


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def unstamped(name: str) -> str:
    return _STAMP.sub("", name)


def listed(folder: Path, prefix: str = "") -> list[Listed]:
    """In no order. `prefix` matches the start of a name, or of what follows its stamp."""
    found, prefix = [], _folded(prefix)
    with naming(folder), suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name.startswith(".") or (prefix and not _starts_with(_folded(name), prefix)):
                continue
            try:
                if entry.is_file():
                    found.append(Listed(entry.stat().st_mtime, name, folder))
            except OSError:  # Removed meanwhile, or a loop of links.
                continue
    return found


def _starts_with(name: str, prefix: str) -> bool:
    return name.startswith(prefix) or unstamped(name).startswith(prefix)


def find_log(folder: Path, name: str, otherwise: Iterator[Path]) -> Path:
    """By file name, by a path under `~/cclogs`, or else the first of `otherwise`."""
    if os.sep in name:
        path = Path(os.path.normpath(folder / os.path.expanduser(name)))
        homes = (places.logs_home(), folder)
        if not any(Path(os.path.realpath(path)).is_relative_to(os.path.realpath(home)) for home in homes):
            raise file_problem(path, tr("not under ~/cclogs, so not a log", "~/cclogs の外にあり、ログではありません"))
        return path
    for exact in (name, f"{name}.md"):
        if os.path.isfile(folder / exact):
            return folder / exact
    if name and (found := next(otherwise, None)):
        return found
    raise file_problem(
        folder / name, tr("no such log; `itako-tui logs` lists them", "見つかりません。`itako-tui logs` で一覧できます")
    )


def _head(path: Path) -> str:
    """The start of a text file; empty for anything else."""
    with suppress(OSError):
        if path.is_file():
            with open(path, "rb") as file:
                text: str = webencodings.decode(file.read(_HEAD), webencodings.UTF8)[0]
            return "" if "\0" in text else re.sub(r"\r\n?", "\n", text)
    return ""


def head_of(path: Path) -> Head:
    text = _head(path)
    block = find_block(text)
    front = text[block.start : block.end] if block else ""
    private = re.search(r"(?mi)^chart: *true\s*$", front) is not None
    return Head(_title(text[block.body if block else 0 :]), _project(path, front), private, "\nsession: " in front)


def title_of(path: Path) -> str:
    return head_of(path).title


def project_of(path: Path) -> Path | None:
    return head_of(path).project


def _title(text: str) -> str:
    fence = previous = ""
    for line in text.splitlines():
        marks = _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) and line.strip() == marks[1] else fence
        elif marks:
            fence = marks[1]
        elif heading := _HEADING.match(line):
            title = heading[1].strip()
            return title.rstrip("#").rstrip() if title.rstrip("#").endswith(" ") else title
        elif previous and _UNDERLINE.fullmatch(line):
            return previous
        previous = "" if fence or marks else line.strip()
    return ""


def _project(path: Path, front: str) -> Path | None:
    # An editor that tidies front matter, such as Obsidian, takes the quotes off.
    if named := re.search(r"""(?m)^project: +(?:("/.*")|'(/.*)'|(/.*?))\s*$""", front):
        with suppress(msgspec.DecodeError):
            return Path(msgspec.json.decode(named[1], type=str) if named[1] else named[2] or named[3])
    with suppress(OSError):
        return Path(os.fsdecode(owner_note(path).read_bytes()))
    return None
