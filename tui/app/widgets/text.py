"""Text as the screen shows it. Nothing here parses markup, so other people's text stays text."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from rich.cells import cell_len
from textual.content import Content

from tui.base.line_breaks import line_breaks
from tui.base.plain import one_line, visible

MUTED, FAINT, STRONG, ACCENT = "$foreground 66%", "$foreground 45%", "bold", "$text-primary"
RULE = "$foreground 22%"
GOOD, NOTICE, BAD = "$text-success", "$text-warning", "$text-error"

_LONGEST = 4000


def line(*parts: str | tuple[str, str] | Content) -> Content:
    """One line, from plain texts and `(text, style)` pairs. Escapes and line breaks in them are made harmless."""

    def safe(text: str) -> str:
        return re.sub(r"[\n\t]", " ", visible(text[:_LONGEST]))

    return Content.assemble(
        *(
            safe(part) if isinstance(part, str) else part if isinstance(part, Content) else (safe(part[0]), part[1])
            for part in parts
        )
    )


def fit(text: str, width: int) -> str:
    """Cut or padded to exactly this many cells, for a column."""
    return Content(one_line(text, width + 2)).truncate(max(width, 1), ellipsis=True, pad=True).plain


def path_within(path: str, width: int) -> str:
    """A path gives up its folders before its name."""
    shown = path
    while cell_len(shown) > width and "/" in path:
        path = path.partition("/")[2]
        shown = f"…/{path}" if "/" in path or cell_len(path) + 2 <= width else path
    return shown


def bar(part: float, whole: float, width: int) -> Content:
    """Anything above nothing shows. The glyphs are ones that are narrow in Japanese terminals too."""
    width = max(0, width)
    filled = min(width, max(1, round(width * part / whole))) if part > 0 and whole > 0 else 0
    return line(("▰" * filled, ACCENT), ("▱" * (width - filled), RULE))


class Block(Protocol):
    def wrapped(self, width: int) -> Sequence[Content]:
        """At least one line."""


class Paragraph(NamedTuple):
    """One line of text that wraps, hanging from its lead."""

    text: str | Content
    style: str = ""
    lead: Content = Content()

    def wrapped(self, width: int) -> list[Content]:
        text = self.text if isinstance(self.text, Content) else line((self.text.expandtabs(4), self.style))
        hang = self.lead.cell_length
        first, *rest = text.divide(line_breaks(text.plain, max(4, width - hang))) or [text]
        return [self.lead + first.rstrip(), *(part.rstrip().pad_left(hang) for part in rest)]


class OneLine(NamedTuple):
    text: Content

    def wrapped(self, width: int) -> list[Content]:
        return [self.text.rstrip().truncate(max(1, width), ellipsis=True)]


def paragraphs(text: str, style: str = "", lead: Content | None = None) -> list[Paragraph]:
    """Any text. A very long line is cut up, so that no paragraph is slow to wrap."""
    step, lead = _LONGEST // 4, lead or Content()
    pieces = [each[at : at + step] for each in text.split("\n") for at in range(0, len(each) or 1, step)]
    blank = Content(" " * lead.cell_length)
    return [Paragraph(piece.removesuffix("\r"), style, blank if at else lead) for at, piece in enumerate(pieces)]


def labelled(pairs: Sequence[tuple[str, str]]) -> list[Paragraph]:
    """Each text beside its label, in one column."""
    width = max((cell_len(label) for label, _ in pairs), default=0)
    return [each for label, text in pairs for each in paragraphs(text, lead=line((fit(label, width) + "  ", MUTED)))]
