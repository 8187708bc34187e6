"""PLAN.md and its kin."""

import re
from itertools import dropwhile, pairwise, takewhile
from pathlib import Path

from tui.base.files import newline_of
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.plan.boxes import box_in, with_each_tick
from tui.records.plan.command import verify_command
from tui.records.plan.model import Item, Plan
from tui.records.plan.notes import latest_entry
from tui.records.plan.outline import Outline, outline, split_lines, unbulleted
from tui.records.plan.own_lines import OPT_IN, SIGNATURE

_OPTED_IN = re.compile(rf"^{OPT_IN}[ \t]*\r?$", re.MULTILINE)
_LEGEND = re.compile(r"(?:status )?legend$|凡例", re.IGNORECASE)
_PURPOSE = re.compile(r"(?:purpose|goals?|objectives?)\b|目的|ゴール|目標", re.IGNORECASE)
_PURPOSE_FIELD = re.compile(rf"\**(?:{_PURPOSE.pattern})\**\s*[:：]\**(.+)", re.IGNORECASE)
_SUMMARY = re.compile(r"(?:overview|(?:executive )?summary)\b|概要|背景", re.IGNORECASE)
_PROGRESS = re.compile(r"progress\b|work ?log\b|進捗|作業ログ|作業記録", re.IGNORECASE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ")


def parse_markdown(text: str, path: Path) -> Plan:
    document = outline(text)
    marker = _opt_in_line(text, document) if OPT_IN in text else None
    if any(map(_CONFLICT.match, document.prose)):
        raise file_problem(
            path, tr("holds conflict markers; resolve them first", "コンフリクトが残っています。先に解消してください")
        )
    progress = [document.prose[number] for number in _progress_section(document, marker) or ()]
    # An ExecPlan keeps its checklist under Progress, oldest first. What is still open there is not progress.
    ticked = [f"- {box.text}" for line in progress if (box := box_in(line)) and box.ticked]
    notes = [line for line in progress if not box_in(line)]
    latest = latest_entry([*ticked[::-1], *(line for line in notes if not (ticked and line[:1].isspace()))])
    return Plan(path, text, _purpose(document), _items(document), verify_command(document), latest, marker is not None)


def _items(document: Outline) -> tuple[Item, ...]:
    items: list[Item] = []
    # Only a legend's first run of lines: the checklist may follow it under no heading of its own.
    legend = {
        number
        for section in document.sections(_LEGEND)[:1]
        for number in takewhile(
            lambda n: document.prose[n].strip(), dropwhile(lambda n: not document.prose[n], section)
        )
    }
    for number, (line, below) in enumerate(pairwise([*document.prose, ""])):
        if number not in legend and (box := box_in(line)):
            wrapped = below.strip() if below[:1].isspace() and not box_in(below) else ""
            items.append(Item(len(items) + 1, box.text or wrapped, box.ticked, (number,)))
    return tuple(items)


def _progress_section(document: Outline, marker: int | None) -> range | None:
    """The one that holds our marker, else the last."""
    sections = document.sections(_PROGRESS)[::-1]
    return next(
        (section for section in sections if marker is not None and marker in section), next(iter(sections), None)
    )


def _purpose(document: Outline) -> str:
    titles = {number for heading in document.headings for number in range(heading.line, heading.body)}

    def first_paragraph(name: re.Pattern[str]) -> str:
        paragraph: list[str] = []
        for number in (number for section in document.sections(name)[:1] for number in section):
            line = "" if number in titles else document.prose[number].strip()
            if paragraph and (not line or unbulleted(line) != line):
                break
            if re.search(r"\w", line):
                paragraph.append(unbulleted(line))
        return " ".join(paragraph)

    fields = (_PURPOSE_FIELD.match(unbulleted(line)) for line in (*document.front_matter, *document.prose[:40]))
    return (
        first_paragraph(_PURPOSE)
        or next((field[1].strip() for field in fields if field), "")
        or first_paragraph(_SUMMARY)
        or next((heading.title for heading in document.headings if heading.level == 1), "")
    )


def tick_box(text: str, item: Item) -> str:
    """A comment or a table cell in front of the box may hold brackets too, so the result is read back."""
    lines, number = split_lines(text), int(item.place[0])
    for line in with_each_tick(lines[number]):
        changed = "".join([*lines[:number], line, *lines[number + 1 :]])
        if (box := box_in(outline(changed).prose[number])) and box.ticked:
            return changed
    raise Problem(
        tr(
            f"the box on line {number + 1} of the plan is written oddly; tick it by hand",
            f"計画の {number + 1} 行目のチェックボックスを書き換えられません。手で完了にしてください",
        )
    )


def _opt_in_line(text: str, document: Outline) -> int | None:
    examples = {number for code in document.code for number in range(code.line, code.end)}
    return next((n for n, line in enumerate(split_lines(text)) if _OPTED_IN.match(line) and n not in examples), None)


def add_progress(text: str, entry: str) -> str:
    """Put one line at the top of the progress section, if the plan has opted in."""
    document, lines, newline = outline(text), split_lines(text), newline_of(text)
    marker = _opt_in_line(text, document)
    if marker is None or (section := _progress_section(document, marker)) is None:
        return text
    at = marker + 1 if marker in section else section.start
    filled = next((number for number in range(at, section.stop) if lines[number].strip()), None)
    if filled is not None and lines[filled].startswith(("- ", "* ")):
        at = filled
    if not lines[at - 1].endswith(("\n", "\r")):
        lines[at - 1] += newline
    # A plan's lines are text to us, so nothing in ours may open a comment or a box.
    lines.insert(at, f"- {entry.replace('<', '‹')} {SIGNATURE}{newline}")
    return "".join(lines)
