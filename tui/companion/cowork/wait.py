"""Waiting for one request, and no other, to end."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from tui.base import places
from tui.base.files import make_private_folder, signature, try_lock
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.cowork.brief import file_word
from tui.records.cowork.request import Request, active_folder, archive_folder, read_request, request_files
from tui.records.cowork.result import result_path
from tui.records.cowork.status import COMPLETED, LABELS, PENDING
from tui.records.cowork.waiting import without_waiting
from tui.records.cowork.writing import announce, change_open, is_same, set_fields

# How long a file may be missing or half written before that is taken for the truth.
SETTLING = 2.0
# Timers stop while the machine sleeps and some file systems send no events, so look at the clock and `stat` this often.
GLANCE = 1.0


class Ending(NamedTuple):
    word: Literal["COMPLETED", "CANCELLED", "TIMEOUT", "WAITING"]
    request: Request
    """As it was last seen."""
    cause: str = ""


class Gone(Problem):
    """The request was deleted, or another took its place."""


class Trail:
    """Finds one request again, under its name or wherever it has been moved."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._others = set(self._files()) - {request.path}

    def look(self) -> Request:
        """Raises Gone, or another Problem while the file cannot be read."""
        path, tree = self.request.path, self.request.tree
        gone = tr("was deleted before it ended", "終わる前に削除されました")
        trouble: Problem = Gone(str(file_problem(path, gone)))
        try:
            if is_same(self.request, found := read_request(path, tree)):
                return self._seen(found)
            replaced = tr(
                f"was replaced by another request ({found.id})", f"別の依頼（{found.id}）に置き換えられました"
            )
            trouble = Gone(str(file_problem(path, replaced)))
        except Problem as problem:
            trouble = problem if os.path.exists(path) else trouble
        # A file that was there from the start is another request, however alike, unless it bears this one's id.
        own = file_word(self.request.fields.get("id", "")) or "/"
        for moved in self._files():
            if moved != path and (moved not in self._others or own in moved.name):
                with suppress(Problem):
                    if is_same(self.request, found := read_request(moved, tree)):
                        return self._seen(found)
        raise trouble

    def _seen(self, found: Request) -> Request:
        # A request that has lost its id keeps being compared with the version that had one.
        identity = {key: value for key, value in self.request.fields.items() if key == "id"}
        body = found.body if found.body.strip() and "id" in found.fields else self.request.body
        title = found.title if found.body.strip() else self.request.title
        self.request = found._replace(id=self.request.id, title=title, fields=found.fields | identity, body=body)
        return self.request

    def _files(self) -> Iterator[Path]:
        for folder in (archive_folder(self.request.tree), active_folder(self.request.tree)):
            with suppress(Problem):
                yield from request_files(folder)


@contextmanager
def attending(request: Request, role: str) -> Iterator[Callable[[], bool]]:
    """Be counted among those who wait for a request, or run it. Gives a function that says if there are others.

    Each holds a lock on a file of its own, so one that was killed is not counted.
    """
    folder = places.state_folder() / "cowork" / "attending"
    prefix = f"{role}-{places.folder_key(request.tree)}-{file_word(request.id)}@"
    mine = folder / f"{prefix}{os.getpid()}-{threading.get_native_id()}"

    def is_held(path: Path) -> bool:
        with suppress(OSError), open(path, "rb") as file:
            return not try_lock(file.fileno())
        return False

    def others() -> bool:
        with suppress(OSError):
            return any(path != mine and path.name.startswith(prefix) and is_held(path) for path in folder.iterdir())
        return False

    with ExitStack() as stack:
        with suppress(OSError, Problem):  # With no state folder, each is on its own.
            make_private_folder(folder)
            try_lock(stack.enter_context(open(mine, "wb")).fileno())
            stack.callback(mine.unlink, missing_ok=True)
        yield others


def wait_for(
    request: Request,
    deadline: datetime,
    now: Callable[[], datetime],
    tell: Callable[[str], None],
    *,
    pause: datetime | None = None,
) -> Ending:
    """Block until the request ends or the wall clock reaches `deadline`. Meanwhile its file says that we wait.

    At an earlier `pause` the answer is WAITING, and the file goes on saying so: the caller will be back.
    """
    if not request.is_open:
        return _ended(request)
    trail, ending = Trail(request), None
    with attending(request, "wait") as others:
        try:
            longer = others() and request.deadline is not None and request.deadline > deadline
            if not longer and request.deadline != deadline.replace(microsecond=0) and now() < deadline:
                _edit(request, lambda text: announce(text, now(), deadline), tell)
            ending = _follow(trail, min(deadline, pause or deadline), now, tell)
            if ending.word == "TIMEOUT" and pause and pause < deadline:
                ending = ending._replace(word="WAITING")
        finally:
            # After a timeout `due_at` stays, which is what makes the request overdue.
            if ending is None and not others():
                _edit(trail.request, lambda text: set_fields(without_waiting(text), {"due_at": None}), tell)
            elif ending and ending.word == "TIMEOUT" and not others():
                _edit(trail.request, without_waiting, tell)
    return ending


def _edit(request: Request, change: Callable[[str], str], tell: Callable[[str], None]) -> None:
    try:
        change_open(request, change)
    except Problem as problem:
        with suppress(Problem):  # If it has ended or gone meanwhile, the wait's answer says so.
            if is_same(request, found := read_request(request.path, request.tree)) and found.is_open:
                tell(tr(f"the waiting section was not updated: {problem}", f"待ち受けの節を更新できません: {problem}"))


def _follow(trail: Trail, deadline: datetime, now: Callable[[], datetime], tell: Callable[[str], None]) -> Ending:
    from tui.base.watch import Watcher

    changed = threading.Event()
    told, unsettled_since = f"status: {PENDING}", None
    with closing(Watcher(lambda _: changed.set(), pause=0.002)) as watcher:
        while True:
            path = trail.request.path
            watcher.follow("request", [path])
            changed.clear()
            seen, last_look = signature(path), now() >= deadline
            answer, news = _judge(trail)
            if answer and not news:
                return answer
            unsettled_since = (unsettled_since or time.monotonic()) if news else None
            settling = unsettled_since is not None and time.monotonic() - unsettled_since < SETTLING
            if answer and (last_look or not settling):
                return answer
            if last_look:
                return Ending("TIMEOUT", trail.request, news or _standing(trail.request))
            if not settling and told != (latest := news or _standing(trail.request)):
                tell(told := latest)
            while not changed.wait(min(0.05 if settling else GLANCE, (deadline - now()).total_seconds())):
                if settling or trail.request.path != path or now() >= deadline or signature(path) != seen:
                    break


def _judge(trail: Trail) -> tuple[Ending | None, str]:
    """The answer that the files give now, and anything about them that a save under way may yet put right."""
    try:
        request = trail.look()
    except Gone as gone:
        return Ending("CANCELLED", trail.request, str(gone)), str(gone)
    except Problem as problem:
        return None, str(problem)
    if request.is_open:
        return None, ""
    result = result_path(request) if request.status == COMPLETED else None
    awaited = result is not None and result.is_relative_to(request.tree) and not os.path.lexists(result)
    return _ended(request), str(result) if awaited else ""


def _ended(request: Request) -> Ending:
    if request.status == COMPLETED:
        return Ending("COMPLETED", request)
    return Ending("CANCELLED", request, ": ".join(filter(None, (request.status, request.reason))))


def _standing(request: Request) -> str:
    if stray := one_line(request.stray_status, 40):
        return tr(
            f'status: {request.status}; "status: {stray}" in the body does not count, but `cowork done` would',
            f"status: {request.status}。本文にある「status: {stray}」は無効です。`cowork done` で終えられます",
        )
    if request.status in LABELS:
        return f"status: {request.status}"
    return tr(
        f'status "{request.label}" is not a word that ends a request; `cowork done` or `cowork cancel` does',
        f"status「{request.label}」は終了を表す語ではありません。`cowork done` か `cowork cancel` で終えられます",
    )
