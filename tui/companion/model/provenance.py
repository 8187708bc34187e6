"""Words that came into the chart from a project with one key. They are still that project's, for a model's purposes."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from tui.base import places
from tui.base.plain import one_line
from tui.base.state import KeptState

WITHHELD = "(something in a project that is not shared with you)"
_TELLING, _LONGEST_CUT = 8, 500
"""The lengths between which a quotation that was cut short is recognised."""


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
    pieces = [(piece[:_TELLING], piece) for piece in forms if piece]

    def withhold(text: str) -> str:
        kept, done = [], 0
        for start, end in sorted(span for head, piece in pieces if head in text for span in _spans(piece, text)):
            if start >= done:
                kept.append(text[done:start])
            done = max(done, end)
        return WITHHELD.join([*kept, text[done:]])

    return withhold


def _spans(piece: str, text: str) -> Iterator[tuple[int, int]]:
    for start in _places_of(piece, text):
        end = start + len(piece)
        # A commit called `fix` must not take the middle out of `prefixes`.
        if len(piece) >= _TELLING or not (_mid_word(text, start) or _mid_word(text, end)):
            yield start, end
    for end in _places_of("…", text):
        starts = range(max(0, end - min(len(piece), _LONGEST_CUT)), end - _TELLING + 1)
        yield from islice(((start, end) for start in starts if piece.startswith(text[start:end])), 1)


def _places_of(part: str, text: str) -> Iterator[int]:
    start = text.find(part)
    while start >= 0:
        yield start
        start = text.find(part, start + len(part))


def _mid_word(text: str, at: int) -> bool:
    pair = text[max(0, at - 1) : at + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
