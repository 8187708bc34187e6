"""Markdown as lines. A text is only cut into pieces, and a piece is parsed when it comes into view."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content

from tui.app.widgets.text import ACCENT, FAINT, GOOD, MUTED, STRONG, Paragraph, line, paragraphs

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_TICK_BOX = re.compile(r"\[([ xX])\] ")
_MOST_LINES, _MOST_CHARACTERS = 200, 12_000
_LONGEST_LINE = 3000
_CODE = "$text-accent"
_INLINE = {"strong": STRONG, "em": "italic", "s": "strike", "link": "underline"}
_HEADINGS = {"h1": f"bold underline {ACCENT}", "h2": f"bold {ACCENT}"}


class _Piece(NamedTuple):
    source: str

    def wrapped(self, width: int) -> Sequence[Content]:
        return _rendered(self.source, width)


def markdown_blocks(text: str) -> Iterator[_Piece | Paragraph]:
    """A piece ends at a blank line before a line that is not indented, or when it is full."""
    lines, size, fence = list[str](), 0, ""
    for each in text.strip("\n").split("\n"):
        too_long = len(each) > _LONGEST_LINE
        ended = bool(lines) and not fence and not lines[-1].strip() and bool(each[:1].strip())
        if lines and (ended or too_long or len(lines) >= _MOST_LINES or size > _MOST_CHARACTERS):
            yield _Piece("\n".join(lines))
            yield from [Paragraph("")] * ended
            lines, size = [fence] if fence else [], 0
        if too_long:
            yield from paragraphs(each)
            continue
        lines.append(each)
        size += len(each)
        if mark := _FENCE.match(each):
            closes = mark[1].startswith(fence) and each.strip() == mark[1]
            fence = mark[1] if not fence else "" if closes else fence
    yield _Piece("\n".join(lines))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # HTML and link definitions stay as they are written, so that nothing in a file is hidden from its reader.
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("reference")


@lru_cache(maxsize=256)
def _rendered(source: str, width: int) -> Sequence[Content]:
    from markdown_it.tree import SyntaxTreeNode

    tokens = _parser().parse(source)
    if any(token.level >= _parser().options["maxNesting"] - 1 for token in tokens):  # The parser drops what is deeper.
        return [each for part in paragraphs(source) for each in part.wrapped(width)]
    return _stacked(SyntaxTreeNode(tokens).children, width) or [Content()]


def _stacked(nodes: Sequence["Node"], width: int) -> list[Content]:
    return [each for node in nodes for each in _block(node, max(width, 4))]


def _block(node: "Node", width: int) -> Iterator[Content]:
    match node.type:
        case "heading" | "paragraph":
            text = _inline(node)
            text = text.stylize_before(_HEADINGS.get(node.tag, STRONG)) if node.type == "heading" else text
            yield from (each for part in text.split(allow_blank=True) for each in Paragraph(part).wrapped(width))
        case "fence" | "code_block":
            for part in paragraphs(node.content.removesuffix("\n"), _CODE, Content("  ")):
                yield from part.wrapped(width)
        case "blockquote":
            yield from (line(("│ ", FAINT), each.stylize_before(MUTED)) for each in _stacked(node.children, width - 2))
        case "bullet_list" | "ordered_list":
            yield from (each for item in node.children for each in _item(item, width))
        case "table":
            yield from _table(
                [[_inline(cell) for cell in row.children] for row in node.walk() if row.type == "tr"], width
            )
        case "hr":
            yield line(("─" * width, FAINT))


def _item(item: "Node", width: int) -> Iterator[Content]:
    lead = line((f"{item.info}{item.markup} " if item.info else "∙ ", ACCENT))
    for at, each in enumerate(_stacked(item.children, width - lead.cell_length) or [Content()]):
        if not at and (box := _TICK_BOX.match(each.plain)):
            each = each.stylize(MUTED if box[1] == " " else GOOD, 0, 3)
        yield each.pad_left(lead.cell_length) if at else lead + each


def _table(rows: Sequence[Sequence[Content]], width: int) -> Iterator[Content]:
    """The widest columns give way, and their cells wrap."""
    widths = [max(1, *(cell.cell_length for cell in column)) for column in zip(*rows, strict=True)]
    most = min(width, max(widths))
    while most > 4 and sum(min(each, most) + 2 for each in widths) - 2 > width:
        most -= 1
    widths = [min(each, most) for each in widths]
    for number, row in enumerate(rows):
        cells = [Paragraph(cell).wrapped(each) for cell, each in zip(row, widths, strict=True)]
        for at in range(max(map(len, cells))):
            parts = (
                (cell[at] if at < len(cell) else Content()).truncate(each, pad=True)
                for cell, each in zip(cells, widths, strict=True)
            )
            yield from Paragraph(Content("  ").join(parts).stylize_before("" if number else STRONG)).wrapped(width)
        if not number:
            yield line(("  ".join("─" * each for each in widths)[:width], FAINT))


def _inline(node: "Node") -> Content:
    if node.type in ("softbreak", "hardbreak"):  # As in a chat or in Obsidian: agents write one fact to a line.
        return Content("\n")
    if node.type in ("text", "code_inline"):
        return line((node.content, _CODE) if node.type == "code_inline" else node.content)
    text = Content("").join(map(_inline, node.children))
    text = text.stylize_before(_INLINE[node.type]) if node.type in _INLINE else text
    if node.type in ("link", "image") and node.markup != "autolink":
        address = _parser().normalizeLinkText(str(node.attrs.get("href", node.attrs.get("src", ""))))
        return text if address == text.plain else text + line((f" ({address})", MUTED))
    return text
