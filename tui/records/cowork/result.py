"""Reading the result that a request names. The name is the worker's, so it is not trusted."""

import os
from pathlib import Path
from typing import NamedTuple

from tui.base.files import read_text
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.cowork.brief import result_name
from tui.records.cowork.request import STEM, Request, active_folder
from tui.records.cowork.shown import may_see
from tui.records.cowork.windows import from_the_desktop
from tui.records.scope import Scope, is_chart_file


class RequestResult(NamedTuple):
    text: str
    note: str
    """Where the text is from, or why there is none."""


def result_path(request: Request) -> Path | None:
    """The file that the worker named, or else the one that the request asked for, if it was written."""
    named = request.fields.get("review_output", "").strip("` ")
    asked_for = request.tree / result_name(request.id)
    if named.lower() in ("", "~", "null", "none", "なし") or "\0" in named:
        return asked_for if os.path.lexists(asked_for) else None
    path = request.tree / os.path.expanduser(from_the_desktop(named, request.tree))
    # A worker in a sandbox sees the project under another path. The name holds the id, so it is no other's result.
    if path.name == asked_for.name and not os.path.lexists(path) and os.path.lexists(asked_for):
        return asked_for
    # A worker that answers inside the request names a file that may hold the next request by now.
    return request.path if path == active_folder(request.tree) / f"{STEM}.md" else path


def read_result(request: Request, scope: Scope) -> RequestResult:
    path = result_path(request)
    if path is None:
        return RequestResult(
            "", tr("the worker named no result (review_output)", "結果ファイル（review_output）の指定がありません")
        )
    real = Path(os.path.realpath(path))
    if is_chart_file(real):
        return RequestResult(
            "", tr("the result names the chart: not read", "結果にカルテが指定されているため読みません")
        )
    if scope.hides(path) or scope.hides(real) or not may_see(request, scope):
        return RequestResult(
            "", tr("the result is under [ledger] exclude: not read", "結果は [ledger] exclude の対象のため読みません")
        )
    try:
        if not real.is_relative_to(os.path.realpath(request.tree)):
            raise file_problem(path, tr("outside the project, so not read", "プロジェクトの外にあるため読みません"))
        text = read_text(path)
    except Problem as problem:
        return RequestResult("", one_line(str(problem), 2000))
    return RequestResult(
        scope.masked(text), one_line(str(path), 2000) + ("" if text.strip() else tr(" (empty)", "（空）"))
    )
