"""The tools for requests to a second agent. None starts a worker: that would run a program outside the sandbox."""

import os
from datetime import datetime, timedelta
from pathlib import Path

from tui.base import clock
from tui.base.masking import MASK, masked
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.companion.cowork import requests
from tui.companion.cowork.wait import wait_for
from tui.mcp.caller import Caller
from tui.mcp.confinement import lies_among_requests, write_only_in
from tui.mcp.parts import part_of
from tui.mcp.tools import CoworkCancel, CoworkList, CoworkNew, CoworkRead, CoworkWait
from tui.records.cowork.brief import file_word, paste_line
from tui.records.cowork.request import Request, active_folder, archive_folder, read_each, request_files
from tui.records.cowork.result import read_result, result_path
from tui.records.cowork.shown import may_see, shown_requests
from tui.records.cowork.status import COMPLETED
from tui.records.cowork.waiting import SECTION
from tui.records.cowork.windows import closed_to_the_desktop

_BETWEEN_CALLS = timedelta(minutes=5)


def cowork_new(caller: Caller, given: CoworkNew) -> str:
    scope, tree = caller.scope, caller.project.tree
    files = [Path(os.path.abspath(os.path.expanduser(name.replace("\0", "")))) for name in given.files]
    for file in files:
        if scope.hides(file) or scope.hides(os.path.realpath(file)):
            cause = tr(
                "is outside this project, or closed to agents; leave it out",
                "プロジェクトの外か、エージェントに非公開のファイルです。指定から外してください",
            )
            raise file_problem(file, cause)
    if scope.hides_line(given.task.strip().partition("\n")[0], tree):
        raise Problem(tr("the title names an excluded file; reword it", "件名に除外対象のファイル名があります"))
    write_only_in(_ops(tree))
    request = requests.new_request(tree, given.task, clock.now(), files=files, review=given.review)
    lines = [f"id: {request.id}", tr("Line to paste: ", "貼り付ける1行: ") + paste_line(request)]
    if masked(given.task) != given.task:
        lines.append(tr(f"a key or token was written as {MASK}", f"キーやトークンは {MASK} に置き換えました"))
    return "\n".join(filter(None, (*lines, closed_to_the_desktop(tree))))


def cowork_wait(caller: Caller, given: CoworkWait) -> str:
    def now() -> datetime:
        if caller.has_left():
            raise Problem(tr("the wait was stopped", "待ち受けを中止しました"))
        return clock.now()

    request, start = _find(caller, given.id), clock.now()
    deadline = start + timedelta(minutes=given.minutes)
    if request.deadline and request.deadline > start - _BETWEEN_CALLS and SECTION.search(request.body):
        deadline = min(deadline, request.deadline)  # This call goes on with the last one's wait.
    pause = start + timedelta(seconds=caller.call_seconds - min(60, caller.call_seconds / 4))
    write_only_in(_ops(request.tree))
    word, request, cause = wait_for(request, deadline, now, lambda _: None, pause=pause)
    if not _is_open_to(caller, request):
        raise _no_request(given.id)
    line = f"{word} {request.id} {request.title}" + (f" ({one_line(cause, 2000)})" if cause else "")
    line = caller.scope.masked(line)
    if word == "WAITING":
        return f"{line}\n" + tr("Call cowork_wait again to go on.", "待ち続けるには cowork_wait をもう一度呼びます。")
    return f"{line}\n{_result(caller, request, 0)}" if word == "COMPLETED" else line


def cowork_list(caller: Caller, given: CoworkList) -> str:
    found, problems = shown_requests([caller.project.tree], caller.scope)
    now = clock.now()
    lines = [
        "  ".join(filter(None, (each.id, one_line(each.status, 40), each.time_left(now), each.title)))
        for each in found
        if _is_open_to(caller, each)
    ]
    if problems:  # What is wrong with a file may quote it, and it may be a private request.
        lines.append(tr("a request cannot be read; the app says why", "読めない依頼があります。理由はアプリに出ます"))
    return part_of(caller.scope.masked("\n".join(lines)) or tr("no requests", "依頼はありません"), given.offset)


def cowork_read(caller: Caller, given: CoworkRead) -> str:
    request = _find(caller, given.id)
    head = "  ".join(filter(None, (request.id, one_line(request.status, 40), one_line(request.reason, 2000))))
    if request.status == COMPLETED:
        return f"{caller.scope.masked(head)}\n{_result(caller, request, given.offset)}"
    return part_of(caller.scope.shown(f"{head}\n{request.body}", request.tree), given.offset)


def cowork_cancel(caller: Caller, given: CoworkCancel) -> str:
    request = _find(caller, given.id)
    write_only_in(_ops(request.tree))
    return f"CANCELLED {requests.cancel(request, clock.now(), masked(given.reason)).id}"


def _ops(tree: Path) -> Path:
    return active_folder(tree).parent


def _is_open_to(caller: Caller, request: Request) -> bool:
    return may_see(request, caller.scope) and lies_among_requests(request.path, request.tree)


def _find(caller: Caller, identifier: str) -> Request:
    """By its id alone: a path could name any file. One that is hidden is answered like one that does not exist."""
    tree, identifier = caller.project.tree, identifier.strip()
    archived = (path for path in request_files(archive_folder(tree)) if file_word(identifier) in path.name)
    paths = (path for path in (*request_files(active_folder(tree)), *archived) if lies_among_requests(path, tree))
    for request in read_each(paths, tree)[0]:
        if request.id == identifier and _is_open_to(caller, request):
            return request
    raise _no_request(identifier)


def _no_request(identifier: str) -> Problem:
    name = one_line(identifier)
    return Problem(
        tr(
            f'no request "{name}"; `cowork_list` gives the ids',
            f"依頼「{name}」はありません。`cowork_list` で確認できます",
        )
    )


def _result(caller: Caller, request: Request, offset: int) -> str:
    """Whoever can write the request chooses the file, so one that lies elsewhere is left to the agent's own tools."""
    lead, path = tr("result: ", "結果: "), result_path(request)
    if path and not lies_among_requests(path, request.tree):
        cause = tr("is not in ops/active/, so it was not read", "は ops/active/ の外にあるため読んでいません")
        return caller.scope.shown(f"{lead}{one_line(str(path), 2000)} {cause}", request.tree) or cause
    text, note = read_result(request, caller.scope)
    text = caller.scope.shown(text, request.tree)
    return f"{lead}{note}" + (f"\n\n{part_of(text, offset, 'cowork_read')}" if text.strip() else "")
