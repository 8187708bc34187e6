"""Where Gemini CLI's chats are: `tmp/PROJECT/chats/session-TIME-ID.jsonl`, and a subagent's in `chats/PARENT/`."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tui.agents.adapter import Status
from tui.agents.gemini.folders import folder as folder
from tui.agents.gemini.folders import project_folders, root_of, subagents
from tui.agents.jsonl import file_source, names_in
from tui.records.sessions.facts import Reading, Source

_CHAT = re.compile(r"(session-.+)\.jsonl?")


def _chats(projects: Iterable[str], ending: str = "") -> list[Source]:
    """One for each session: an upgrade copies a project's folder, and a resume turns a `.json` into a `.jsonl`."""
    copies: dict[str, list[Source]] = {}
    for project in projects:
        for name in names_in(f"{project}/chats"):
            chat = _CHAT.fullmatch(name)
            if chat and chat[1].endswith(ending) and (source := file_source(f"{project}/chats/{name}")):
                copies.setdefault(chat[1], []).append(source)
    return [max(same, key=lambda each: (each.path[-1] == "l", each.size, each.changed)) for same in copies.values()]


def sources(near: Sequence[Path] = ()) -> Iterator[Source]:
    trees = tuple(os.path.join(tree, "") for tree in near)
    projects = [project for project in project_folders() if not trees or f"{root_of(project)}/".startswith(trees)]
    yield from _chats(projects)
    for chats in (f"{project}/chats" for project in projects):
        yield from (source for name in names_in(chats) if "." not in name for source in subagents(chats, name))


def sources_of(status: Status) -> Iterator[Source]:
    """Only the folder of the path that a hook names is certain: on a resume, the file is a stray one."""
    projects = [str(Path(status.history).parent.parent)] if status.history else project_folders()
    yield from _chats(projects, f"-{status.id[:8]}")
    for project in projects if "/" not in status.id else ():
        yield from subagents(f"{project}/chats", status.id)


def read(source: Source, cursor: bytes) -> Reading:
    from tui.agents.gemini.reader import read_on

    return read_on(source, cursor)
