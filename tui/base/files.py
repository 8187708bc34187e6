"""Reading and changing files that editors, scripts and sync clients also write."""

import errno
import fcntl
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import webencodings

from tui.base import places
from tui.base.plain import encodable
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import tr

MB = 1024 * 1024
FILE_LIMIT = 50 * MB
LOCK_TIMEOUT = 10.0
BOM = "\ufeff"
# From network shares: macOS gives the first on SMB. A file in the state folder then stands for the folder.
_NO_FOLDER_LOCKS = (errno.EISDIR, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOLCK, errno.EBADF)
_may_still_wait = float("inf")

Signature = tuple[int, int, int, int] | None


class TextFile(NamedTuple):
    """A file's text with its line ends as they are, and what it takes to write the same bytes back."""

    text: str
    encoding: str = "utf-8"
    bom: bool = False

    def encode(self, text: str) -> bytes:
        whole = BOM + text if self.bom else text
        try:
            return whole.encode(self.encoding)
        except UnicodeEncodeError:
            return encodable(whole).encode(self.encoding)


def newline_of(text: str) -> str:
    """The line end that lines added to this text should have."""
    first = text.find("\n")
    return "\r\n" if first > 0 and text[first - 1] == "\r" else "\n"


def signature(path: Path | str) -> Signature:
    """A value that changes whenever the file does; None while it is missing."""
    try:
        info = os.stat(path)
    except OSError:
        return None
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns


def exists(path: Path) -> bool:
    """Behind a folder that cannot be entered it is a Problem. `Path.exists` says no there from Python 3.14 on."""
    with naming(path), suppress(FileNotFoundError, NotADirectoryError):
        os.stat(path)
        return True
    return False


def too_big(path: Path | str, limit: int) -> Problem:
    size = f"{limit // MB} MB" if limit >= MB else f"{limit // 1024} KB"
    return file_problem(path, tr(f"larger than the limit of {size}; split it", f"上限の {size} を超えています"))


def read_bytes(path: Path, limit: int = FILE_LIMIT) -> bytes:
    # O_NONBLOCK, because opening a named pipe would otherwise wait for a writer.
    with naming(path), open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        info = os.fstat(file.fileno())
        if not stat.S_ISREG(info.st_mode):
            raise file_problem(path, tr("not an ordinary file", "通常のファイルではありません"))
        if info.st_size > limit:
            raise too_big(path, limit)
        return file.read()


def decode(raw: bytes, path: Path | str) -> TextFile:
    """UTF-8, or UTF-16 behind a byte-order mark. `path` only names the source in the error."""
    with suppress(UnicodeError):
        text, encoding = webencodings.decode(raw, webencodings.UTF8, errors="strict")
        if "\0" not in text:
            return TextFile(text, encoding.name, raw.startswith(BOM.encode(encoding.name)))
    raise file_problem(
        path,
        tr(
            "binary, or text that is not UTF-8; save it as UTF-8",
            "バイナリか、UTF-8 以外のテキストです。UTF-8 で保存し直してください",
        ),
    )


def read_text(path: Path, limit: int = FILE_LIMIT) -> str:
    """For reading only: every line ends in `\\n`."""
    return decode(read_bytes(path, limit), path).text.replace("\r\n", "\n")


def open_text(path: Path) -> TextFile:
    """For changing: the text exactly as it is. A file that does not exist yet is empty."""
    return decode(read_bytes(path), path) if exists(path) else TextFile("")


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def limit_waiting(seconds: float) -> None:
    """For all the locks that this process will meet, together."""
    global _may_still_wait
    _may_still_wait = seconds


def _pause() -> None:
    start = time.monotonic()
    time.sleep(0.004)
    limit_waiting(_may_still_wait - (time.monotonic() - start))


@contextmanager
def locked(folder: Path, timeout: float | None = None) -> Iterator[None]:
    """Exclude our other writers, waiting at most `timeout` or LOCK_TIMEOUT seconds for them. Not re-entrant.

    The lock is on the folder itself, so no lock file gets synced.
    """
    deadline = time.monotonic() + (LOCK_TIMEOUT if timeout is None else timeout)
    with ExitStack() as held:

        def hold(path: Path, flags: int) -> None:
            descriptor = os.open(path, flags, 0o600)
            held.callback(os.close, descriptor)
            while not try_lock(descriptor):
                if time.monotonic() > deadline or _may_still_wait <= 0:
                    raise file_problem(
                        folder, tr("locked by another program; try again", "他のプログラムがロックしています")
                    )
                _pause()

        with naming(folder):
            try:
                hold(folder, os.O_RDONLY)
            except OSError as error:
                if error.errno not in _NO_FOLDER_LOCKS:
                    raise
                locks = make_private_folder(places.state_folder() / "locks")
                hold(locks / places.folder_key(folder), os.O_RDWR | os.O_CREAT)
        yield


def check_writable(path: Path) -> None:
    """A rename would replace a read-only file, and root may write to any: both must respect it all the same."""
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(errno.EROFS if os.statvfs(path).f_flag & os.ST_RDONLY else errno.EACCES, "read-only")


def write_atomic(
    path: Path, data: bytes, *, private: bool = False, sync: bool = True, still: Callable[[], bool] = lambda: True
) -> bool:
    """Replace a file whole or not at all, keeping its permissions and any symlink. Hold `locked` around it.

    `still` is asked just before the rename; when it says no, nothing is written and the result is False.
    Without `sync` a power cut may leave the file empty, so that is for what can be worked out again.
    """
    target = Path(os.path.realpath(path))
    # One fixed name, so that what a killed writer leaves behind is cleared by the next one.
    scratch = target.with_name(f".{target.name[:60]}.itako-tmp")
    with naming(path):
        old = target.stat() if target.exists() else None
        if old:
            check_writable(target)
        try:
            scratch.unlink(missing_ok=True)
            mode = 0o600 if private or old else 0o666
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                if old:
                    with suppress(OSError):  # Only root may give a file away, and some mounts have no modes.
                        os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
                        os.fchown(file.fileno(), old.st_uid, old.st_gid)
                if sync:
                    os.fsync(file.fileno())
            if not still():
                return False
            os.replace(scratch, target)
        finally:
            with suppress(OSError):
                scratch.unlink()
    if sync:
        _sync_folder(target.parent)
    return True


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Some network file systems cannot; the rename has happened all the same.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def rewrite_text(path: Path, change: Callable[[str], str], *, private: bool = False) -> str:
    """`edit_text` for a caller that already holds the folder's lock."""
    for _ in range(20):
        before = signature(path)
        file = open_text(path)
        text = change(file.text)
        if text == file.text:
            return text
        data = file.encode(text)
        if len(data) > FILE_LIMIT:
            raise too_big(path, FILE_LIMIT)
        # Editors take no lock: if one saved meanwhile, apply the change again to what it wrote.
        if write_atomic(path, data, private=private, still=lambda: signature(path) == before):  # noqa: B023
            return text
    raise file_problem(path, tr("another program keeps changing it; try again", "他のプログラムが書き換え続けています"))


def edit_text(path: Path, change: Callable[[str], str], *, private: bool = False) -> str:
    """Apply `change` to the file as it is on disk, and return the new text. `change` may be called again."""
    with locked(Path(os.path.realpath(path)).parent):
        return rewrite_text(path, change, private=private)


def free_name(wanted: Path, *, keep_suffix: bool = True) -> Path:
    """That name, or the first of `NAME-2`, `NAME-3` that nothing has. Hold `locked` until it is written."""
    stem, suffix = (wanted.stem, wanted.suffix) if keep_suffix else (wanted.name, "")
    names = chain([wanted], (wanted.with_name(f"{stem}-{number}{suffix}") for number in count(2)))
    return next(name for name in names if not os.path.lexists(name))


def make_private_folder(folder: Path) -> Path:
    """Create a folder and its missing parents, each for the user alone."""
    with naming(folder):
        if not folder.is_dir():
            make_private_folder(folder.parent)
            folder.mkdir(mode=0o700, exist_ok=True)
    return folder
