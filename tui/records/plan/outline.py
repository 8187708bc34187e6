"""A Markdown file as lines of prose, code blocks and sections. Line numbers are those of the file, from 0."""

import re
import unicodedata
from bisect import bisect
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tui.records.front_matter import find_block

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BULLET = re.compile(r"[\s>]*+(?>(?:(?:[-*+]|\d{1,9}[.)])\s++|[・－＊]\s*+)*)")
_WRAPPER = re.compile(r"(`{3,}|~{3,})\s*(?:md|markdown)?", re.IGNORECASE)
_LABEL = re.compile(r"(?:\*\*([^*]{1,40})\*\*[:：]?|[■◆](.{1,40})|【(.{1,40})】|(\w[\w ]{0,30})[:：])\s*+")
_LABEL_LEVEL = 7
_SPAN_OR_COMMENT = re.compile(r"`[^`\n]*+`|<!--|%%")
_CLOSERS = {"<!--": "-->", "%%": "%%"}


class Heading(NamedTuple):
    line: int
    body: int
    level: int
    title: str


class Code(NamedTuple):
    line: int
    end: int
    language: str
    text: str


class Outline(NamedTuple):
    prose: list[str]
    """One per line of the file; front matter, code and comments are blanked."""
    headings: list[Heading]
    code: list[Code]
    front_matter: list[str]
    labels: list[Heading]
    """Lines that people use as headings, though Markdown does not: `**Goal**`, `Verify:`, `■目的`."""
    end: int
    """Where more of the document would go: after its last line, and within a fence that wraps all of it."""

    def sections(self, name: re.Pattern[str]) -> list[range]:
        """The lines under each heading that starts with this name, after any numbering or emoji.

        Only those at the highest level that has any, since a single step may have its own goal or check. For the same
        reason a label stands in for a heading only if it is the one of its name.
        """

        def named(headings: list[Heading]) -> list[Heading]:
            titles = (re.sub(r"^[\W\d_]+", "", unicodedata.normalize("NFKC", each.title)) for each in headings)
            return [each for each, title in zip(headings, titles, strict=True) if name.match(title)]

        found = named(self.headings) or (labels if len(labels := named(self.labels)) == 1 else [])
        level = min((heading.level for heading in found), default=0)
        ends = [*sorted(each.line for each in (*self.headings, *self.labels) if each.level <= level), len(self.prose)]
        return [range(each.body, ends[bisect(ends, each.line)]) for each in found if each.level == level]


def split_lines(text: str) -> list[str]:
    """With their ends, and only at the ends that Markdown knows."""
    return re.findall(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++", text)


def unbulleted(line: str) -> str:
    return BULLET.sub("", line, count=1).strip()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).disable(["inline", "text_join", "reference"])


def outline(text: str) -> Outline:
    lines = [line.rstrip("\r\n").replace("\xa0", " ") for line in split_lines(text)]
    block = find_block(text)
    front = lines[: len(split_lines(text[: block.body]))] if block else []
    # Between two rules, a heading and a box are the document itself and not its front matter.
    if any(line.startswith(("## ", "- [")) for line in front):
        front = []
    lines[: len(front)] = [""] * len(front)
    _unwrap(lines)
    end = next((number + 1 for number in reversed(range(len(lines))) if lines[number].strip()), len(front))
    headings, code = _blocks(lines)
    for piece in code:
        lines[piece.line : piece.end] = [""] * (piece.end - piece.line)
    hidden = _blank_comments(lines)
    headings = [heading for heading in headings if heading.line not in hidden]
    return Outline(
        lines, headings, [piece for piece in code if piece.line not in hidden], front, _labels(lines, headings), end
    )


def _labels(lines: list[str], headings: list[Heading]) -> list[Heading]:
    """Under a real subheading, a label is about that part and not about the plan."""
    end = next((heading.line for heading in headings if heading.level > 1), len(lines))
    return [
        Heading(number, number + 1, _LABEL_LEVEL, "".join(label.groups("")).strip(":： "))
        for number, line in enumerate(lines[:end])
        if (label := _LABEL.fullmatch(line))
    ]


def _blocks(lines: list[str]) -> tuple[list[Heading], list[Code]]:
    # The parser is slow on long lists, and the middle of a run of boxes says nothing about the structure.
    boxes = [False, *(line.startswith(("- [", "* [")) for line in lines), False]
    numbers = [number for number in range(len(lines)) if not all(boxes[number : number + 3])]
    tokens = _parser().parse("\n".join(lines[number] for number in numbers))
    numbers.append(len(lines))
    headings, code = [], []
    for index, token in enumerate(tokens):
        if token.map and token.type in ("fence", "code_block", "heading_open"):
            start, end = (numbers[line] for line in token.map)
            if token.type == "heading_open":
                headings.append(Heading(start, end, int(token.tag[1]), tokens[index + 1].content))
            else:
                code.append(Code(start, end, token.info.strip().lower(), token.content))
    return headings, code


def _unwrap(lines: list[str]) -> None:
    """ExecPlans are often saved inside the one fence that the model answered with."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    opening = _WRAPPER.fullmatch(lines[filled[0]].strip()) if len(filled) > 1 else None
    if not opening or lines[filled[-1]].strip() != opening[1]:
        return
    inner = next((lines[number].rstrip() for number in filled[1:-1] if lines[number].startswith(opening[1])), "")
    # A bare fence further in may close the first one, which then wrapped an example only.
    if inner != opening[1]:
        lines[filled[0]] = lines[filled[-1]] = ""


def _blank_comments(lines: list[str]) -> set[int]:
    """HTML's and Obsidian's. Returns the lines that start inside one. One that is never closed is ordinary text."""
    text = "\n".join(lines)
    last = {opener: text.rfind(closer) for opener, closer in _CLOSERS.items()}
    hidden, kept, done, position, line = set[int](), [], 0, 0, 0
    while position < max(last.values()) and (mark := _SPAN_OR_COMMENT.search(text, position)):
        position = mark.end()
        if last.get(mark[0], -1) >= position:
            position = text.index(_CLOSERS[mark[0]], position) + len(_CLOSERS[mark[0]])
            line, inside = line + text.count("\n", done, mark.start()), text.count("\n", mark.start(), position)
            kept += [text[done : mark.start()], "\n" * inside]
            hidden.update(range(line + 1, line + inside + 1))
            done, line = position, line + inside
    if kept:
        lines[:] = "".join([*kept, text[done:]]).split("\n")
    return hidden
