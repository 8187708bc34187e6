"""Checkboxes: in a list, at the start of a heading, or alone in a table cell."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tui.records.plan.model import Marked, State
from tui.records.plan.outline import BULLET
from tui.records.plan.status_words import state_of, without_remark

_BOX = r"(?P<mark>[\[［](?P<inside>[^\[\]［］|]{0,20}+)[\]］](?![(\[])|[☐☑☒]\ufe0f?)"
_LEADING = re.compile(rf"(?P<lead>#{{1,6}}\s++|{BULLET.pattern}[-*+]?)(?P<bold>\*\*)?{_BOX}")
_CELL = re.compile(rf"\|\s*+{_BOX}\s*+(?=\|)")
_ONE_SYMBOL = re.compile(r"(?:.\ufe0f?(?:\u200d.\ufe0f?)*)?")
_TAG = re.compile(r"[\[［]\s*+[A-WYZ\d]\s*+[\]］]")
_STRUCK = re.compile(r"[\w. ]{0,12}?\**~~[^~]++~~\**\s*+(.*)")
_LAST_REMARK = re.compile(r"[(（\[—–]([^()（）\[\]—–]{1,80}+)[)）\]]?[*_.\s]*+$")


def box_in(line: str, number: int = 0) -> Marked | None:
    if box := _LEADING.match(line):
        # Kiro puts a star behind the box of an optional task.
        text = line[box.end() :].removeprefix(box["bold"] or "").removeprefix("* ").lstrip(":：").strip()
        # Brackets with no bullet are prose, and `[x] = done` explains the marks.
        if (box["inside"] is not None and not box["lead"].strip("> \t　")) or text.startswith("= "):
            return None
    elif line.lstrip().startswith("|") and len(cells := list(_CELL.finditer(line))) == 1:
        box = cells[0]
        text = " ".join((line[: box.start()] + line[box.end() :]).replace("|", " ").split())
    else:
        return None
    inside = (box["mark"] if box["inside"] is None else box["inside"]).strip()
    state = "done" if inside in ("x", "X", "ｘ", "Ｘ") else state_of(inside)
    if state is None and not _ONE_SYMBOL.fullmatch(inside):
        return None
    return Marked(number, text, state or "open", box["mark"])


def boxes_in(lines: Sequence[str]) -> Iterator[Marked]:
    """`[P]` and `[1]` are also tags and references, so they are boxes only in a list that has plainer ones."""
    found: list[tuple[Marked, tuple[int, int]]] = []
    start = 0
    for number, line in enumerate(lines):
        if line and not line[0].isspace() and line[0] not in "-*+・－＊|>" and not line[0].isdigit():
            start = number
        if box := box_in(line, number):
            below = lines[number + 1] if not box.text and number + 1 < len(lines) else ""
            if below[:1].isspace() and not box_in(below):
                box = box._replace(text=below.strip())
            found.append((box, (start, len(line) - len(line.lstrip()))))
    plain = {group for box, group in found if not _TAG.fullmatch(box.mark)}
    return (box for box, group in found if group in plain)


def settled(item: Marked, legend: Mapping[str, State]) -> State:
    """What an item that is not ticked is, by the file's legend and its own text.

    `[-]` alone stays open: it is Obsidian's mark for cancelled, but Kiro's for under way.
    """
    if item.state != "open":
        return item.state
    struck, remark = "~~" in item.text and _STRUCK.fullmatch(item.text), _LAST_REMARK.search(item.text[-100:])
    # A struck text with a new one behind it has been reworded.
    if struck and ("-" in item.mark or not struck[1][:1].isalnum() or _says_cancelled(struck[1])):
        return "cancelled"
    return "cancelled" if remark and _says_cancelled(remark[1]) else legend.get(item.mark, "open")


def _says_cancelled(remark: str) -> bool:
    return state_of(without_remark(remark)) == "cancelled"
