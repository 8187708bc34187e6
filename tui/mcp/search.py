"""The tools that tell what earlier sessions found: `search` and `brief`."""

import os
from collections import Counter
from functools import cache
from pathlib import Path

from tui.agents.briefing import briefing_in
from tui.agents.refresh import after_refresh, refresh
from tui.base import clock
from tui.base.matching import around, terms_of
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.project import Project, project_at
from tui.base.words import tr
from tui.index.sessions import sessions_named
from tui.insight import search as searching
from tui.insight.search import Hit
from tui.mcp.caller import Caller
from tui.mcp.confinement import lies_among_requests
from tui.mcp.parts import part_of
from tui.mcp.tools import Brief, Search

_MOST_OF_A_SOURCE = 30
_LONGEST_LINE = 400
_READING_SECONDS = 5


def brief(caller: Caller, _: Brief) -> str:
    text = briefing_in(Path.cwd(), caller.scope.settings, clock.now(), seconds=_READING_SECONDS)
    return text or tr("this project has no plan and no earlier session", "計画も、これまでのセッションもありません")


def search(caller: Caller, given: Search) -> str:
    scope, now, is_complete = caller.scope, clock.now(), False
    if not (terms := terms_of(given.words)):
        raise Problem(tr("give a word to search for", "検索する言葉を指定してください"))

    def read_histories() -> None:
        nonlocal is_complete
        is_complete = refresh(scope.settings, now, seconds=_READING_SECONDS).done

    def find() -> list[Hit]:
        found = searching.search(None, given.words, now, scope, most=_MOST_OF_A_SOURCE)
        return [hit for hit in found if _is_a_record(hit, caller.project)]

    @cache
    def task_of(session: str) -> str:
        return "".join(f' "{one_line(found.task, 60)}"' for found in sessions_named(session, scope)[:1])

    def row(hit: Hit) -> str:
        where = hit.id[:8] or f"{hit.path}:{hit.number}"
        where += task_of(hit.id) if hit.source == "session" else ""
        return f"{hit.date}  {hit.source} {where}  {one_line(around(hit.line, terms, _LONGEST_LINE), _LONGEST_LINE)}"

    hits = sorted(after_refresh(find, read_histories), key=lambda hit: hit.date, reverse=True)
    lines = [part_of("\n".join(map(row, hits)), given.offset) if hits else tr("nothing found", "見つかりませんでした")]
    if _MOST_OF_A_SOURCE in Counter(hit.source for hit in hits).values():
        lines.append(tr("[there may be more: add a word]", "[ほかにもあるかもしれません。言葉を足してください]"))
    if not is_complete:
        lines.append(
            tr("[older sessions are not read yet: search again]", "[古いセッションは未読です。再検索で続きを読みます]")
        )
    return "\n".join(lines)


def _is_a_record(hit: Hit, own: Project) -> bool:
    """A link, or a request's `review_output`, may name any file of the project: one that the sandbox closes too."""
    if hit.source == "cowork":
        return lies_among_requests(hit.path, project_at(hit.path.parent).tree if own.in_git else own.tree)
    if hit.source == "log":
        return not hit.path.is_symlink()
    return hit.source != "plan" or Path(os.path.realpath(hit.path)) == hit.path
