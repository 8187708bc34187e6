"""Gemini CLI's folders: one for each project, with its chats."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tui.agents.jsonl import file_source, names_in
from tui.base.files import read_text
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.records.sessions.facts import Source


def own_folder() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def folder() -> Path:
    return own_folder() / "tmp"


def project_folders() -> list[str]:
    top = str(folder())
    return [f"{top}/{name}" for name in names_in(top)]


def root_of(project: str) -> str:
    """The folder that it was started in. Before version 0.29 there is only that path's hash."""
    with suppress(Problem):
        return read_text(Path(project, ".project_root"), 65536).strip()
    return ""


def subagents(chats: str, session: str) -> Iterator[Source]:
    paths = (f"{chats}/{session}/{name}" for name in names_in(f"{chats}/{session}") if name.endswith(".jsonl"))
    return filter(None, (file_source(path, encodable(session)) for path in paths))
