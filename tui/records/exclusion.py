"""The `[ledger] exclude` setting."""

import fnmatch
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tui.records.location import locator


class Exclusion:
    """Says whether a path is never to be shown. With no globs it is false, so callers can skip asking.

    A glob that does not start with `/` or `~` matches at any depth, and one that matches a folder covers all that
    is in it. A file is also excluded under its other names: through a symlink, or in another worktree.
    Letter case never counts, since on most Macs and on Windows drives it does not tell two files apart.
    """

    def __init__(self, globs: Iterable[str] = ()) -> None:
        self.globs = tuple(glob for glob in globs if glob.strip())
        patterns = {fnmatch.translate(_nfc(form)) for glob in self.globs for form in _forms(glob)}
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE)
        self._locate = locator()
        self._cached = lru_cache(maxsize=50_000)(self._excludes)

    def __bool__(self) -> bool:
        return bool(self.globs)

    def __call__(self, path: str) -> bool:
        return bool(self.globs) and self._cached(path)

    def _excludes(self, path: str) -> bool:
        names = {path, os.path.normpath(path)}
        if os.path.isabs(path):
            project, within = self._locate(path)
            names |= {f"{project.main}/{within}", f"{project.tree}/{within}"}
        return any(self._pattern.match(_nfc(f"/{name.strip('/')}/")) for name in names)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _forms(glob: str) -> Iterator[str]:
    """Patterns for `fnmatch`, in which `*` also matches `/`."""
    glob = re.sub(r"(/\*{0,2})+$", "", os.path.expanduser(glob.strip())).removeprefix("./")
    if glob.startswith("/"):
        fixed = re.split(r"/[^/]*[*?\[]", glob, maxsplit=1)[0]
        starts = {glob, (os.path.realpath(fixed) if fixed and "\0" not in fixed else "") + glob[len(fixed) :]}
    else:
        starts = {"*/" + glob.removeprefix("**/")}
    for start in starts:
        # The second form is for a folder whose name has brackets in it, such as `app/[id]`.
        for form in {start, start.replace("[", "[[]")}:
            yield from (f"{each}/*" for each in _with_and_without_folders(form))


def _with_and_without_folders(glob: str) -> list[str]:
    head, found, tail = glob.partition("/**/")
    return (
        [head + join + rest for rest in _with_and_without_folders(tail) for join in ("/", "/*/")] if found else [glob]
    )
