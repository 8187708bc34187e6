"""What the user can do with a cowork request: write one, find it, and start, finish or cancel it."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from tui.base.files import too_big
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, naming
from tui.base.project import project_at, remember
from tui.base.words import tr
from tui.records.cowork.brief import STAMP, result_name
from tui.records.cowork.request import Request, active_folder, archive_folder, read_request, read_requests
from tui.records.cowork.status import CANCELLED, COMPLETED, IN_PROGRESS
from tui.records.cowork.writing import change_open, create, set_fields
from tui.records.scope import Scope

TASK_LIMIT = 10 * 1024 * 1024


def new_request(
    tree: Path,
    task: str,
    now: datetime,
    *,
    files: Sequence[Path] = (),
    review: bool = False,
    deadline: datetime | None = None,
    scope: Scope | None = None,
    private: bool = False,
) -> Request:
    """The first line of `task` is the title. Give a deadline only when a wait follows.

    Say `private` when the task holds words of the chart: then only the user can read the file, and git never takes it.
    """
    if not task.strip():
        raise Problem(
            tr("the request is empty; say what the worker is to do", "依頼が空です。頼む内容を書いてください")
        )
    if len(task.encode(errors="replace")) > TASK_LIMIT:
        raise too_big(tr("the request", "依頼"), TASK_LIMIT)
    for file in files:
        if scope and scope.hides(os.path.abspath(file)):
            cause = tr("is under [ledger] exclude; leave it out", "[ledger] exclude の対象です。指定から外してください")
            raise file_problem(file, cause)
    names = list(dict.fromkeys(_named(file, tree) for file in files))
    request = create(tree, task, names, review, now, deadline, private=private)
    remember(project_at(tree))
    return request


def _named(file: Path, tree: Path) -> str:
    """A file that exists, as a request names it: relative to the project when it is inside."""
    with naming(file):
        file.stat()
    path = file.parent.resolve() / file.name
    return str(path.relative_to(tree) if path.is_relative_to(tree) else path)


def find_request(tree: Path, name: str | None) -> Request:
    """By path, id or either end of an id. With no name: the only open request, or else the latest to end."""
    if name and name.lower().endswith(".md"):
        for path in (Path(name), tree / name, active_folder(tree) / name):
            if os.path.isfile(path):
                return _at_path(Path(os.path.abspath(path)))
    requests, problems = read_requests(tree, archived=bool(name))
    if name:
        matches = [request for request in requests if request.id == name]
        matches = matches or [request for request in requests if _is_called(request, name)]
        matches = matches or [
            request for request in requests if request.id.endswith(name) or request.id.startswith(name)
        ]
    else:
        matches = [request for request in requests if request.is_open]
        if problems and len(matches) < 2:  # The one that cannot be read may be the one that is meant.
            other = (
                tr(
                    f" (for another request, give its id: {matches[0].id})",
                    f"（別の依頼なら ID を指定してください: {matches[0].id}）",
                )
                if matches
                else ""
            )
            raise Problem(f"{problems[0]}{other}")
        if not matches and requests:
            return max(requests, key=lambda request: request.ended or request.created)
    if len(matches) == 1:
        return matches[0]
    if matches:
        names = ", ".join(f"{request.id} ({one_line(request.title, 30)})" for request in matches[:25])
        names += ", …" if len(matches) > 25 else ""
        raise Problem(
            tr(
                f"{len(matches)} requests fit; give the id or path of one: {names}",
                f"該当する依頼が {len(matches)} 件あります。ID かパスを指定してください: {names}",
            )
        )
    cause = (
        tr(
            f'no request "{name}"; see `cowork list --all`',
            f"依頼「{name}」はありません。`cowork list --all` で確認できます",
        )
        if name
        else tr("no request; write one with `cowork new`", "依頼がありません。`cowork new` で書けます")
    )
    raise file_problem(active_folder(tree), f"{cause} ({problems[0]})" if problems else cause)


def check_not_excluded(request: Request, scope: Scope) -> None:
    if scope.excludes(request.path):
        cause = tr(
            "is under [ledger] exclude, so it is not shown or sent",
            "[ledger] exclude の対象のため、表示も送信もしません",
        )
        raise file_problem(request.path, cause)


def _is_called(request: Request, name: str) -> bool:
    """A path that holds the id still names the request once it has been archived."""
    return request.id in request.path.name and os.path.basename(name) == request.path.name


def _at_path(path: Path) -> Request:
    above = path.parent.parent.parent
    in_ops = path.parent in (active_folder(above), archive_folder(above))
    if in_ops:
        return read_request(above.resolve() / path.relative_to(above), above.resolve())
    request = read_request(path, project_at(path.parent).tree)
    if "status" not in request.fields:
        raise file_problem(
            path, tr("not a request; see `cowork list`", "依頼ではありません。`cowork list` で確認できます")
        )
    return request


def start(request: Request) -> Request:
    return change_open(request, lambda text: set_fields(text, {"status": IN_PROGRESS}))


def finish(request: Request, now: datetime, output: Path | None = None, by: str = "") -> Request:
    """Without `output`, the result is the file that the request asked for, if the worker wrote it."""
    asked_for = request.tree / result_name(request.id)
    if output is None and not request.fields.get("review_output") and os.path.isfile(asked_for):
        output = asked_for
    fields = {"status": COMPLETED, "completed_at": f"{now:{STAMP}}"}
    fields |= {"completed_by": one_line(by)} if by else {}
    fields |= {"review_output": _named(output, request.tree)} if output else {}
    return change_open(request, lambda text: set_fields(text, fields))


def cancel(request: Request, now: datetime, reason: str = "") -> Request:
    fields = {"status": CANCELLED, "cancelled_at": f"{now:{STAMP}}"}
    fields |= {"cancelled_reason": one_line(reason, 2000)} if reason.strip() else {}
    return change_open(request, lambda text: set_fields(text, fields))
