"""Where to break a line. Rich and textwrap break only at spaces, which leaves Japanese lines half empty."""

import re

from rich.cells import cell_len

# A word, or one wide character with the marks that must not start or end a line.
_WIDE = "\u2e80-\ua4cf\uf900-\ufaff\uff00-\uff60"
_PIECE = re.compile(rf"[「『（]*(?:[^\s{_WIDE}]+|.)[、。，．！？」』）ーぁぃぅぇぉっゃゅょァィゥェォッャュョ]{{0,3}} *")


def line_breaks(text: str, width: int) -> list[int]:
    """The offsets at which a new line starts, so that none is wider than `width` cells."""
    breaks, used = [], 0
    for match in _PIECE.finditer(text):
        size = cell_len(match[0].rstrip())
        for offset, piece in [(0, match[0])] if size <= width else enumerate(match[0]):
            if used and used + cell_len(piece.rstrip()) > width:
                breaks.append(match.start() + offset)
                used = 0
            used += cell_len(piece)
    return breaks
