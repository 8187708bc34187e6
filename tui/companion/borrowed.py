"""Words that came into the chart from a project with one key. They are still that project's, for a model's purposes."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from tui.base import places
from tui.base.plain import one_line
from tui.base.state import KeptState

WITHHELD = "(something in a project that is not shared with you)"
_TELLING = 8
"""A quotation that is cut short is known by at least this many characters."""


def borrowed_words(root: Path) -> KeptState[dict[str, str]]:
    """Each text, with its project's folder."""
    return _kept(places.root_state(root) / "borrowed.json")


@cache
def _kept(path: Path) -> KeptState[dict[str, str]]:
    """One for the process, so that words which could not be noted on a full disk are withheld all the same."""
    return KeptState(path, dict[str, str])


def note_borrowed(root: Path, text: str, project: str) -> None:
    if text and project:
        borrowed_words(root).update(lambda known: known | {text: project})


def withholding(private: Iterable[str]) -> Callable[[str], str]:
    """Takes these out of any text: whole, line by line as the chart indents them, or quoted and cut short with `…`."""
    forms = {form.strip() for text in private for form in (one_line(text, len(text) + 1), *text.split("\n"))}
    pieces = [(piece[:_TELLING], piece) for piece in sorted(filter(None, forms), key=len, reverse=True)]

    def withhold(text: str) -> str:
        for head, piece in pieces:
            if head in text:
                text = _without(piece, text)
        return text.replace("\0", WITHHELD)

    return withhold


def _without(piece: str, text: str) -> str:
    """With NUL in its place, so that no later piece is found in the words that stand for this one."""
    kept, done, start = [], 0, -1
    while (start := text.find(piece[:_TELLING], max(done, start + 1))) >= 0:
        end = start + len(os.path.commonprefix([piece, text[start : start + len(piece)]]))  # noqa: RUF071
        is_whole = end - start == len(piece)
        # A commit called `fix` must not take the middle out of `prefixes`.
        by_chance = len(piece) < _TELLING and (_mid_word(text, start) or _mid_word(text, end))
        if (is_whole and not by_chance) or (not is_whole and text.startswith("…", end)):
            kept.append(text[done:start])
            done = end
    return "\0".join([*kept, text[done:]])


def _mid_word(text: str, at: int) -> bool:
    pair = text[max(0, at - 1) : at + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
