"""What a chart says. Sections are read on first use, so nothing pays for a history that it does not need."""

import re
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from tui.base import places, words
from tui.base.files import open_text
from tui.base.words import Language, Phrase
from tui.records.chart.absences import Absence, read_absence
from tui.records.chart.entries import Entry, Placed
from tui.records.chart.history import Past, read_past
from tui.records.chart.layout import Part, Section, find_sections
from tui.records.chart.marks import split_marks, without_marked_lines
from tui.records.chart.markup import without_comments
from tui.records.chart.reading import Unread, read_section
from tui.records.chart.stamps import stamp_of, write_stamp


class Chart:
    def __init__(self, text: str, path: Path, sections: dict[Part, Section] | None = None) -> None:
        self.text = text
        self.path = path
        self.sections = find_sections(text, path) if sections is None else sections

    @cached_property
    def data(self) -> bytes:
        """As a backup holds it."""
        return self.text.encode(errors="replace")

    @cached_property
    def checksum(self) -> int:
        return zlib.crc32(self.data)

    @property
    def own_language(self) -> Language | None:
        used = [section.language for section in self.sections.values()]
        return max(used, key=used.count) if used else None

    @property
    def language(self) -> Language:
        return self.own_language or words.language()

    def blocks(self, part: Part) -> Iterator[Placed | Unread]:
        return read_section(self.text, part, self.sections[part]) if part in self.sections else iter(())

    def placed(self, part: Part) -> Iterator[Placed]:
        return (block for block in self.blocks(part) if isinstance(block, Placed))

    def entries(self, part: Part) -> Iterator[Entry]:
        return (placed.entry for placed in self.placed(part) if not placed.is_placeholder)

    def holds(self, part: Part, entry: Entry) -> bool:
        """With whatever marks."""
        return any(map(entry.reads_as, self.entries(part)))

    def stamped(self, body: str, at: datetime, verb: Phrase, projects: tuple[str, ...] = ()) -> Entry:
        return Entry(write_stamp(stamp_of(at, self.language), self.language, verb) + ":", body, projects)

    @cached_property
    def memos(self) -> tuple[Entry, ...]:
        return tuple(memo for memo in self.entries("memos") if memo.body)

    @cached_property
    def next_action(self) -> Entry | None:
        """Of several, the newest; the others stay where they are."""
        actions = [action for action in self.entries("next") if action.body]
        if len(actions) > 1 and actions[0].stamp:
            return max(actions, key=lambda action: action.stamp.at if action.stamp else datetime.min)
        return actions[0] if actions else None

    @cached_property
    def background(self) -> str:
        return self.section_text("background")

    def section_text(self, part: Part, keep: Callable[[Entry], bool] = lambda entry: True) -> str:
        """A section as it is typed, without comments, marks, and the entries that `keep` refuses."""
        if not (section := self.sections.get(part)):
            return ""
        pieces, offset, has_entry = [], section.start, False
        for placed in self.placed(part):
            pieces.append(without_marked_lines(self.text[offset : placed.start]))
            offset = placed.end
            if not placed.is_placeholder and keep(placed.entry):
                pieces.append(self.text[placed.start : placed.end])
                has_entry = True
        pieces.append(without_marked_lines(self.text[offset : section.end]))
        text = split_marks(without_comments("".join(pieces)))[0].replace("\r\n", "\n").strip()
        return text if has_entry or re.search(r"(?m)^(?:[>|]|```|~~~)", text) else ""

    def history(self) -> Iterator[Past]:
        """In file order, which is newest first."""
        return map(read_past, self.entries("history"))

    @cached_property
    def absences(self) -> dict[Entry, Absence | None]:
        return {entry: read_absence(entry.body) for entry in self.entries("away")}


_latest: Chart | None = None
"""The app reads what it has just saved, and saves what it has just read. Neither is worked out twice."""


def chart_with(text: str, path: Path) -> Chart:
    latest = _latest
    return latest if latest and latest.path == path and latest.text == text else remember(Chart(text, path))


def remember(chart: Chart) -> Chart:
    global _latest
    if chart.path.name == places.CHART:
        _latest = chart
    return chart


def read_chart(path: Path) -> Chart:
    """The chart or its archive. One that does not exist yet is empty."""
    return chart_with(open_text(path).text, path)
