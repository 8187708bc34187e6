"""The review for a team: Done, Next and Blocked, in the words of actions, plan items, sessions' titles and commits."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from tui.base.matching import fold
from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import Phrase, tr
from tui.index.commits import TRUNKS
from tui.insight.activity import Work
from tui.insight.review import Review
from tui.insight.review_actions import carried
from tui.insight.review_text import Line, Quote, ReviewSection, document, literal

MOST_LINES = 25
_MOST_AHEAD = 3
"""Lines for each of Next and Blocked, while Done needs the rest."""
_ON_A_LINE = 3
_LONGEST = 120

Heading = Literal["done", "next", "blocked"]
_HEADINGS: dict[Heading, Phrase] = {
    "done": Phrase("Done", "やったこと"),
    "next": Phrase("Next", "次にやること"),
    "blocked": Phrase("Blocked", "止まっていること"),
}
# Commits that tell a colleague nothing.
_NOISE = re.compile(
    r"(?:fixup|squash|amend)!.*|\W*(?:wip|作業中|作業途中)(?:\W.*)?|.*[(\[ ]wip\W*|merge (?:branch|remote|pull).*"
    r"|\W*(?:tmp|temp|checkpoint|save|(?:fix )?typos?|fix(?:es)?|updates?|lint|format|oops"
    r"|一時保存|途中|仮|修正|更新)?\W*"
)
_REVERT = re.compile(r'Revert "(.*)"')
_TRIMMINGS = re.compile(r"^(?:feat|fix|docs|chore|refactor|test|perf|ci|build|style)(?:\(.*?\))?!?: | \(#\d+\)$")


class _Item(NamedTuple):
    heading: Heading
    text: str
    project: Project | None = None
    branch: str = ""
    remark: str = ""


def shared_sections(review: Review, quote: Quote = str) -> list[ReviewSection]:
    """Of a review that was made for the `team`. The lines are the same whatever `quote` is."""
    if review.audience != "team":
        raise ValueError("the shared form needs a review that was made with a team's scope")
    items = _each_once(list(_items(review)))
    groups = {heading: _grouped([item for item in items if item.heading == heading]) for heading in _HEADINGS}
    groups = {heading: found for heading, found in groups.items() if found}
    room = MOST_LINES - 1 - 2 * len(groups)
    wanted = {heading: sum(map(len, found)) for heading, found in groups.items()}
    rooms = {heading: min(lines, _MOST_AHEAD) for heading, lines in wanted.items()}
    for heading in groups:
        rooms[heading] = min(wanted[heading], rooms[heading] + room - sum(rooms.values()))
    return [
        ReviewSection(str(_HEADINGS[heading]), list(_lines(review, found, rooms[heading], quote)))
        for heading, found in groups.items()
    ]


def shared_markdown(review: Review, left_out: Sequence[Line] | set[Line] = ()) -> str:
    """`left_out` are lines of `shared_sections(review)`. Nothing moves up in their place, since it was never seen."""
    kept = [
        ReviewSection(title, [quoted for line, quoted in zip(plain, lines, strict=True) if line not in left_out])
        for (title, plain), (_, lines) in zip(shared_sections(review), shared_sections(review, literal), strict=True)
    ]
    return document(review, [section for section in kept if section.lines], gap="\n")


def _items(review: Review) -> Iterator[_Item]:
    """The user's own words first, since of two that say the same, the first is kept."""

    def action(heading: Heading, text: str, marks: Sequence[str], remark: str = "") -> _Item:
        for work in review.activity.work:
            if text.startswith(f"{work.project.name}: "):  # As a suggestion words it.
                return _Item(heading, text.partition(": ")[2], work.project, remark=remark)
        folder = Path(os.path.realpath(os.path.expanduser(marks[0]))) if marks else None
        return _Item(heading, text, Project(folder, folder, True) if folder else None, remark=remark)

    reported = (past for past in review.actions if past.reviewed_at and review.period.holds(past.reviewed_at))
    meant = [(each, [past.outcome for past in each.reports if past.outcome][-1:]) for each in carried(reported)]
    for each, outcome in meant:
        if outcome == ["stuck"]:
            yield action("blocked", each.last.action, each.projects)
    yield from (action("blocked", entry.body, entry.projects, tr("waiting", "待ち")) for entry in review.waiting)
    if upcoming := review.next_action:
        yield action("next", upcoming.body, upcoming.projects)
    for each, outcome in meant:
        if outcome in (["done"], ["partly"]):
            yield action("done", each.last.action, each.projects, tr("partly", "途中まで") * (outcome != ["done"]))
    for work in review.activity.work:
        yield from _of_project(work)


def _of_project(work: Work) -> Iterator[_Item]:
    project = work.project
    yield from (_Item("done", item.text, project) for item in work.finished)
    for session in reversed(work.sessions):
        # A chat outside any repository, which changed nothing, is seldom the team's business.
        if session.title and session.ending == "finished" and (session.did_work or project.in_git):
            yield _Item("done", session.title, project, "" if session.branch in (*TRUNKS, "HEAD") else session.branch)
    reverts = {commit.subject: revert[1] for commit in work.commits if (revert := _REVERT.fullmatch(commit.subject))}
    subjects = {commit.subject for commit in work.commits}
    undone = {subject for pair in reverts.items() if pair[1] in subjects for subject in pair}
    for commit in reversed(work.commits):
        if commit.subject not in undone and not _NOISE.fullmatch(fold(commit.subject)):
            yield _Item("done", commit.subject, project, commit.branch)
    if work.happened:
        yield from [_Item("next", item, project) for _, item, _ in work.plans if item][:1]


def _each_once(items: list[_Item]) -> list[_Item]:
    """An action that names no project takes that of the commit or session which says the same."""
    kept: dict[str, list[_Item]] = {}
    for item in items:
        words = " ".join(
            word for word in re.findall(r"\w+", _TRIMMINGS.sub("", fold(item.text))) if word not in ("a", "an", "the")
        )
        alike = kept.setdefault(words or item.text.strip(), [])
        for at, first in enumerate(alike):
            same_place = not (first.project and item.project) or first.project.main == item.project.main
            # What was done stays under Done, even if it is the next action again.
            is_done_before = first.heading == "next" and item.heading == "done" and not item.remark
            if same_place and not is_done_before:
                alike[at] = first._replace(project=first.project or item.project, branch=first.branch or item.branch)
                break
        else:
            alike.append(item)
    return [item for words, alike in kept.items() if words for item in alike]


def _grouped(items: list[_Item]) -> list[list[_Item]]:
    """By project and branch: what names no project first, and a project's branches together."""
    projects: dict[Path | None, dict[str, list[_Item]]] = {None: {}}
    for item in items:
        projects.setdefault(item.project and item.project.main, {"": []}).setdefault(item.branch, []).append(item)
    return [group for branches in projects.values() for group in branches.values() if group]


def _lines(review: Review, groups: list[list[_Item]], room: int, quote: Quote) -> Iterator[Line]:
    """One item a line if there is room, and else a few. What still does not fit is counted."""
    if len(groups) > room:
        largest = sorted(groups, key=len, reverse=True)[: room - 1]
        yield from _lines(review, [group for group in groups if group in largest], room - 1, quote)
        rest = [item for group in groups if group not in largest for item in group]
        yield Line(_more(len(rest)))
        return
    rooms = [1] * len(groups)
    for _ in range(room - len(groups)):
        rooms[max(range(len(groups)), key=lambda at: len(groups[at]) / rooms[at])] += 1
    for group, lines in zip(groups, rooms, strict=True):
        project, branch, _ = group[0][2:]
        place = quote(review.activity.name_of(project)) if project else ""
        place += f" ({quote(one_line(branch, 60))})" if branch else ""
        shown = group[: lines * _ON_A_LINE]
        for number in range(lines):
            items = shown[-(-number * len(shown) // lines) : -(-(number + 1) * len(shown) // lines)]
            texts = [quote(one_line(item.text, _LONGEST)) + f" ({item.remark})" * bool(item.remark) for item in items]
            texts += [_more(len(group) - len(shown))] * (number == lines - 1 and len(shown) < len(group))
            yield Line(f"{place}: " * bool(place) + tr("; ", " ／ ").join(texts), False, items[0].text, project)


def _more(number: int) -> str:
    return tr(f"and {number:,} more", f"ほか {number:,} 件")
