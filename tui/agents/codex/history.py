"""Where Codex's rollouts are: `sessions/YEAR/MONTH/DAY/rollout-TIME-ID.jsonl`, a subagent's like any other."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

import msgspec

from tui.agents.adapter import Status
from tui.agents.jsonl import all_records, file_source, names_in
from tui.base.files import Signature, signature
from tui.records.sessions.facts import Reading, Source

_NAME = re.compile(r"rollout-[\d-]{10}(?:T[\d-]{8})?-(.+)\.jsonl(?:\.zst)?")
_HEAD = 4096
_FIELD = re.compile(rb'"(cwd|session_id|parent_thread_id)": ?("(?:[^"\\]|\\.)*")')
_NEWEST = 300
"""How many rollouts a hook looks into. They are filed by day, and only the first line tells the project."""


class _Name(msgspec.Struct, gc=False):
    id: str = ""
    thread_name: str = ""


_NAMES = msgspec.json.Decoder(_Name)


def folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def _rollouts(place: str, depth: int = 3) -> Iterator[str]:
    """The newest first. Of a compressed one and its plain twin, the plain one."""
    names = set(names_in(place))
    for name in sorted(names, reverse=True):
        if name.isdigit() and depth:
            yield from _rollouts(f"{place}/{name}", depth - 1)
        elif _NAME.fullmatch(name) and not (name.endswith(".zst") and name[:-4] in names):
            yield f"{place}/{name}"


def _all_rollouts() -> Iterator[str]:
    for name in ("sessions", "archived_sessions"):
        yield from _rollouts(f"{folder()}/{name}")


def thread_of(path: str) -> str:
    named = _NAME.fullmatch(os.path.basename(path))
    return named[1] if named else ""


def _head(path: str) -> dict[str, str]:
    """A few fields of the first line, which goes on with the whole system prompt."""
    with suppress(OSError, ValueError):
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            line = os.read(descriptor, _HEAD).partition(b"\n")[0]
        finally:
            os.close(descriptor)
        return {key.decode(): msgspec.json.decode(value, type=str) for key, value in _FIELD.findall(line)}
    return {}


def _titles() -> dict[str, str]:
    path = folder() / "session_index.jsonl"
    return _titles_in(str(path), signature(path))


@lru_cache(maxsize=1)
def _titles_in(path: str, _changes_with_the_file: Signature) -> dict[str, str]:
    return {name.id: name.thread_name for name in all_records(path, _NAMES)}


def _sources(paths: Iterable[str]) -> Iterator[Source]:
    """A new title is news of its session, though the rollout has not changed."""
    titles = _titles()
    for source in filter(None, map(file_source, paths)):
        title = titles.get(thread_of(source.path), "")
        yield source._replace(version=f"{source.version} {zlib.crc32(title.encode())}")


def sources(near: Sequence[Path] = ()) -> Iterator[Source]:
    trees = tuple(os.path.join(tree, "") for tree in near)
    if not trees:
        return _sources(_all_rollouts())
    newest = islice(_all_rollouts(), _NEWEST)
    return _sources([path for path in newest if f"{_head(path).get('cwd')}/".startswith(trees)])


def main_rollout(status: Status) -> str:
    if thread_of(status.history) == status.id and os.path.exists(status.history):
        return status.history
    return next((path for path in _all_rollouts() if thread_of(path) == status.id), "")


def sources_of(status: Status) -> Iterator[Source]:
    if not (main := main_rollout(status)):
        return iter(())
    later = (path for path in islice(_all_rollouts(), 50) if os.path.basename(path) > os.path.basename(main))
    return _sources([main, *(path for path in later if status.id in _head(path).values())])


def read(source: Source, cursor: bytes) -> Reading:
    from tui.agents.codex.reader import read_on

    reading = read_on(source, cursor, thread_of(source.path))
    reading.outline.title = _titles().get(reading.outline.session, "")
    return reading
