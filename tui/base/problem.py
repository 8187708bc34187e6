"""Errors that the user can act on."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tui.base.words import Phrase


class Problem(Exception):
    """One line that names the file, the cause and the way out. It is shown as it is, never as a traceback."""


_CAUSES = {
    errno.ENOSPC: Phrase("the disk is full; free some space", "ディスクがいっぱいです。空きを作ってください"),
    errno.EDQUOT: Phrase(
        "the disk quota is used up; free some space", "割り当て容量が足りません。空きを作ってください"
    ),
    errno.EROFS: Phrase("the file system is read-only", "ファイルシステムが読み取り専用です"),
    errno.EACCES: Phrase(
        "permission denied; check the file and its folder", "権限がありません。ファイルとフォルダを確認してください"
    ),
    errno.ENOENT: Phrase("no such file or folder; check the path", "見つかりません。パスを確認してください"),
    errno.ENOTDIR: Phrase("a part of the path is a file, not a folder", "パスの途中がフォルダではなくファイルです"),
    errno.EISDIR: Phrase("a folder, not a file", "ファイルではなくフォルダです"),
}


def tilde(path: Path | str) -> str:
    """A path as people write it, with `~` for the home folder."""
    text, home = str(path), os.path.expanduser("~")
    return "~" + text[len(home) :] if text == home or text.startswith(home + os.sep) else text


def file_problem(path: Path | str, cause: str) -> Problem:
    return Problem(f"{tilde(path)}: {cause}")


def system_problem(error: OSError, path: Path | str | None = None) -> Problem:
    """An operating-system error in our words, about `path` or else the file that it names itself."""
    cause = str(_CAUSES.get(error.errno or 0) or error.strerror or error)
    if path is None and isinstance(error.filename, str | bytes | Path):
        path = os.fsdecode(error.filename)
    return Problem(cause) if path is None else file_problem(path, cause)


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Turn an operating-system error into a Problem about this path."""
    try:
        yield
    except OSError as error:
        raise system_problem(error, path) from error
