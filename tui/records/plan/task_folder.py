"""A folder with one Markdown file for each task."""

import re
from pathlib import Path

from tui.base.files import read_text
from tui.base.problem import Problem
from tui.records.front_matter import find_block, read_fields
from tui.records.plan.boxes import boxes_in
from tui.records.plan.finding import files_of
from tui.records.plan.model import Item, Marked, Plan
from tui.records.plan.outline import split_lines
from tui.records.plan.status_words import meaning
from tui.records.plan.statuses import status_line

_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
_HEAD_LINES = 60


def read_tasks(folder: Path) -> Plan:
    """A file that cannot be read is an open item that says why."""
    found: list[tuple[str, Marked]] = []
    is_about_work = False
    for path in files_of(folder):
        try:
            if task := task_in(read_text(path), path):
                found.append((path.name, task))
                is_about_work |= not task.mark or bool(meaning(task.mark))
        except Problem as problem:
            found.append((path.name, Marked(0, path.name + str(problem).rpartition(path.name)[2], "open")))
    items = tuple(
        Item(number, task.text, task.state, (name, task.line), task.mark)
        for number, (name, task) in enumerate(found if is_about_work else (), 1)
    )
    return Plan(folder, "".join(f"{item.state}: {item.text}\n" for item in items), items=items, form="folder")


def task_in(text: str, path: Path) -> Marked | None:
    """By its status, in front matter or near the top; or else by whether all its boxes are ticked."""
    lines = [line.rstrip("\r\n") for line in split_lines(text)]
    text, head = "\n".join(lines), enumerate(lines[:_HEAD_LINES])
    block = find_block(text)
    named = read_fields(text[block.start : block.end], path).get("title") if block else None
    heading = _TITLE.search(text, block.body if block else 0)
    title = named if named and isinstance(named, str) else heading[1] if heading else path.stem
    if status := next(filter(None, (status_line(line, n) for n, line in head if not line[:1].isspace())), None):
        return status._replace(text=title.strip())
    states = {box.state for box in boxes_in(lines)}
    return Marked(0, title.strip(), "open" if "open" in states else "done") if states else None
