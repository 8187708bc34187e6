"""The entries of one section, as people type them. All other Markdown is passed over, so that no edit touches it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from tui.records.chart.entries import BLANKS, BOX, STAMPED, Entry, Placed, body_of, keeps_comments, unescaped
from tui.records.chart.layout import Part, Section
from tui.records.chart.marks import NAME, split_marks
from tui.records.chart.markup import Markup, may_have_comment
from tui.records.chart.stamps import is_broken_head, read_head

_LINE = re.compile(
    rf"(?P<margin>(?P<quote>(?: ?> ?)*)(?P<indent>[{BLANKS}]*))"
    rf"(?P<bullet>(?:[-*+－＊]|\d{{1,3}}[.)])(?:[{BLANKS}]+(?P<box>{BOX})?|(?=\r?$)|(?<=[-－])(?=\d{{4}}))"
    rf"|[・•][{BLANKS}]*)?(?P<text>[^\n]*)\n?",
    re.MULTILINE,
)
# The rest are compiled on first use: a chart that only we have written needs none.
_OPENER = r"`{3,}(?!.*`)|~{3,}|\$\$|<!--|%%"
_QUERY = r"[`~]+\s*(?:tasks|dataview|query|base)"
_RULE = r"[-*_=]{3,}|([-*_])(?: \1){2,}"
_NO_ENTRY = (
    rf"{_RULE}|[#＃]{{1,6}}(?:\s.*)?|\|.*\||!\[.*[\])]|\[[^\]]+\]:\s.*|(?:#[^\s\d#]\S*\s*)+|\^[\w-]+|[\w -]+::\s.*"
    r"|</?[a-z]+(?:\s[^<>]*)?/?>(?:.*</[a-z]+>)?|<%.*%>|([*_])[^*_\s][^*_]*\2"
)
_BRACKETED = r"[_*]?(?:[(（][^()（）]*[)）]|[\[【][^\[\]【】]*[\]】])[_*]?"
_LABEL = r"(\*\*|__)[^*_]+\1[:：]?|.{1,40}[:：]"
_FINISHED = r"(?s)\s*(?:[-*+] )?(?:(?:\[[xX✓✔-]\] |[✅☑✔]).*|~~(?:(?!~~).)+~~(?:\s*[✅❌(（].*)?)\s*"


class Unread(NamedTuple):
    """A line that was meant as something of ours, and is left where it is."""

    start: int
    cause: Literal["stamp", "unclosed", "table"]


def read_section(text: str, part: Part, section: Section) -> Iterator[Placed | Unread]:
    """In file order, placeholders included. Lazy, so that the top of a long history costs little."""
    markup, offset = Markup(text, section.end), section.start
    entry: _Open | None = None
    after_blank = is_to_do = False
    while offset < section.end and (line := _LINE.match(text, offset, section.end)):
        content, offset = line["text"].strip(), line.end()
        if entry and entry.is_left_by(line):
            yield from entry.closed(None)
            entry = None
        if not content and not line["bullet"]:
            after_blank, is_to_do = True, is_to_do and bool(line["quote"])
            offset = entry.add(line, markup) if entry else offset
            continue
        if entry and entry.encloses(line):
            offset = entry.add(line, markup)
        elif (passed := _pass_over(line, markup)) is not None:
            end, unread = passed
            if entry and entry.takes_block(line, after_blank):
                offset = line.start()
                while offset < end and (line := _LINE.match(text, offset, section.end)):
                    offset = entry.add(line, markup)
            else:
                yield from entry.closed(None) if entry else ()
                yield from [unread] if unread else ()
                entry, offset = None, end
        elif entry and entry.goes_on_with(line, after_blank):
            offset = entry.add(line, markup)
        else:
            yield from entry.closed(line) if entry else ()
            is_to_do = bool(line["quote"]) and (content.lower().startswith("[!todo]") or is_to_do)
            entry = _Open(line, part, markup, is_to_do)
            offset = entry.end
        after_blank = False
    yield from entry.closed(None) if entry else ()


def continues_an_entry(text: str, offset: int) -> bool:
    """Whether the line there would be read as more of an entry that stood right above it."""
    line = _LINE.match(text, offset)
    if not line or line["bullet"] or line["quote"] or not (content := line["text"].strip()):
        return False
    return bool(line["indent"]) or not (_pass_over(line, Markup(text, len(text))) or _is_head(content))


def _pass_over(line: re.Match[str], markup: Markup) -> tuple[int, Unread | None] | None:
    """The end of the Markdown that starts here and is no entry, if there is any."""
    content, start = line["text"].strip(), line.start("text")
    if line["bullet"]:
        is_rule = content[:2] in ("- ", "* ") and re.fullmatch(_RULE, line[0].strip())
        return (line.end(), None) if is_rule else None
    if opener := None if line["quote"] or content.startswith(f"<!-- {NAME}") else re.match(_OPENER, content):
        end = markup.closed_at(opener[0], start + opener.end(), len(line["indent"]))
        if end is None:
            return line.end(), Unread(line.start(), "unclosed")
        if not may_have_comment(opener[0]):
            return markup.line_end(end), None
        words, _, end = markup.line(start)
        return None if words.strip() else (end, None)
    if not _is_no_entry(content):
        return None
    is_dated_row = content[0] == "|" and re.search(r"\d{4}\D\d\d?\D\d", content)
    return line.end(), Unread(line.start(), "table") if is_dated_row else None


def _is_no_entry(content: str) -> bool:
    return (not content[0].isalnum() or "::" in content) and re.fullmatch(_NO_ENTRY, content[:2000]) is not None


def _is_head(content: str) -> bool:
    return read_head(content) is not None or is_broken_head(content)


def _depth(indent: str) -> int:
    return 2 * len(indent) - indent.count(" ")


class _Open:
    """What may be an entry, while its lines are still coming."""

    def __init__(self, line: re.Match[str], part: Part, markup: Markup, is_to_do: bool) -> None:
        self.part, self.line = part, line
        self.start, self.end = line.span()
        self.quotes, self.depth = line["quote"].count(">"), _depth(line["indent"])
        self.projects: tuple[str, ...] = ()
        self.comments: tuple[str, ...] = ()
        typed = line["text"].removesuffix("\r")
        head = read_head(split_marks(typed)[0].rstrip()) if part in STAMPED else None
        self.is_verbatim = keeps_comments(part, typed if head else "")
        text, self.end = self._words(line, line.start("text"), markup)
        if not head and text != typed and part in STAMPED:  # A comment stood before the stamp.
            head = read_head(text := text.strip())
        self.head = text[: head.length].rstrip() if head else ""
        self.is_broken = not head and part in STAMPED and is_broken_head(text)
        self.lines = [text[head.length :].strip() if head else text]
        self.empty = not self.lines[0]
        # Whether the body is typed with no indent: under a stamp with nothing after it, or as a plain paragraph.
        self.flush = part in STAMPED and (self.empty if head else not line["bullet"])
        self.is_hint = self.quotes > 0 and not (head or line["box"] or self.projects or (is_to_do and line["bullet"]))

    def is_left_by(self, line: re.Match[str]) -> bool:
        """A quotation or a callout begins or ends there."""
        return line["quote"].count(">") != self.quotes and not self.awaits_body(line)

    def awaits_body(self, line: re.Match[str]) -> bool:
        """A quotation right under a stamp is what was noted."""
        return (
            self.flush
            and not self.quotes
            and bool(self.head and line["quote"])
            and (self.end == line.start() and (self.empty or self.lines[-1].startswith(">")))
        )

    def encloses(self, line: re.Match[str]) -> bool:
        deeper = _depth(line["indent"]) - self.depth
        return deeper > 1 or (deeper == 1 and not line["bullet"]) or self.awaits_body(line)

    def takes_block(self, line: re.Match[str], after_blank: bool) -> bool:
        """Code in a body that has no indent."""
        content = line["text"].strip()
        is_code = content.startswith(("```", "~~~")) and not re.match(_QUERY, content)
        return is_code and self.flush and bool(self.head) and (self.empty or not after_blank)

    def goes_on_with(self, line: re.Match[str], after_blank: bool) -> bool:
        content = line["text"].strip()
        if content.startswith(f"<!-- {NAME}") and not line["bullet"]:
            return True
        if self.part not in STAMPED or self.is_hint or (line["bullet"] and not (self.flush and self.empty)):
            return False
        if _is_head(content):
            return False
        if self.flush and self.empty:
            return True
        # As in any Markdown, a line that follows at once is more of the same paragraph.
        stands_alone = len(self.lines) < 3 and (self._is_aside() or self._is_finished())
        return not (after_blank or stands_alone or re.fullmatch(_BRACKETED, content))

    def add(self, line: re.Match[str], markup: Markup) -> int:
        """Says where the next line starts."""
        margin, projects, comments = self.line["margin"], self.projects, self.comments
        start = line.start() + (len(margin) if line[0].startswith(margin) else len(line["quote"]) * (self.quotes > 0))
        words, end = self._words(line, start, markup)
        is_marked = self.projects != projects or self.comments != comments
        if words.strip() or not is_marked:
            self.lines.append(words[2:] if words[:2] == "  " else words[words[:1] in BLANKS :])
        if words.strip():
            self.empty, self.flush = False, self.flush and words[0] not in BLANKS
        if words.strip() or is_marked:
            self.end = end
        return end

    def closed(self, following: re.Match[str] | None) -> Iterator[Placed | Unread]:
        body = body_of(self.lines)
        if self.is_hint or (self.comments and not (self.head or body)):
            return
        if self.is_broken:
            yield Unread(self.start, "stamp")
            return
        entry = Entry(self.head, body if self.is_verbatim else unescaped(body), self.projects)
        placed = Placed(entry, self.start, self.end, self.line["margin"], self.comments)
        is_label = following and following["bullet"] and self._is_bare(_LABEL)
        if not (is_label or self._is_finished() or (self._is_aside() and not placed.is_placeholder)):
            yield placed

    def _words(self, line: re.Match[str], start: int, markup: Markup) -> tuple[str, int]:
        text, end = line.string[start : line.end()].removesuffix("\n").removesuffix("\r"), line.end()
        if not may_have_comment(text):
            return text, end
        if not self.is_verbatim:
            text, comments, end = markup.line(start)
            self.comments += comments
        text, projects = split_marks(text)
        self.projects += tuple(project for project in projects if project not in self.projects)
        return text, end

    def _is_bare(self, pattern: str) -> bool:
        if self.head or self.line["bullet"] or self.projects or any(islice(self.lines, 1, None)):
            return False
        return re.fullmatch(pattern, self.lines[0].strip()) is not None

    def _is_aside(self) -> bool:
        """A bare line in brackets is a hint to the reader."""
        return self._is_bare(_BRACKETED)

    def _is_finished(self) -> bool:
        """Ticked or struck. In the history that is what an entry is, and the background is only text."""
        if self.part in ("history", "background"):
            return False
        if self.line["box"] and self.line["box"][1] in "xX✓✔-":
            return True
        if self.is_verbatim or not any(mark in line for line in self.lines[:3] for mark in "~[✅☑✔"):
            return False
        lines = [line for line in self.lines if line.strip()]
        every = all(re.fullmatch(_FINISHED, line) for line in (lines if self.head else lines[:1]))
        return every or (lines[0].lstrip().startswith("~~") and bool(re.fullmatch(_FINISHED, "\n".join(lines))))
