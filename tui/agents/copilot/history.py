"""Where Copilot CLI's sessions are: `session-state/ID/events.jsonl`, which holds their subagents' work too."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tui.agents.adapter import Status
from tui.agents.copilot.folders import events_file, sessions_folder
from tui.agents.jsonl import file_source, names_in
from tui.base.files import MB, read_text, signature
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.records.sessions.facts import Reading, Source

_RECENT = 300
"""How many sessions a hook looks through for those of its project."""


def folder() -> Path:
    return Path(sessions_folder())


def sources(near: Sequence[Path] = ()) -> Iterator[Source]:
    top = sessions_folder()
    found = [source for name in names_in(top) if (source := file_source(f"{top}/{name}/events.jsonl", encodable(name)))]
    if near:
        recent = sorted(found, key=lambda source: source.changed, reverse=True)[:_RECENT]
        found = [source for source in recent if any(map(workspace_of(source).__contains__, map(str, near)))]
    return map(_with_name, found)


def sources_of(status: Status) -> Iterator[Source]:
    if source := file_source(status.history or events_file(status.id), status.id):
        yield _with_name(source)


def _workspace_file(source: Source) -> str:
    return f"{os.path.dirname(source.path)}/workspace.yaml"


def _with_name(source: Source) -> Source:
    """A session is renamed in the other file alone."""
    return source._replace(version=f"{source.version} {signature(_workspace_file(source))}")


def workspace_of(source: Source) -> str:
    with suppress(Problem):
        return read_text(Path(_workspace_file(source)), MB)
    return ""


def read(source: Source, cursor: bytes) -> Reading:
    from tui.agents.copilot.reader import read_on

    return read_on(source, cursor, workspace_of(source))
