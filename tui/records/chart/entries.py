"""An entry, and how we write one."""

import os
import re
from typing import NamedTuple

from tui.base.problem import Problem
from tui.base.words import tr
from tui.records.chart.layout import Part
from tui.records.chart.marks import escape_marks, write_marks
from tui.records.chart.markup import escape_comments, unescape_comments
from tui.records.chart.stamps import Stamp, read_head

TEXT_LIMIT = 100 * 1024
BLANKS = " \t\u3000\xa0"
STAMPED: tuple[Part, ...] = ("memos", "next", "waiting", "history", "findings", "talks")
_RECORDS: tuple[Part, ...] = ("memos", "history", "findings", "talks")
BOX = r"\[(?:[xX]|[^\w\n\]])\][ \xa0]"
# How a text would start that a reader takes for a task box, a finished task or a rule.
_MARKUP_FIRST = rf"\\*(?:(?:[-*+] )?(?:{BOX}|~~|[✅☑✔])|- -)"
_NOTHING = (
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
    """With the `>` of a callout."""
    comments: tuple[str, ...] = ()
    """Those among its lines, which stay in the chart when it leaves."""

    @property
    def is_placeholder(self) -> bool:
        return not self.entry.head and (not self.entry.body or re.fullmatch(_NOTHING, self.entry.body) is not None)


def tidy(text: str) -> str:
    """Typed text as an entry can hold it: LF line ends, no blank margins, nothing that UTF-8 cannot carry."""
    if len(text) > TEXT_LIMIT or len(text.encode(errors="replace")) > TEXT_LIMIT:
        raise Problem(tr("the text is over the limit of 100 KB; shorten it", "文章が上限の 100 KB を超えています"))
    return body_of(re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub(r"\r\n?", "\n", text)).split("\n"))


def body_of(lines: list[str]) -> str:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if len(filled) < 2:
        return lines[filled[0]].strip() if filled else ""
    margin = os.path.commonprefix([lines[at][: -len(lines[at].lstrip(BLANKS))] for at in filled])  # noqa: RUF071
    return "\n".join(line.removeprefix(margin) for line in lines[filled[0] : filled[-1] + 1]).rstrip()


def keeps_comments(part: Part, head: str) -> bool:
    """A record is kept word for word, and moves whole. In anything else a comment is the user's note beside it."""
    return bool(head) and part in _RECORDS


def write_entry(part: Part, entry: Entry, indent: str, newline: str) -> str:
    """Text that would read as markup gets Markdown's backslash, which `unescaped` takes off."""
    body = escape_marks(entry.body)
    if not keeps_comments(part, entry.head):
        body = "\\" * bool(re.match(_MARKUP_FIRST, body)) + escape_comments(body)
    lines = body.split("\n") if body else []
    first, *rest = [entry.head, *lines] if entry.head else lines
    # Beside the bullet, an indent would be lost; and beside a fence, a mark would be no comment.
    if first[:1].isspace() or (entry.projects and first.startswith(("```", "~~~"))):
        first, rest = "", lines
    if ">" in indent and not entry.head:  # In a callout, a bare list item is a hint.
        first = f"[ ] {first}"
    below = (f"{indent}  {line}" if line else indent.rstrip(BLANKS) for line in rest)
    return newline.join([f"{indent}-{first and ' '}{first}{write_marks(entry.projects)}", *below, ""])


def unescaped(body: str) -> str:
    return unescape_comments(body[1:] if body[:1] == "\\" and re.match(_MARKUP_FIRST, body) else body)
