"""The user's own commits in a repository, on any local branch. Git is asked only after a ref has changed."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.files import signature
from tui.base.git import commit_time, git, log
from tui.base.matching import fold
from tui.base.plain import encodable
from tui.base.problem import Problem
from tui.base.project import common_git_folder
from tui.index.database import Database, Tables, forget_folders, settled_version, with_index, writing
from tui.records.scope import Scope

MOST_WALKED = 20_000
TRUNKS = ("main", "master", "trunk", "develop")
# What is left of `--all` without the refs is the HEAD of each worktree, which may be on no branch.
_LOCAL_WORK = ("--exclude=refs/*", "--all", "--branches", "--decorate=short", "--decorate-refs=refs/heads/")
_TABLES = Tables(
    "commit",
    """
    CREATE TABLE commit_repositories (folder BLOB PRIMARY KEY, version TEXT, since INT);
    CREATE TABLE commit_rows (folder BLOB, seconds INT, sha TEXT, subject TEXT, branch TEXT, folded TEXT);
    CREATE INDEX commit_rows_by_time ON commit_rows (folder, seconds);
    CREATE TABLE commit_files (folder BLOB, sha TEXT, names TEXT, PRIMARY KEY (folder, sha))
    """,
)


class OwnCommit(NamedTuple):
    sha: str
    at: datetime
    """When it was written, which a rebase keeps."""
    subject: str
    branch: str
    """Empty on the main branch, into which it may have been merged, and on none."""


class _Logged(NamedTuple):
    sha: str
    parents: str
    tips: str
    written: str
    name: str
    email: str
    subject: str


def own_commits(main: Path, start: datetime, end: datetime, scope: Scope) -> list[OwnCommit]:
    """Oldest first. One that touches or names an excluded file is left out."""
    first, last = start.timestamp(), end.timestamp()
    return _select(main, max(0, math.floor(first)), "seconds >= ? AND seconds < ?", [first, last], scope)


def commits_holding(main: Path, terms: list[str], scope: Scope) -> list[OwnCommit]:
    """Oldest first, from among the newest MOST_WALKED of all authors."""
    return _select(main, 0, " AND ".join(["instr(folded, ?)"] * len(terms)), [*map(encodable, terms)], scope)


def forget_commits(scope: Scope) -> None:
    """Those of repositories that were deleted or excluded."""
    forget_folders(_TABLES, ["commit_repositories", "commit_rows", "commit_files"], scope.excludes)


def identity(main: Path) -> tuple[str, str]:
    """Empty where git has not been told who the user is; then every commit counts."""
    try:
        name, _, rest = (git(main, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or "").partition(" <")
    except Problem:
        return "", ""
    return name, rest.partition(">")[0]


def history_version(main: Path) -> tuple[str, float]:
    """A `settled_version` of what git would answer, and when a ref last changed; 0 where there is no repository."""
    is_bare = not os.path.lexists(main / ".git")
    common = main if is_bare else common_git_folder(main)
    if is_bare and not os.path.isdir(main / "refs/heads"):
        return "", 0
    refs = list(_refs(common))
    version = settled_version([*refs, *_settings(common)])
    author = ascii([os.environ.get(f"GIT_AUTHOR_{part}") for part in ("NAME", "EMAIL")])
    return version and version + author, max((each[2] / 1e9 for each in map(signature, refs) if each), default=0)


def _select(main: Path, since: int, condition: str, values: list[object], scope: Scope) -> list[OwnCommit]:
    key, (version, changed) = os.fsencode(main), history_version(main)
    if not changed or changed < since - 2 or scope.excludes(main):  # Some file systems keep times only to two seconds.
        return []

    def job(database: Database) -> list[OwnCommit]:
        is_current = "SELECT 1 FROM commit_repositories WHERE folder = ? AND version = ? AND since <= ?"
        columns, order = "sha, seconds, subject, branch", "seconds, rowid DESC"
        select = f"SELECT {columns} FROM commit_rows WHERE folder = ? AND {condition} ORDER BY {order}", [key, *values]
        database.execute("BEGIN")
        with database:
            known = version and database.execute(is_current, [key, version, since]).fetchall()
            rows = database.execute(*select).fetchall()
        if not known:
            logged = _logged(main, since)
            with writing(database):
                _replace(database, key, version, since, logged)
                rows = database.execute(*select).fetchall()
        # A commit that was cherry-picked or rebased onto a second branch is still one piece of work.
        has_twins = len({row[1:3] for row in rows}) < len(rows)
        files = _files(database, main, [row[0] for row in rows]) if scope.globs or has_twins else {}
        found: dict[tuple[int, str, str], OwnCommit] = {}
        for sha, seconds, subject, branch in rows:
            names = files.get(sha, "")
            hidden = scope.globs and any(scope.excludes(f"{main}/{name}") for name in names.split("\0") if name)
            if not hidden and not scope.hides_line(subject, main):
                commit = OwnCommit(sha, datetime.fromtimestamp(seconds).astimezone(), scope.masked(subject), branch)
                twin = found.setdefault((seconds, subject, names), commit)
                found[seconds, subject, names] = commit if twin.branch and not branch else twin
        return list(found.values())

    return with_index(_TABLES, job)


def _logged(main: Path, since: int) -> list[tuple[int, str, str, str, str]]:
    options = (f"--max-count={MOST_WALKED}", *([f"--since=@{since} +0000"] if since else []), *_LOCAL_WORK)
    found = [_Logged(*text.split("\n", 6)) for text, _ in log(main, "%H%n%P%n%D%n%at%n%an%n%ae%n%s", *options)]
    name, email = identity(main) if found else ("", "")
    branches = _branches(found)
    return [
        (
            int(commit_time(each.written).timestamp()),
            each.sha,
            each.subject,
            branches.get(each.sha, ""),
            fold(each.subject),
        )
        for each in found
        if " " not in each.parents and (not email or each.email.casefold() == email.casefold() or each.name == name)
    ]


def _branches(found: list[_Logged]) -> dict[str, str]:
    """Each commit goes to the main branch if that holds it, and else to the oldest branch that does."""
    parents = {each.sha: each.parents.split() for each in found}
    tips = [(name.removeprefix("HEAD -> "), each.sha) for each in reversed(found) for name in each.tips.split(", ")]
    branches: dict[str, str] = {}
    for name, tip in sorted((tip for tip in tips if tip[0]), key=lambda tip: tip[0] not in TRUNKS):
        waiting = [tip]
        while waiting:
            if (sha := waiting.pop()) in parents and sha not in branches:
                branches[sha] = "" if name in TRUNKS else name
                waiting += parents[sha]
    return branches


def _replace(
    database: Database, key: bytes, version: str, since: int, rows: list[tuple[int, str, str, str, str]]
) -> None:
    database.execute("DELETE FROM commit_rows WHERE folder = ?", [key])
    database.execute("INSERT OR REPLACE INTO commit_repositories VALUES (?, ?, ?)", [key, version, since])
    database.executemany("INSERT INTO commit_rows VALUES (?, ?, ?, ?, ?, ?)", [(key, *row) for row in rows])


def _files(database: Database, main: Path, shas: list[str]) -> dict[str, str]:
    """Asked for apart, since it is slow, and a partial clone lacks the trees of other people's commits."""
    key, select = os.fsencode(main), "SELECT sha, names FROM commit_files WHERE folder = ? AND sha = ?"
    files = {sha: names for wanted in shas for sha, names in database.execute(select, [key, wanted])}
    if missing := "\n".join(sha for sha in shas if sha not in files):
        found = log(main, "%H", "--no-walk", "--name-only", "--stdin", given=f"{missing}\n".encode())
        files |= (new := {sha: "\0".join(names) for sha, names in found})
        with writing(database):
            rows = [(key, sha, names) for sha, names in new.items()]
            database.executemany("INSERT OR REPLACE INTO commit_files VALUES (?, ?, ?)", rows)
    return files


def _refs(common: Path) -> Iterator[str]:
    """Git changes a ref by a rename, so the times of the folders tell."""
    yield from (f"{common}/{name}" for name in ("HEAD", "packed-refs", "reftable", "shallow"))
    yield from (folder for folder, _, _ in os.walk(f"{common}/refs/heads"))
    with suppress(OSError):
        names = os.listdir(f"{common}/worktrees")
        yield from (f"{common}/worktrees/{name}/{file}" for name in names for file in ("HEAD", "reftable"))


def _settings(common: Path) -> list[str]:
    """Where the user's name and address usually are."""
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [f"{common}/config", os.path.expanduser("~/.gitconfig"), f"{folder}/git/config"]
