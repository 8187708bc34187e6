"""The user's own commits in a repository, on any local branch."""

import math
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.base.git import Commit, git
from tui.base.problem import file_problem
from tui.base.project import git_folder
from tui.base.words import tr
from tui.records.plan.finding import modified
from tui.records.scope import Scope

# What is left of `--all` without the refs is the HEAD of each worktree, which may be on no branch.
_LOCAL_WORK = ("--exclude=refs/*", "--all", "--branches", "--no-merges", "--name-only", "--no-renames")


def own_commits(main: Path, start: datetime, end: datetime, scope: Scope) -> list[Commit]:
    """Oldest first, by the time of writing, which a rebase keeps. One that touches an excluded file is left out."""
    if not _refs_changed(main, start.timestamp()):
        return []
    since = f"--since=@{max(0, math.floor(start.timestamp()))} +0000"
    output = git(main, "log", "--format=%x00%H%n%at%n%an%n%ae%n%s", since, *_LOCAL_WORK)
    if output is None:
        cause = tr("git cannot read its history; try `git log` there", "履歴を読めません。`git log` で確認してください")
        raise file_problem(main, cause)
    name, email = identity(main) if output else ("", "")
    found = {}
    for record in output.split("\0")[1:]:
        sha, seconds, author, address, subject, *lines = record.split("\n")
        files = tuple(line.strip('"') for line in lines if line)
        is_own = not email or address.casefold() == email.casefold() or author == name
        in_range = seconds.isdigit() and start.timestamp() <= int(seconds) < end.timestamp()
        if is_own and in_range and not any(scope.hides(f"{main}/{file}") for file in files):
            # A commit that was cherry-picked or rebased onto a second branch is still one piece of work.
            found[seconds, subject, files] = Commit(
                sha, datetime.fromtimestamp(int(seconds)).astimezone(), subject, files
            )
    return sorted(found.values(), key=lambda commit: commit.at, reverse=True)[::-1]


def identity(main: Path) -> tuple[str, str]:
    """Empty where git has not been told who the user is; then every commit counts."""
    name, _, rest = (git(main, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or "").partition(" <")
    return name, rest.partition(">")[0]


def _refs_changed(main: Path, since: float) -> bool:
    """Git changes a ref by a rename, so the times of the folders tell."""
    common = git_folder(main)
    with suppress(OSError):
        common /= os.fsdecode((common / "commondir").read_bytes()).strip()
    branches = (Path(folder) for folder, _, _ in os.walk(common / "refs/heads"))
    others = (common / name for name in ("HEAD", "packed-refs", "reftable"))
    # Some file systems keep times only to two seconds.
    return any(modified(path) >= since - 2 for path in (*others, *branches, *common.glob("worktrees/*/HEAD")))
