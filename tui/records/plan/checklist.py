"""The items of a Markdown plan, told from its legends and examples."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from tui.records.plan.boxes import boxes_in, settled
from tui.records.plan.model import Item, Marked, State
from tui.records.plan.outline import Outline
from tui.records.plan.status_words import SIGNS, state_of, without_remark

_LEGEND = re.compile(r"(?:\w+ )?legend\W*$|status (?:key|markers|symbols)|凡例", re.IGNORECASE)
_EXAMPLE = re.compile(
    r"\W*(?:(?:example|template|skeleton)(?:$|:| of | for )|(?:task|item|entry|plan) (?:example|template|format)\W*$"
    r"|(?:記入|記述|記載)例|書き方)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"(\[[^\]\s]\]|[^\w\s!-~])\ufe0f?[`*\s=:：|—–-]{1,8}+([\w' ]{1,20}+)(?![\w:：])")
_LOGGED = re.compile(r"[-* ]*+\d{4}-\d\d-\d\d ")
_ABOUT_PLANS = re.compile(
    r"\W*(?:(?:how|when) (?:to|we) \w+ (?:an? )?(?:exec\w* ?)?plans?\b"
    r"|(?:\w+ )?(?:exec\w* ?)?plans? (?:guidelines|rules|conventions|standard|template|skeleton)\W*(?:$|\()"
    r"|(?:skeleton|template|rules|guidelines) (?:of|for) .{0,30}plans?\b"
    r"|.{0,20}(?:計画|plan)の(?:書き方|テンプレート))",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"(?:^|: )(?:<[^<>]++>|\[[A-Z _]++\]|\{\{[^{}]++\}\})(?: Implementation Plan)?$")


def items_in(document: Outline) -> tuple[Item, ...]:
    lines = list(document.prose)
    for number in (*_legend(document), *_examples(document)):
        lines[number] = ""
    found = list(_without_key(list(boxes_in(lines))))
    if not any(item.mark[0] in "[［" for item in found):
        from tui.records.plan.statuses import in_lists, status_items  # Most plans have boxes, and need none of this.

        lines = ["" if _LOGGED.match(line) else line for line in lines]
        listed = in_lists(lines, {each.line: each for each in document.headings}) if found else []
        found = sorted({item.line: item for item in (*listed, *found)}.values())
        found = list(_without_key(found or status_items(lines, document.headings)))
    unusual = any(item.state == "open" and item.mark not in ("", "[ ]") for item in found)
    legend = _definitions(document) if unusual else {}
    return tuple(
        Item(number, item.text, settled(item, legend), (item.line,), item.mark) for number, item in enumerate(found, 1)
    )


def is_guide(document: Outline, items: Sequence[Item]) -> bool:
    """A rule book or a template, unless somebody has begun to work in it."""
    titles = [heading.title[:200] for heading in document.headings]
    is_blank = bool(titles and _PLACEHOLDER.search(titles[0]))
    return (is_blank or any(map(_ABOUT_PLANS.match, titles))) and not any(item.done for item in items)


def _legend(document: Outline) -> Iterator[int]:
    """Only its first run of lines: the checklist may follow it under no heading of its own."""
    for section in document.sections(_LEGEND)[:1]:
        yield from takewhile(lambda n: document.prose[n].strip(), dropwhile(lambda n: not document.prose[n], section))


def _examples(document: Outline) -> Iterator[int]:
    """An example that starts with a title of its own is a whole plan, and runs to the end."""
    headings, end = document.headings, 0
    for index, heading in enumerate(headings):
        if index and heading.line >= end and _EXAMPLE.match(heading.title):
            after = next((n for n in range(index + 1, len(headings)) if headings[n].level <= heading.level), None)
            is_whole = after is None or (after == index + 1 and headings[after].level == 1 < heading.level)
            end = len(document.prose) if after is None or is_whole else headings[after].line
            yield from range(heading.line, end)


def _without_key(items: list[Marked]) -> Iterator[Marked]:
    """`[x] done` right above `[ ] pending` is a legend with no heading."""
    key = set()
    for one, other in pairwise(items):
        if other.line == one.line + 1 and one.mark != other.mark and _is_status(one) and _is_status(other):
            key |= {one, other}
    return (item for item in items if item not in key and (item.text or item.mark[:1] in ("[", "［")))


def _is_status(item: Marked) -> bool:
    return len(item.text) < 80 and bool(state_of(without_remark(item.text)))


def _definitions(document: Outline) -> dict[str, State]:
    """What the file says that its own marks mean, as in `[~] = skipped`."""
    text = "\n".join([*document.prose, *(code.text for code in document.code)])
    said = ((mark, state_of(words)) for mark, words in _DEFINITION.findall(text) if mark not in SIGNS)
    return {mark: state for mark, state in reversed(list(said)) if state}
