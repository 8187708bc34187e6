"""A plan as git remembers it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from tui.base.files import FILE_LIMIT, decode
from tui.base.problem import Problem
from tui.base.project import Project, git_folder


def in_tree(tree: Path, path: Path) -> str | None:
    """The name that git knows a file by, or None when it (or what it links to) lies outside."""
    real = Path(os.path.realpath(path))
    return str(real.relative_to(tree)) if real.is_relative_to(tree) else None


def is_mid_operation(project: Project) -> bool:
    """While a rebase or merge is under way, HEAD is not what the files should be compared with."""
    marks = ("rebase-merge", "rebase-apply", "MERGE_HEAD")
    return project.in_git and any((git_folder(project.tree) / mark).exists() for mark in marks)


def texts_at(tree: Path, names: Sequence[str]) -> Iterator[str | None]:
    """The text of each `REVISION:PATH`, as `read_text` would give it. None where it is absent or unreadable."""
    from tui.base.git import blobs

    for raw in blobs(tree, names):
        try:
            yield None if raw is None or len(raw) > FILE_LIMIT else decode(raw, "").text.replace("\r\n", "\n")
        except Problem:
            yield None
