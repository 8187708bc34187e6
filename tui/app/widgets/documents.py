"""A text to read, and how it is cut into blocks for the pager."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tui.app.widgets.markdown import markdown_blocks
from tui.app.widgets.text import ACCENT, BAD, GOOD, Block, Paragraph, paragraphs

_LINE_STYLES = {"text": {"#": f"bold {ACCENT}"}, "diff": {"+": GOOD, "-": BAD, "@": ACCENT}}
_BEFORE_THE_LINE = 2
_PREVIEWED_LINES, _PREVIEWED_CHARACTERS = 400, 100_000


class Document(NamedTuple):
    title: str
    text: str
    form: Literal["text", "markdown", "diff"] = "text"
    line: int = 0
    """Of a `text`, the line to mark and to start at, from 1."""
    facts: Sequence[Block] = ()
    """Shown above the text."""

    def blocks(self) -> tuple[list[Block], int]:
        """And the one to start at."""
        found, top = [*self.facts, Paragraph("")] if self.facts else list[Block](), 0
        if self.form == "markdown":
            return [*found, *markdown_blocks(self.text)], top
        for number, each in enumerate(self.text.split("\n"), 1):
            style = _LINE_STYLES[self.form].get(each[:1], "")
            if number == self.line:
                style, top = "bold on $primary 30%", max(0, len(found) - _BEFORE_THE_LINE)
            found.extend([Paragraph(each, style)] if len(each) < 1000 else paragraphs(each, style))
        return found, top

    def excerpt(self) -> "Document":
        """Enough for a preview, however long the text."""
        first = max(0, self.line - 1 - _BEFORE_THE_LINE)
        lines = self.text.split("\n", first + _PREVIEWED_LINES)[first : first + _PREVIEWED_LINES]
        return self._replace(text="\n".join(lines)[:_PREVIEWED_CHARACTERS], line=max(0, self.line - first))
