"""The progress section of a Markdown plan."""

import re

from tui.base.files import newline_of
from tui.base.words import tr
from tui.records.plan.boxes import box_in
from tui.records.plan.notes import latest_entry
from tui.records.plan.outline import Outline, outline, split_lines

_PROGRESS = re.compile(r"progress\b|work ?log\b|進捗|作業ログ|作業記録", re.IGNORECASE)


def progress_section(document: Outline) -> range | None:
    return next(reversed(document.sections(_PROGRESS)), None)


def latest_in(document: Outline) -> str:
    progress = [document.prose[number] for number in progress_section(document) or ()]
    # An ExecPlan keeps its checklist under Progress, oldest first. What is still open there is not progress.
    ticked = [f"- {box.text}" for line in progress if (box := box_in(line)) and box.state == "done"]
    notes = [line for line in progress if not box_in(line)]
    return latest_entry([*(line for line in notes if not (ticked and line[:1].isspace())), *ticked[::-1]])


def with_progress(text: str, entry: str, *, needs_heading: bool) -> str:
    """One more line: at the top of the progress section, or else at the end."""
    document, lines, newline = outline(text), split_lines(text), newline_of(text)
    # The entry is text, so nothing in it may open a comment.
    added = ["- " + re.sub(r"<(?=!--)|%(?=%)|-(?=->)", r"\g<0>\\", entry)]
    if section := progress_section(document):
        at = next((number for number in section if document.prose[number].strip()), section.stop)
        if at == section.stop or not lines[at].startswith(("- ", "* ")):
            at = section.start
            added = ["", *added]
    elif section is not None:
        at = section.start
    else:
        at = document.end
        added = [*([""] * bool(at)), f"## {tr('Progress', '進捗')}", "", *added] if needs_heading else added
    if at < len(lines) and lines[at].strip() and not lines[at].startswith(("- ", "* ")):
        added.append("")
    if at and not lines[at - 1].endswith(("\n", "\r")):
        lines[at - 1] += newline
    return "".join([*lines[:at], *(line + newline for line in added), *lines[at:]])
