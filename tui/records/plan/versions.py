"""A plan as git remembers it."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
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


def texts_at(tree: Path, name: str, revisions: Sequence[str]) -> Iterator[str | None]:
    """The file's text at each revision, from one process. None where it is absent or unreadable."""
    import subprocess

    wanted = b"".join(os.fsencode(f"{revision}:{name}\n") for revision in revisions if "\n" not in name)
    output = io.BytesIO()
    # Not through `git()`, which decodes as UTF-8: a plan may be UTF-16, and sizes here are counted in bytes.
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["git", f"--git-dir={git_folder(tree)}", "cat-file", "--batch"]
        output = io.BytesIO(subprocess.run(command, input=wanted, capture_output=True, timeout=5).stdout)
    for _ in revisions:
        size = output.readline().rpartition(b" ")[2].strip()
        raw = output.read(int(size) + 1)[:-1] if size.isdigit() else None
        try:
            yield None if raw is None or len(raw) > FILE_LIMIT else decode(raw, name).text
        except Problem:
            yield None
