"""Asking git, without disturbing whoever is working in the repository."""

import io
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import tr

TIMEOUT = 5.0

# Each of these would run a program, write the index, or change what `log`, `ls-files`, `status` or a `diff-*` prints.
# The porcelain `diff` has a dozen more, so patches come from `diff-tree` and `diff-index`.
_SETTINGS = (
    "color.ui=false",
    "core.abbrev=auto",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "diff.autoRefreshIndex=false",
    "diff.ignoreSubmodules=dirty",
    "diff.indentHeuristic=true",
    f"diff.orderFile={os.devnull}",
    "diff.relative=false",
    "diff.renames=false",
    "diff.suppressBlankEmpty=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.date=default",
    "log.follow=false",
    "log.mailmap=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "status.renames=false",
    "status.showUntrackedFiles=normal",
)
# Who the user is, and where their settings and git itself are. Other GIT_ variables redirect git or change its output.
_INHERITED = re.compile(r"(?!GIT_).*|GIT_(CONFIG_.*|EXEC_PATH|(AUTHOR|COMMITTER)_(NAME|EMAIL))", re.DOTALL)
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # For a git too old to know the one above. It wins over every `protocol.*.allow`.
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",  # Its messages are read below.
}
_NO_SUCH_COMMIT = re.compile(rb"does not have any commits yet|bad revision|unknown revision")
_NOT_FETCHED = re.compile(rb"from promisor remote|lazy fetching disabled")
_LAST_SECOND = 253_402_000_000  # Of the year 9999, nearly.


class Commit(NamedTuple):
    sha: str
    at: datetime
    subject: str
    files: tuple[str, ...]
    """Relative to the working tree; empty unless `--name-only` was asked for."""


def git(tree: Path, *arguments: str, given: bytes = b"", timeout: float = TIMEOUT) -> str | None:
    """Standard output, in which bytes that are not UTF-8 become U+FFFD. See `git_bytes`."""
    output = git_bytes(tree, *arguments, given=given, timeout=timeout)
    return None if output is None else output.decode(errors="replace")


def git_bytes(tree: Path, *arguments: str, given: bytes = b"", timeout: float = TIMEOUT) -> bytes | None:
    """None when git's answer is no: status 1, or no such commit. Any other failure is a Problem that says why."""
    done = _run(tree, arguments, given, timeout)
    if done.returncode == 0:
        return done.stdout
    if done.returncode == 1 or _NO_SUCH_COMMIT.search(done.stderr):
        return None
    raise _refusal(tree, done.stderr)


def blobs(tree: Path, names: Sequence[str], timeout: float = TIMEOUT) -> list[bytes | None]:
    """The contents of each `REVISION:PATH`. None for one that is no file there, or that a partial clone lacks."""
    # One name is one line, so a name with a line break is swapped for one that cannot exist.
    wanted = [(b"-" if re.search("[\r\n\0]", name) else os.fsencode(name)) + b"\n" for name in names]
    found: list[bytes | None] = []
    while len(found) < len(wanted):
        done = _run(tree, ("cat-file", "--batch"), b"".join(wanted[len(found) :]), timeout)
        if done.returncode and not _NOT_FETCHED.search(done.stderr):
            raise _refusal(tree, done.stderr)
        output = io.BytesIO(done.stdout)
        for head in output:
            kind, _, size = head.rstrip().rpartition(b" ")
            content = output.read(int(size) + 1)[:-1] if size.isdigit() else None
            found.append(content if kind.endswith(b" blob") else None)
        if len(found) < len(wanted):  # An older git stops at an object that it may not fetch.
            found.append(None)
    return found


def log(
    tree: Path, layout: str, *arguments: str, given: bytes = b"", timeout: float = TIMEOUT
) -> list[tuple[str, tuple[str, ...]]]:
    """`git log --format=LAYOUT ARGUMENTS`: each commit's text, and its files if `--name-only` was asked for."""
    output = "\0" + (git(tree, "log", "-z", f"--format=%x00{layout}", *arguments, given=given, timeout=timeout) or "")
    records = (record.removesuffix("\0").replace("\0\n", "\0", 1).split("\0") for record in output.split("\0\0")[1:])
    return [(text, tuple(files)) for text, *files in records]


def commits(tree: Path, *arguments: str, timeout: float = TIMEOUT) -> list[Commit]:
    """`git log ARGUMENTS`, newest first, with commit times."""
    found = ((text.split(" ", 2), files) for text, files in log(tree, "%H %ct %s", *arguments, timeout=timeout))
    return [Commit(sha, commit_time(seconds), subject, files) for (sha, seconds, subject), files in found]


def commit_time(stamp: str) -> datetime:
    """From `%ct` or `%at`. Some tools write milliseconds or less, and git prints nothing for a date it cannot read."""
    seconds = int(stamp[:30]) if stamp.isdigit() else 0
    while seconds > _LAST_SECOND:
        seconds //= 1000
    return datetime.fromtimestamp(seconds).astimezone()


def _run(tree: Path, arguments: Sequence[str], given: bytes, timeout: float) -> subprocess.CompletedProcess[bytes]:
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    command = ["git", "-C", str(tree), "--no-pager", *settings, *arguments]
    environment = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)} | _ENVIRONMENT
    with naming("git"):
        try:
            return subprocess.run(command, input=given, capture_output=True, timeout=timeout, env=environment)
        except subprocess.TimeoutExpired as error:
            raise file_problem(tree, tr("git did not answer in time", "git が時間内に応答しませんでした")) from error


def _refusal(tree: Path, errors: bytes) -> Problem:
    if b"safe.directory" in errors:
        remedy = f"git config --global --add safe.directory {shlex.quote(str(tree))}"
        cause = tr(
            f"git refuses a repository that another user owns; to trust it, run `{remedy}`",
            f"所有者が別のユーザのため、git が読み取りを拒否しました。信頼する場合は `{remedy}` を実行してください",
        )
    elif _NOT_FETCHED.search(errors):
        cause = tr(
            "this partial clone lacks that part of its history, and we never fetch",
            "部分クローンのため、必要な履歴が手元にありません (自動では取得しません)",
        )
    else:
        said = one_line(errors.decode(errors="replace").rpartition("fatal: ")[2].strip().partition("\n")[0])
        cause = tr(
            f"git failed ({said}); try `git status` there",
            f"git が失敗しました ({said})。`git status` で確認してください",
        )
    return file_problem(tree, cause)
