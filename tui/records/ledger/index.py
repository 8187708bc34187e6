"""Which times lie where in a large ledger file, cached, so that a few hours can be read without the rest.

Lines are not always in order, so a binary search could miss some.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

import msgspec

from tui.base import places
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.records.ledger.lines import Block, Bookmark, Extent, LedgerFile

_WORTH_CACHING = 8
"""Blocks. Reading fewer takes no longer than writing the cache."""


class _Index(msgspec.Struct, frozen=True):
    bookmark: Bookmark = Bookmark()
    extents: tuple[Extent, ...] = ()


def overlaps(extent: Extent, start: datetime, end: datetime) -> bool:
    return extent.first < end.timestamp() and extent.last >= start.timestamp()


def blocks_between(file: LedgerFile, start: datetime, end: datetime) -> Iterator[Block]:
    """Every block of the file. One that is known to hold no edit of that time comes empty, and is not read."""
    cache = StateFile(places.cache_folder() / "ledger" / f"{places.folder_key(file.path)}.json", _Index)
    index = cache.read()
    extents = list(index.extents) if file.continues(index.bookmark) else []
    offset, known = 0, len(extents)
    for extent in extents:
        yield from file.blocks(offset, extent.end) if overlaps(extent, start, end) else [Block([], extent)]
        offset = extent.end
    for block in file.blocks(offset):
        extents.append(block.extent)
        yield block
    if len(extents) - known >= _WORTH_CACHING:
        with suppress(Problem):
            cache.write(_Index(file.bookmark(extents[-1].end), tuple(extents)))
