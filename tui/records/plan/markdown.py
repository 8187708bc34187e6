"""PLAN.md and its kin."""

import re
from pathlib import Path

from tui.base.problem import file_problem
from tui.base.words import tr
from tui.records.plan.checklist import is_guide, items_in
from tui.records.plan.command import verify_command
from tui.records.plan.model import Plan
from tui.records.plan.outline import Outline, outline, unbulleted
from tui.records.plan.progress import latest_in

_PURPOSE = re.compile(r"(?:purpose|goals?|objectives?)\b|目的|ゴール|目標", re.IGNORECASE)
_PURPOSE_FIELD = re.compile(rf"\**(?:{_PURPOSE.pattern})\**\s*[:：]\**(.+)", re.IGNORECASE)
_SUMMARY = re.compile(r"(?:overview|(?:executive )?summary)\b|概要|背景", re.IGNORECASE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ")


def parse_markdown(text: str, path: Path, *, items_only: bool = False) -> Plan:
    document = outline(text)
    if any(map(_CONFLICT.match, document.prose)):
        raise file_problem(
            path, tr("holds conflict markers; resolve them first", "コンフリクトが残っています。先に解消してください")
        )
    items = items_in(document)
    plan = Plan(path, text, items=items, is_guide=is_guide(document, items))
    if items_only:
        return plan
    return plan._replace(purpose=_purpose(document), verify=verify_command(document), progress=latest_in(document))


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
