"""Marking one item done, the way that its file marks the others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.plan.features import tick_feature
from tui.records.plan.model import Item, Plan
from tui.records.plan.outline import split_lines
from tui.records.plan.reading import parse_plan

_MOST_TRIES = 8
_WORDS = re.compile(r"[^\W_](?:[\w '’-]*[^\W_])?")
_SIGN = re.compile(r"[^\w\s\x00-\x7f［］]\ufe0f?")


def file_of(plan: Plan, item: Item) -> Path:
    return plan.path / str(item.place[0]) if plan.form == "folder" else plan.path


def with_tick(plan: Plan, item: Item, text: str) -> str:
    """The text of the item's file with that one state changed. Raises a Problem where it cannot be sure of that."""
    if plan.form == "features":
        return tick_feature(plan, item)
    # A comment or a table cell in front of the mark may look the same, so each try is read back.
    for changed in islice(_tries(text, item, _done_mark(plan, item)), _MOST_TRIES):
        if _reads_as_ticked(plan, item, changed):
            return changed
    raise _declined(plan, item)


def _tries(text: str, item: Item, done: str) -> Iterator[str]:
    lines, number = split_lines(text), int(item.place[-1])
    for mark in re.finditer(re.escape(item.mark).replace("\\ ", "[ \xa0]"), "".join(lines[number : number + 1])):
        if mark[0]:
            line = lines[number][: mark.start()] + done + lines[number][mark.end() :]
            yield "".join([*lines[:number], line, *lines[number + 1 :]])


def _reads_as_ticked(plan: Plan, item: Item, changed: str) -> bool:
    if plan.form == "folder":
        from tui.records.plan.task_folder import task_in

        task = task_in(changed, file_of(plan, item))
        return task is not None and (task.text, task.state) == (item.text, "done")
    wanted = [(each.text, "done" if each == item else each.state) for each in plan.items]
    return [(each.text, each.state) for each in parse_plan(changed, plan.path, items_only=True).items] == wanted


def _done_mark(plan: Plan, item: Item) -> str:
    """The commonest among done items whose marks look most like this one; with none, its plain counterpart."""

    def frame(mark: str) -> tuple[bool, int]:
        return mark.startswith(("[", "［")), mark.count("*")

    def has_word(mark: str) -> bool:
        return any(len(words) > 1 or not words.isascii() for words in _WORDS.findall(mark))

    used = Counter(each.mark for each in plan.items if each.done and each.mark and frame(each.mark) == frame(item.mark))
    if used:
        return max(used, key=lambda mark: (has_word(mark) == has_word(item.mark), used[mark]))
    if frame(item.mark)[0] and not has_word(item.mark):
        return f"{item.mark[0]}x{item.mark[-1]}"
    return _WORDS.sub(_done_word, _SIGN.sub(lambda sign: "☑" if sign[0][0] == "☐" else "✅", item.mark))


def _done_word(old: re.Match[str]) -> str:
    if not old[0].isascii():
        return "完了"
    return "DONE" if old[0].isupper() else "Done" if old[0][0].isupper() else "done"


def _declined(plan: Plan, item: Item) -> Problem:
    line = int(item.place[-1]) + 1
    cause = tr(
        f"item {item.number} (line {line}) has no one mark that can be changed; mark it as done by hand",
        f"項目 {item.number} ({line} 行目) には書き換えられる印がありません。手で完了にしてください",
    )
    return file_problem(file_of(plan, item), cause)
