"""Changing a chart's text, one entry at a time, and no other byte."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from tui.base.files import newline_of
from tui.base.words import Language
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry, Placed, write_entry
from tui.records.chart.layout import TITLES, Part


class ChartEdit(NamedTuple):
    """`old` becomes `new`. Without `old` it adds at `position`; without `new` it removes."""

    part: Part
    old: Entry | None
    new: Entry | None
    position: int = 0
    raw: str = ""
    """The exact lines to write for `new`, where it is being put back."""


def blank_chart(title: str, parts: Iterable[Part], language: Language) -> str:
    return f"# {title}\n" + "".join(f"\n### {getattr(TITLES[part], language)}\n" for part in parts)


def apply(chart: Chart, edits: Iterable[ChartEdit]) -> tuple[Chart, list[ChartEdit]]:
    """The changed chart, and the edits that take it back. An `old` that has gone or changed is left alone."""
    inverse: list[ChartEdit] = []
    for edit in edits:
        if edit.new:
            chart = _with_section(chart, edit.part)
        index, target = _target(chart, edit)
        if target:
            text = _lines(chart, edit, target.indent) if edit.new else ""
            inverse.append(ChartEdit(edit.part, edit.new, target.entry, index, chart.text[target.start : target.end]))
            chart = _splice(chart, target.start, target.end, text)
        elif edit.new:
            offset, indent = _gap(chart, edit.part, edit.position)
            inverse.append(ChartEdit(edit.part, edit.new, None))
            chart = _splice(chart, offset, offset, _lines(chart, edit, indent))
    return chart, inverse[::-1]


def add_all(chart: Chart, part: Part, entries: Sequence[Entry]) -> Chart:
    """Put many entries at the top in one pass, but not those that an interrupted save has put there already."""
    top = list(islice(chart.entries(part), len(entries)))
    if top and top[0] in entries:
        start = entries.index(top[0])
        if list(entries[start:]) == top[: len(entries) - start]:
            entries = entries[:start]
    if not entries:
        return chart
    chart = _with_section(chart, part)
    offset, indent = _gap(chart, part, 0)
    newline = newline_of(chart.text)
    return _splice(chart, offset, offset, "".join(write_entry(entry, indent, newline) for entry in entries))


def remove_all(chart: Chart, leaving: Iterable[Placed]) -> tuple[Chart, list[str]]:
    """Take many entries out in one pass. Also gives the exact lines of each."""
    kept, taken, offset = [], [], 0
    for placed in leaving:
        kept.append(chart.text[offset : placed.start])
        taken.append(chart.text[placed.start : placed.end])
        offset = placed.end
    return (Chart("".join(kept) + chart.text[offset:], chart.path) if taken else chart), taken


def _target(chart: Chart, edit: ChartEdit) -> tuple[int, Placed | None]:
    """The entry to replace: `old`, or the placeholder that a first entry pushes out."""
    for index, placed in enumerate(chart.placed(edit.part)):
        if placed.entry.reads_as(edit.old) or (edit.old is None and placed.is_placeholder):
            return index, placed
        if edit.old is None:
            break
    return 0, None


def _gap(chart: Chart, part: Part, index: int) -> tuple[int, str]:
    """Where an entry goes, and its indent: that of its neighbour, which would otherwise read as its body."""
    above = list(islice(chart.placed(part), index + 1))
    if above:
        return above[-1].start if len(above) > index else above[-1].end, above[-1].indent
    section = chart.sections[part]
    content = chart.text[section.start : section.end]
    if content.strip():  # Only hints and rules. Below them, where none can run into the entry.
        end = content.find("\n", len(content.rstrip()))
        return (section.end if end < 0 else section.start + end + 1), ""
    spaced = re.match(r"\r?\n(?=\r?\n)", content)
    return section.start + (spaced.end() if spaced else 0), ""


def _lines(chart: Chart, edit: ChartEdit, indent: str) -> str:
    return edit.raw or write_entry(edit.new or Entry("", ""), indent, newline_of(chart.text))


def _splice(chart: Chart, start: int, end: int, lines: str) -> Chart:
    before, after, newline = chart.text[:start], chart.text[end:], newline_of(chart.text)
    if lines and before and not before.endswith("\n"):
        before += newline
    if lines and after and not lines.endswith("\n"):
        lines += newline
    return Chart(before + lines + after, chart.path)


def _with_section(chart: Chart, part: Part) -> Chart:
    if part in chart.sections:
        return chart
    newline, order = newline_of(chart.text), list(TITLES)
    level = min((section.level for section in chart.sections.values()), default=3)
    heading = f"{'#' * level} {getattr(TITLES[part], chart.language)}{newline}"
    for later in order[order.index(part) + 1 :]:
        if section := chart.sections.get(later):
            return _splice(chart, section.heading, section.heading, heading + newline)
    apart = newline if chart.text and not chart.text.endswith(newline * 2) else ""
    return _splice(chart, len(chart.text), len(chart.text), apart + heading)
