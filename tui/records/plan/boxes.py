"""Checkboxes: in a list, at the start of a heading, or alone in a table cell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui.records.plan.outline import BULLET

_TICKS = "xXｘＸ✓✔✅☑☒"
_GAP = "[ 　\xa0]"
_BRACKETS = rf"[\[［]{_GAP}{{0,2}}+[{_TICKS}~/>!?-]?+\ufe0f?+{_GAP}?+[\]］]"
_MARK = re.compile(rf"{_BRACKETS}(?![(\[])|[☐☑☒]\ufe0f?")
_LEADING = re.compile(rf"(?P<lead>#{{1,6}}\s++|{BULLET.pattern}[-*+]?)(?P<bold>\*\*)?(?P<mark>{_MARK.pattern})")
_CELL = re.compile(rf"\|\s*+(?P<mark>{_MARK.pattern})\s*+(?=\|)")


class Checkbox(NamedTuple):
    text: str
    ticked: bool


def box_in(line: str) -> Checkbox | None:
    if box := _LEADING.match(line):
        text = line[box.end() :].removeprefix(box["bold"] or "").lstrip(":：").strip()
        # Brackets with no bullet are prose, and `[x] = done` explains the marks.
        if (box["mark"][0] in "[［" and not box["lead"].strip("> \t　")) or text.startswith("= "):
            return None
    elif line.lstrip().startswith("|") and len(cells := list(_CELL.finditer(line))) == 1:
        box = cells[0]
        text = " ".join((line[: box.start()] + line[box.end() :]).replace("|", " ").split())
    else:
        return None
    return Checkbox(text, any(character in _TICKS for character in box["mark"]))


def with_each_tick(line: str) -> Iterator[str]:
    """The line with its first mark ticked, then with its second instead, and so on."""
    for mark in _MARK.finditer(line):
        ticked = f"{mark[0][0]}x{mark[0][-1]}" if mark[0][0] in "[［" else "☑"
        yield line[: mark.start()] + ticked + line[mark.end() :]
