"""A git repository with a past, made in a few processes however many commits it has."""

import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.git import git
from tui.base.problem import naming
from tui.index.commits import identity


class DemoCommit(NamedTuple):
    at: datetime
    subject: str
    files: Mapping[str, str]


def make_repository(tree: Path, changes: Sequence[DemoCommit]) -> None:
    """`changes` are oldest first. Each file is left as its last change made it, with that change's time."""
    with naming(tree):
        tree.mkdir(parents=True, exist_ok=True)
    git(tree, "init", "-q", "--template=", "-b", "main")
    git(tree, "config", "user.name", "demo")
    git(tree, "config", "user.email", "demo@example.com")
    author = "{} <{}>".format(*identity(tree))
    git(tree, "fast-import", "--quiet", given="".join(_commit(change, author) for change in changes).encode())
    git(tree, "read-tree", "--reset", "-u", "main")
    for name, at in {name: change.at for change in changes for name in change.files}.items():
        backdate(tree / name, at)


def backdate(path: Path, at: datetime) -> None:
    with naming(path):
        os.utime(path, (at.timestamp(), at.timestamp()))


def _commit(change: DemoCommit, author: str) -> str:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    files = "".join(f"M 644 inline {name}\n{data(text)}" for name, text in change.files.items())
    stamp = f"{int(change.at.timestamp())} {change.at:%z}"
    return f"commit refs/heads/main\ncommitter {author} {stamp}\n{data(change.subject)}{files}"
