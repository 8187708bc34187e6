"""The user's own commits in a repository, on any local branch."""

import math
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.base.git import Commit, commit_time, git, log
from tui.base.problem import Problem
from tui.base.project import git_folder
from tui.records.plan.finding import modified
from tui.records.scope import Scope

# What is left of `--all` without the refs is the HEAD of each worktree, which may be on no branch.
_LOCAL_WORK = ("--exclude=refs/*", "--all", "--branches", "--no-merges", "--name-only")


def own_commits(main: Path, start: datetime, end: datetime, scope: Scope) -> list[Commit]:
    """Oldest first, by the time of writing, which a rebase keeps. One that touches an excluded file is left out."""
    if not _refs_changed(main, start.timestamp()):
        return []
    since = f"--since=@{max(0, math.floor(start.timestamp()))} +0000"
    records = log(main, "%H%n%at%n%an%n%ae%n%s", since, *_LOCAL_WORK)
    name, email = identity(main) if records else ("", "")
    found = {}
    for text, files in records:
        sha, seconds, author, address, subject = text.split("\n", 4)
        at = commit_time(seconds)
        is_own = not email or address.casefold() == email.casefold() or author == name
        if is_own and start <= at < end and not any(scope.hides(f"{main}/{file}") for file in files):
            # A commit that was cherry-picked or rebased onto a second branch is still one piece of work.
            found[at, subject, files] = Commit(sha, at, subject, files)
    return sorted(found.values(), key=lambda commit: commit.at, reverse=True)[::-1]


def identity(main: Path) -> tuple[str, str]:
    """Empty where git has not been told who the user is; then every commit counts."""
    try:
        name, _, rest = (git(main, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or "").partition(" <")
    except Problem:
        return "", ""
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
