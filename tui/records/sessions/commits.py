"""Which commits a session made. The reflog knows a commit that was made here from one that was pulled."""

import math
import os
import re
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tui.base.problem import Problem
from tui.base.project import git_folder
from tui.records.scope import Scope
from tui.records.sessions.facts import Shell
from tui.records.sessions.session import SessionCommit
from tui.records.sessions.text import captured_line

_MOST_COMMITS = 5000
_MOST_FILES_KEPT = 50
_MADE_HERE = re.compile(r"(commit(?: \([\w -]+\))?|cherry-pick|revert): (.*)")


class Reflogs:
    """Asks git once for each working tree, and not at all where nothing has moved."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._known: dict[tuple[Path, str], tuple[float, list[SessionCommit]]] = {}

    def made_in(self, tree: Path, since: float) -> list[SessionCommit]:
        own = git_folder(tree)
        # Some file systems keep times only to two seconds, and the clock may have been set back.
        moved = any(_changed(own / name) >= since - 2 for name in ("logs/HEAD", "reftable")) or since > time.time()
        return self._made(tree, "HEAD", since) if moved else []

    def made_on_branches(self, main: Path, since: float) -> list[SessionCommit]:
        """A worktree's reflog goes with it, but that of its branch stays."""
        return self._made(main, "--branches", since) if os.path.isdir(main) else []

    def _made(self, tree: Path, refs: str, since: float) -> list[SessionCommit]:
        known_since, made = self._known.get((tree, refs), (math.inf, []))
        if since < known_since:
            self._known[tree, refs] = _, made = since, self._ask(tree, refs, since)
        return [commit for commit in made if commit.at >= int(since)]

    def _ask(self, tree: Path, refs: str, since: float) -> list[SessionCommit]:
        from tui.base.git import commit_time, log

        made = []
        options = ("-g", f"-{_MOST_COMMITS}", f"--since=@{int(since)} +0000", "--name-only", refs, "--")
        only = (f"--grep-reflog=^{action}" for action in ("commit", "cherry-pick", "revert"))
        with suppress(Problem):
            for text, files in reversed(log(tree, "%H %ct %P:%gs", *only, *options, timeout=self._timeout)):
                head, _, entry = text.partition(":")
                if action := _MADE_HERE.fullmatch(entry):
                    sha, seconds, parent = head.split(" ", 2)
                    at, subject = commit_time(seconds).timestamp(), captured_line(action[2])
                    made.append(SessionCommit(sha, at, subject, files, parent[:12], "amend" in action[1]))
        return made


def _changed(path: Path) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def is_own(
    commit: SessionCommit,
    shells: Sequence[Shell],
    files: Collection[str],
    others_committing: Callable[[float], bool],
    others_files: Callable[[], Collection[str]],
) -> bool:
    """It was made while a command of the session ran, and its files and that command's text do not speak against it."""
    if any(shell.sha and commit.sha.startswith(shell.sha) for shell in shells):
        return True
    running = [shell for shell in shells if int(shell.at) <= commit.at <= (shell.until or math.inf) and not shell.sha]
    has_own_files = any(name in files for name in commit.files)
    if any(shell.commits for shell in running):
        return has_own_files or not any(name in others_files() for name in commit.files)
    # A script may have made it. A server that is still running in the background is no script.
    return has_own_files and any(shell.until for shell in running) and not others_committing(commit.at)


def merged(
    known: Iterable[SessionCommit], found: Iterable[SessionCommit], shells: Iterable[Shell]
) -> tuple[SessionCommit, ...]:
    """What was known stays, since a reflog can be deleted. What git says replaces what a command's output said."""
    commits = {commit.sha[:7]: commit for commit in (*known, *found)}
    for shell in shells:
        if shell.sha:
            told = SessionCommit(shell.sha, shell.until or shell.at, shell.subject, amends=shell.amends)
            commits.setdefault(shell.sha[:7], told)
    return tuple(sorted(commits.values(), key=lambda commit: int(commit.at)))


def shortened(commit: SessionCommit, tree: Path, scope: Scope) -> SessionCommit:
    """An excluded file stays among those that are kept, so that the commit stays hidden."""
    if len(commit.files) <= _MOST_FILES_KEPT:
        return commit
    files = sorted(commit.files, key=lambda name: not scope.excludes(tree / name))
    return replace(commit, files=tuple(files[:_MOST_FILES_KEPT]))
