"""The entries of one section: reading them as people type them, and writing ours."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from tui.base.problem import Problem
from tui.base.words import tr
from tui.records.chart.layout import Part, Section
from tui.records.chart.marks import escape_marks, split_marks, write_marks
from tui.records.chart.stamps import Stamp, read_head

TEXT_LIMIT = 100 * 1024
_STAMPED = ("memos", "next", "waiting", "history", "findings", "talks")
_BLANKS = " \t\u3000"
_LINE = re.compile(
    r"(?P<indent>[ \t\u3000]*)"
    r"(?P<bullet>(?:[-*+－＊]|\d{1,3}[.)])(?:[ \t\u3000]+(?:\[ \] )?|(?=\r?$)|(?<=[-－])(?=\d{4}))|[・•][ \u3000]*)?"
    r"(?P<text>[^\n]*)\n?",
    re.MULTILINE,
)
_UNIT = re.compile(r"^(?:  |[ \t\u3000])")
_DECORATION = re.compile(r"(?:[-*_=]{3,}|#{1,6}\s.*|<!--.*-->|%%.*%%)\s*")
_BRACKETED = re.compile(r"[_*]?(?:[(（][^()（）]*[)）]|[\[【][^\[\]【】]*[\]】])[_*]?")
_NOTHING = re.compile(
    r"(?i)[\W_]*(?:(?:特に|まだ|今は)?(?:なし|無し|ありません)|none(?: yet)?|n/a)[\W_]*"
    r"|[_*]?[(（\[【](?:必要(?:なら|に応じて.*)|未定|未設定|空|empty|nothing(?: yet)?|tbd|if needed|optional)"
    r"[)）\]】][_*]?"
)


class Entry(NamedTuple):
    head: str
    """The stamps as they were typed, or empty."""
    body: str
    projects: tuple[str, ...] = ()
    """The main folders, spelled with `~`, of the projects that its words came from."""

    def reads_as(self, other: "Entry | None") -> bool:
        """The same stamps and words, whatever their marks."""
        return other is not None and self.body == other.body and self.head == other.head

    @property
    def stamp(self) -> Stamp | None:
        return head.first if (head := read_head(self.head)) else None

    @property
    def last_stamp(self) -> Stamp | None:
        return head.last if (head := read_head(self.head)) else None


class Placed(NamedTuple):
    entry: Entry
    start: int
    end: int
    indent: str

    @property
    def is_placeholder(self) -> bool:
        return not self.entry.head and (not self.entry.body or _NOTHING.fullmatch(self.entry.body) is not None)


def tidy(text: str) -> str:
    """Typed text as an entry can hold it: LF line ends, no blank margins, nothing that UTF-8 cannot carry."""
    if len(text) > TEXT_LIMIT or len(text.encode(errors="replace")) > TEXT_LIMIT:
        raise Problem(tr("the text is over the limit of 100 KB; shorten it", "文章が上限の 100 KB を超えています"))
    return _body(re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub(r"\r\n?", "\n", text)).split("\n"))


def _body(lines: list[str]) -> str:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if len(filled) < 2:
        return lines[filled[0]].strip() if filled else ""
    margin = os.path.commonprefix([lines[at][: -len(lines[at].lstrip(_BLANKS))] for at in filled])  # noqa: RUF071
    return "\n".join(line.removeprefix(margin) for line in lines[filled[0] : filled[-1] + 1]).rstrip()


def write_entry(entry: Entry, indent: str, newline: str) -> str:
    lines = escape_marks(entry.body).split("\n") if entry.body else []
    first, *rest = [entry.head, *lines] if entry.head else lines
    if entry.projects and first.lstrip().startswith(("```", "~~~")):  # Beside a fence, a mark would be no comment.
        first, rest = "", lines
    return newline.join(
        [
            f"{indent}-{first and ' '}{first}{write_marks(entry.projects)}",
            *(f"{indent}  {line}" if line else "" for line in rest),
            "",
        ]
    )


class _Open:
    """An entry whose lines are still coming."""

    def __init__(self, line: re.Match[str], stamped: bool) -> None:
        self.start, self.end = line.span()
        self.indent: str = line["indent"]
        self.depth = _depth(self.indent)
        text, self.projects = split_marks(line["text"].removesuffix("\r"))
        head = read_head(text) if stamped else None
        self.head = text[: head.length].rstrip() if head else ""
        self.lines = [text[head.length :].strip() if head else text]
        self.empty = not self.lines[0]
        self.bulleted = bool(line["bullet"])
        # Whether unindented lines go on: after a stamp with nothing under it yet, and in a plain paragraph.
        self.flush = stamped and (self.empty if self.head else not self.bulleted)

    def takes(self, line: re.Match[str], after_blank: bool) -> bool:
        deeper = _depth(line["indent"]) - self.depth
        if deeper > 1 or (deeper == 1 and not line["bullet"]):
            return True
        if not self.flush or read_head(line["text"].rstrip()):
            return False
        return self.empty or not (after_blank or line["bullet"] or self.is_aside())

    def add(self, line: re.Match[str]) -> None:
        text = line[0].removesuffix("\n").removesuffix("\r").removeprefix(self.indent)
        words, projects = split_marks(_UNIT.sub("", text))
        self.projects += tuple(project for project in projects if project not in self.projects)
        if words.strip() or not projects:
            self.lines.append(words)
        if text.strip():
            self.end, self.empty = line.end(), False
            self.flush = self.flush and text[0] not in _BLANKS

    def is_aside(self) -> bool:
        """A bare line in brackets is a hint to the reader. It is no entry, and it is left where it is."""
        only = self.lines[0].strip()
        return not (self.head or self.bulleted or any(self.lines[1:])) and _BRACKETED.fullmatch(only) is not None

    def closed(self) -> Iterator[Placed]:
        placed = Placed(Entry(self.head, _body(self.lines), self.projects), self.start, self.end, self.indent)
        if not self.is_aside() or placed.is_placeholder:
            yield placed


def _depth(indent: str) -> int:
    return 2 * len(indent) - indent.count(" ")


def read_entries(text: str, part: Part, section: Section) -> Iterator[Placed]:
    """In file order, placeholders included. Lazy, so that the top of a long history costs little."""
    entry: _Open | None = None
    after_blank, fence = False, ""
    for line in _LINE.finditer(text, section.start, section.end):
        content = line["text"].strip()
        blank = not content and not line["bullet"]
        inside = entry and _depth(line["indent"]) > entry.depth
        opens = not (fence or inside or line["bullet"]) and content.startswith(("```", "~~~"))
        if entry and (blank or fence):
            entry.add(line)
        elif not (inside or line["bullet"]) and _DECORATION.fullmatch(content):
            yield from entry.closed() if entry else ()
            entry = None
        elif entry and entry.takes(line, after_blank):
            entry.add(line)
        elif not blank:
            yield from entry.closed() if entry else ()
            entry = _Open(line, part in _STAMPED)
        if opens and content[:3] not in content[3:].lstrip(content[0]):
            fence = content[:3]
        elif fence and content.startswith(fence):
            fence = ""
        after_blank = blank
    yield from entry.closed() if entry else ()
