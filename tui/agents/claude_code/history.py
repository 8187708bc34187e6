"""Where Claude Code's transcripts are: `projects/SLUG/SESSION.jsonl`, with those of subagents below or beside."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tui.agents.adapter import Status
from tui.agents.jsonl import file_source, names_in
from tui.base import places
from tui.base.plain import encodable
from tui.records.sessions.facts import Reading, Source

_LONGEST_SLUG = 200


def folder() -> Path:
    return places.claude_config_folder() / "projects"


def _slug(cwd: str) -> str:
    """A longer one goes on with a hash."""
    return re.sub("[^A-Za-z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", cwd)[:_LONGEST_SLUG]


def _projects() -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return os.listdir(folder())
    return []


def sources(near: Sequence[Path] = ()) -> Iterator[Source]:
    top, slugs = str(folder()), tuple(_slug(str(tree)) for tree in near) or ""
    for project in (f"{top}/{name}" for name in _projects() if name.startswith(slugs)):
        for name in names_in(project):
            if not name.endswith(".jsonl"):
                yield from _subagents(f"{project}/{name}/subagents", encodable(name))
            elif source := file_source(f"{project}/{name}", "" if name.startswith("agent-") else encodable(name[:-6])):
                yield source


def sources_of(status: Status) -> Iterator[Source]:
    """A transcript moves to another project's folder when its session enters a worktree."""
    top = str(folder())

    def paths() -> Iterator[str]:
        yield status.history
        if "/" not in status.id:
            yield f"{top}/{_slug(status.cwd)}/{status.id}.jsonl"
            yield from (f"{top}/{name}/{status.id}.jsonl" for name in _projects())

    if source := next(filter(None, (file_source(path, status.id) for path in paths() if os.path.isfile(path))), None):
        yield source
        yield from _subagents(f"{source.path.removesuffix('.jsonl')}/subagents", status.id)


def _subagents(place: str, session: str, depth: int = 3) -> Iterator[Source]:
    for name in names_in(place):
        if name.startswith("agent-") and name.endswith(".jsonl"):
            yield from filter(None, [file_source(f"{place}/{name}", session)])
        elif "." not in name and depth:
            yield from _subagents(f"{place}/{name}", session, depth - 1)


def read(source: Source, cursor: bytes) -> Reading:
    from tui.agents.claude_code.reader import read_on

    return read_on(source, cursor)
