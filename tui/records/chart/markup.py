"""Where comments and code fences end. The section scan and the entry reader must agree on it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui.records.chart.marks import NAME

COMMENT = rf"<!--(?! {NAME})|%%"
_CLOSERS = {
    "<!--": rf"(?P<other><!-- {NAME}[^>\n]*>)|-->",
    "%%": r"(?P<other>\\%%)|%%",
    "$$": r"(?P<other>\\\$)|\$\$",
}


class Line(NamedTuple):
    """One line, or several where a comment spans them."""

    words: str
    comments: tuple[str, ...]
    end: int


class Markup:
    """A stretch of text that is read from top to bottom. What never closes hides nothing, and is looked for once."""

    def __init__(self, text: str, end: int) -> None:
        self._text, self._end = text, end
        self._unclosed: tuple[str, ...] = ()

    def closed_at(self, opener: str, start: int, indent: int = 0) -> int | None:
        """The offset after whatever closes an opener that ends at `start`.

        A fence closes no deeper than it opened, or than one space: anything deeper is in the body of an entry.
        """
        if opener.startswith(self._unclosed):
            return None
        fence = rf"(?P<other>(?!))|\n[ \t]{{0,{max(indent, 1)}}}{opener[0]}{{{len(opener)},}}[ \t]*(?=\r?\n|\Z)"
        for match in re.compile(_CLOSERS.get(opener, fence)).finditer(self._text, start, self._end):
            if not match["other"]:
                return match.end()
        self._unclosed += (opener,)
        return None

    def line_end(self, offset: int) -> int:
        return self._text.find("\n", offset, self._end) + 1 or self._end

    def line(self, start: int) -> Line:
        """From `start`, with its comments set apart. What is in backticks or behind a backslash is no comment."""
        text, words, comments = self._text, [], []
        offset, end = start, self.line_end(start)
        token = re.compile(rf"\\(?:{COMMENT})|`[^`\n]*`|(?P<opener>{COMMENT})")
        while match := token.search(text, offset, end):
            offset = match.end()
            if match["opener"] and (closed := self.closed_at(match[0], offset)):
                words.append(text[start : match.start()].rstrip(" "))
                comments.append(text[match.start() : closed])
                start = offset = closed
                end = end if closed < end else self.line_end(closed)
        words.append(text[start:end].removesuffix("\n").removesuffix("\r"))
        return Line("".join(words), tuple(comments), end)


def escape_comments(text: str) -> str:
    return re.sub(COMMENT, r"\\\g<0>", text) if may_have_comment(text) else text


def unescape_comments(text: str) -> str:
    return re.sub(rf"\\({COMMENT})", r"\1", text) if may_have_comment(text) else text


def may_have_comment(text: str) -> bool:
    return "%%" in text or "<!--" in text


def without_comments(text: str) -> str:
    if not may_have_comment(text):
        return text
    return unescape_comments("\n".join(line.words for line in _lines(text) if line.words.strip() or not line.comments))


def comments_in(text: str) -> list[str]:
    return [comment for line in _lines(text) for comment in line.comments] if may_have_comment(text) else []


def _lines(text: str) -> Iterator[Line]:
    markup, offset = Markup(text, len(text)), 0
    while offset < len(text):
        yield (line := markup.line(offset))
        offset = line.end
