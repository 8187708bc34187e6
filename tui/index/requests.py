"""Which results of thousands of requests are worth opening."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from tui.base.problem import Problem
from tui.index.files import Described, FileIndex, Query, holding, words_of
from tui.records.cowork.brief import result_name
from tui.records.cowork.request import active_folder, archive_folder, is_request_name, read_each, read_request
from tui.records.cowork.result import result_path
from tui.records.scope import Scope


def results_that_may_hold(
    trees: Sequence[Path],
    terms: Sequence[str],
    scope: Scope,
    report: Callable[[Problem], object],
    cancelled: Callable[[], bool],
) -> dict[Path, dict[Path, date]]:
    """For each tree, with the day on which the request ended, newest first."""

    def describe(path: Path) -> Described:
        if scope.excludes(path) or scope.excludes(os.path.realpath(path)):
            return Described()
        return _request(path) if is_request_name(path.name) else Described(words=words_of(path))

    folders = {folder: tree for tree in trees for folder in (active_folder(tree), archive_folder(tree))}
    index = FileIndex("ops", describe, lambda _: repr(scope.globs), lambda _, problem: report(problem), "cowork-")
    wanted = [folder for folder in folders if not scope.excludes(folder)]
    candidates, requests = index.scan(wanted, holding(terms), Query("length(about)"), cancelled=cancelled)
    for file in candidates:
        if is_request_name(file.name):
            for problem in read_each([file.path], folders[file.folder])[1]:
                report(problem)
    may_hold = {str(file.path) for file in candidates}
    found: dict[Path, dict[Path, date]] = {tree: {} for tree in trees}
    for request in sorted(requests, key=lambda request: request.dated, reverse=True):
        is_indexed = request.about.startswith(_usual_results(request.folder))
        if (not is_indexed or request.about in may_hold) and (scope.audience == "user" or not request.tag):
            found[folders[request.folder]].setdefault(Path(request.about), date.fromtimestamp(request.dated))
    return found


def _usual_results(folder: Path) -> str:
    return f"{os.path.dirname(folder)}/active/cowork-result-"


def _request(path: Path) -> Described:
    tree = path.parents[2]
    try:
        request = read_request(path, tree)
    except Problem:
        return Described(words=None)
    result = Path(os.path.normpath(result_path(request) or "/"))
    # The result that was asked for may be written later, with no change to the request.
    result = result if result.is_relative_to(tree) else tree / result_name(request.id)
    return Described("", result, "private" * request.is_private, (request.ended or request.created).timestamp())
