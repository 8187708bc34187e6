"""Asking git, without disturbing whoever is working in the repository."""

import os
import subprocess
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.problem import file_problem, naming
from tui.base.words import tr

# A repository's own configuration can name programs for git to run; reading it must run none of them.
_QUIET = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "core.quotePath=false", "--no-pager")
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class Commit(NamedTuple):
    sha: str
    at: datetime
    subject: str
    files: tuple[str, ...]
    """Relative to the working tree; empty unless `--name-only` was asked for."""


def git(tree: Path, *arguments: str, timeout: float = 5.0) -> str | None:
    """Standard output, or None when git says no (no repository, no commits). Absent or slow git is a Problem."""
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    with naming("git"):
        try:
            done = subprocess.run(
                ["git", "-C", str(tree), *_QUIET, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
                env=environment | {"GIT_OPTIONAL_LOCKS": "0"},
            )
        except subprocess.TimeoutExpired as error:
            raise file_problem(tree, tr("git did not answer in time", "git が時間内に応答しませんでした")) from error
    return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def commits(tree: Path, *arguments: str, timeout: float = 5.0) -> list[Commit]:
    """`git log ARGUMENTS`, newest first, with commit times."""
    found = []
    output = git(tree, "log", "--format=%x00%H %ct %s", *arguments, timeout=timeout) or ""
    for record in output.split("\0")[1:]:
        head, *files = record.split("\n")
        sha, seconds, subject = head.split(" ", 2)
        found.append(
            Commit(sha, datetime.fromtimestamp(int(seconds)).astimezone(), subject, tuple(filter(None, files)))
        )
    return found
