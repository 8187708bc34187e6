"""Changing a chart's text, one entry at a time, and no other byte."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from tui.base.files import newline_of
from tui.base.problem import file_problem
from tui.base.words import Language, tr
from tui.records.chart.chart import Chart
from tui.records.chart.entries import STAMPED, Entry, Placed, write_entry
from tui.records.chart.layout import BOLD, TITLES, Part, Section, find_headings
from tui.records.chart.marks import split_marks
from tui.records.chart.markup import comments_in
from tui.records.chart.reading import continues_an_entry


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
            # The blank line that kept a plain paragraph apart from this entry goes with it.
            end = target.end + len(_apart(chart.text, target))
            inverse.append(ChartEdit(edit.part, edit.new, target.entry, index, chart.text[target.start : end]))
            chart = _put(chart, edit, target.start, end, target.indent, _comment_lines(chart, target))
        elif edit.new:
            offset, indent = _gap(chart, edit.part, edit.position)
            inverse.append(ChartEdit(edit.part, edit.new, None))
            chart = _put(chart, edit, offset, offset, indent, "")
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
    lines = "".join(write_entry(part, entry, indent, newline) for entry in entries)
    return _with_lines(chart, part, offset, offset, lines, are_new=True)


def remove_all(chart: Chart, leaving: Iterable[Placed]) -> tuple[Chart, list[str]]:
    """Take many entries out in one pass. Also gives the exact lines of each."""
    kept, taken, offset, shifts = [], [], 0, []
    for placed in leaving:
        comments = _comment_lines(chart, placed)
        kept.append(chart.text[offset : placed.start] + comments)
        taken.append(chart.text[placed.start : placed.end])
        shifts.append((placed.start, len(comments) - len(taken[-1])))
        offset = placed.end
    return (_changed(chart, "".join([*kept, chart.text[offset:]]), shifts) if taken else chart), taken


def _changed(chart: Chart, text: str, shifts: Sequence[tuple[int, int]]) -> Chart:
    """After edits inside sections, each at an offset and by a length, the chart need not be scanned again."""

    def moved(section: Section) -> Section:
        above = sum(length for offset, length in shifts if offset <= section.heading)
        within = sum(length for offset, length in shifts if section.heading < offset <= section.end)
        return section._replace(
            heading=section.heading + above, start=section.start + above, end=section.end + above + within
        )

    return Chart(text, chart.path, {part: moved(section) for part, section in chart.sections.items()})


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
    if hints := content[: _first_subheading(chart, section) - section.start].rstrip():
        # Below hints and rules, where none can run into the entry.
        end = content.find("\n", len(hints))
        return (section.end if end < 0 else section.start + end + 1), ""
    spaced = re.match(r"\r?\n(?=\r?\n)", content)
    return section.start + (spaced.end() if spaced else 0), ""


def _first_subheading(chart: Chart, section: Section) -> int:
    if chart.text.find("#", section.start, section.end) < 0:
        return section.end
    starts = (each.start for each in find_headings(chart.text, chart.path) if each.level < BOLD)
    return next((start for start in starts if section.start <= start < section.end), section.end)


def _apart(text: str, placed: Placed) -> str:
    above = text[text.rfind("\n", 0, placed.start - 1) + 1 : placed.start]
    blank = re.compile(r"\r?\n").match(text, placed.end)
    is_first = not above.strip() or above.startswith("#")
    return blank[0] if blank and is_first and continues_an_entry(text, blank.end()) else ""


def _comment_lines(chart: Chart, placed: Placed) -> str:
    return "".join(comment + newline_of(chart.text) for comment in placed.comments)


def _put(chart: Chart, edit: ChartEdit, start: int, end: int, indent: str, comments: str) -> Chart:
    """Write the edit over `text[start:end]`, whose comments stay above it."""
    text, newline = chart.text, newline_of(chart.text)
    if edit.raw:  # It has the comments that it left behind.
        left = "".join(comment + newline for comment in comments_in(edit.raw))
        if left and text.endswith(left, 0, start):
            start -= len(left)
        elif left and text.startswith(left, end):
            end += len(left)
    lines = edit.raw or (write_entry(edit.part, edit.new, indent, newline) if edit.new else "")
    return _with_lines(chart, edit.part, start, end, comments + lines, are_new=bool(lines) and not edit.raw)


def _with_lines(chart: Chart, part: Part, start: int, end: int, lines: str, *, are_new: bool) -> Chart:
    if are_new and part in STAMPED and end < chart.sections[part].end and continues_an_entry(chart.text, end):
        lines += newline_of(chart.text)
    text = _spliced(chart.text, start, end, lines)
    # At the very end, a heading that had no line end may have got one.
    is_last = start == len(chart.text)
    changed = Chart(text, chart.path) if is_last else _changed(chart, text, [(start, len(text) - len(chart.text))])
    if are_new:
        _check_shown(changed, part, start, lines)
    return changed


def _check_shown(chart: Chart, part: Part, start: int, lines: str) -> None:
    """New lines that close a comment which was left open above them would hide themselves, and all between."""
    if re.search("-->|%%", split_marks(lines)[0]):
        starts = (placed.start for placed in Chart(chart.text, chart.path).placed(part))
        if not any(start <= each < start + len(lines) for each in starts):
            cause = tr(
                "a comment is left open, and this text would close it; close it first",
                "閉じていないコメントがあり、この文章が巻き込まれます。先にコメントを閉じてください",
            )
            raise file_problem(chart.path, cause)


def _spliced(text: str, start: int, end: int, lines: str) -> str:
    newline = newline_of(text)
    if lines and start and text[start - 1] != "\n":
        lines = newline + lines
    if lines and end < len(text) and not lines.endswith("\n"):
        lines += newline
    return "".join((text[:start], lines, text[end:]))


def _with_section(chart: Chart, part: Part) -> Chart:
    """Before the section that follows it in a new chart, or else after the last.

    Among headings of mixed levels that can make it a subheading, or make one of the next; then it goes to the end.
    """
    if part in chart.sections:
        return chart
    end, order = len(chart.text), list(TITLES)
    level = min((section.level for section in chart.sections.values()), default=3)
    later = (chart.sections[each].heading for each in order[order.index(part) + 1 :] if each in chart.sections)
    usual = next(later, max((section.end for section in chart.sections.values()), default=end))
    for at in (usual, end):
        if _contents(changed := _with_heading(chart, part, at, level)) == _contents(chart) | {part: ""}:
            return changed
    return _with_heading(chart, part, end, 1)


def _with_heading(chart: Chart, part: Part, at: int, level: int) -> Chart:
    text, newline, title = chart.text, newline_of(chart.text), getattr(TITLES[part], chart.language)
    heading = (f"**{title}**" if level == BOLD else f"{'#' * level} {title}") + newline
    if at < len(text):
        return Chart(_spliced(text, at, at, heading + newline), chart.path)
    apart = newline if text and not text.endswith(newline * 2) else ""
    return Chart(_spliced(text, at, at, apart + heading), chart.path)


def _contents(chart: Chart) -> dict[Part, str]:
    return {part: chart.text[section.start : section.end].strip() for part, section in chart.sections.items()}
