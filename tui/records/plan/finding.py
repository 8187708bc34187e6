"""Where a working tree keeps its plans and progress notes."""

import os
import re
from pathlib import Path

from tui.base.files import read_text
from tui.records.plan.features import parse_features
from tui.records.plan.model import Plan
from tui.records.plan.notes import latest_entry

_PLANS = re.compile(r"(plan\.md)|(plans\.md)|(feature[_-]list\.json)|(.*exec[_-]?plan.*\.md)", re.IGNORECASE)
_NOTES = re.compile(r"((?:claude-)?progress\.(?:md|txt))", re.IGNORECASE)
_IN_PLAN_FOLDER = re.compile(r"(?!(?:readme|index)\.|.*template)(.*\.md)", re.IGNORECASE)
_PLAN_FOLDERS = re.compile(r"((?:exec[_-]?)?plans)", re.IGNORECASE)
_HOMES = re.compile(r"(docs)|(\.agents?)", re.IGNORECASE)
_MOST_FROM_FOLDERS = 5


def find_plans(tree: Path) -> list[Path]:
    """Those with a well-known name first, then the most recently changed from folders of ExecPlans."""
    homes = _homes(tree)
    folders = [folder for home in homes for folder in _named(home, _PLAN_FOLDERS)]
    loose = _files([*folders, *(folder / "active" for folder in folders)], _IN_PLAN_FOLDER)
    return _files(homes, _PLANS) + sorted(loose, key=modified, reverse=True)[:_MOST_FROM_FOLDERS]


def find_notes(tree: Path) -> Path | None:
    return max(_files(_homes(tree), _NOTES), key=modified, default=None)


def is_notes(file: str) -> bool:
    return bool(_NOTES.fullmatch(file.rpartition("/")[2]))


def read_plan(path: Path) -> Plan:
    """Raises a Problem for a file that is unreadable, broken or in conflict."""
    return parse_plan(read_text(path), path)


def notes_as_plan(path: Path) -> Plan:
    """Progress notes that were asked for by name: the whole file is the progress section."""
    plan = read_plan(path)
    return plan._replace(progress=latest_entry(plan.text.splitlines()))


def parse_plan(text: str, path: Path) -> Plan:
    if path.suffix.lower() == ".json":
        return parse_features(text, path)
    from tui.records.plan.markdown import parse_markdown  # Its patterns take a while to compile.

    return parse_markdown(text, path)


def modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _homes(tree: Path) -> list[Path]:
    return [tree, *_named(tree, _HOMES)]


def _files(folders: list[Path], name: re.Pattern[str]) -> list[Path]:
    """Each file once, however many links lead to it."""
    found: dict[str, Path] = {}
    for path in (path for folder in folders for path in _named(folder, name) if os.path.isfile(path)):
        found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def _named(folder: Path, name: re.Pattern[str]) -> list[Path]:
    """In the order of the pattern's groups."""
    try:
        matches = [match for entry in os.listdir(folder) if (match := name.fullmatch(entry))]
    except OSError:
        return []
    return [folder / match[0] for match in sorted(matches, key=lambda match: (match.lastindex, match[0]))]
