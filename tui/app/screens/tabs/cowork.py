"""The cowork requests of every project: write one, copy its line, read its result, and put it away."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual.content import Content

from tui.agents.adapters import ADAPTERS
from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.panes import request_rows
from tui.app.screens.tabs.tab import Page, Tab, TabActions, without_front_matter
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import GOOD, MUTED, NOTICE, STRONG, Paragraph, fit, line
from tui.base import clock
from tui.base.matching import matches
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.project import Project, current_project, remembered_file
from tui.base.threads import off_loop
from tui.base.words import span, tr
from tui.companion.cowork import requests as cowork
from tui.companion.cowork.news import claim
from tui.companion.cowork.run import USUAL_AGENT, run_request, usable_workers
from tui.index.ledger import covered_projects
from tui.records.cowork.brief import paste_line
from tui.records.cowork.request import Request
from tui.records.cowork.result import read_result
from tui.records.cowork.shown import shown_requests, watched_paths
from tui.records.cowork.status import CANCELLED, COMPLETED, FAILED
from tui.records.cowork.windows import closed_to_the_desktop
from tui.records.cowork.writing import dismiss, has_ended
from tui.records.scope import Scope

_WIDEST_COLUMN = 16


class Cowork(Tab):
    def actions(self) -> TabActions:
        return {
            "new_request": self._new_request,
            "copy": self._copy_line,
            "run_request": self._run_request,
            "cancel_request": self._cancel_request,
            "dismiss_request": self._dismiss_request,
        }

    def paths(self, now: datetime) -> Iterable[Path]:
        return remembered_file().path, *watched_paths(self._projects(now))

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        projects = self._projects(now)
        requests, problems = shown_requests(projects, self.context.scope)
        found = [
            (request, projects[request.tree])
            for request in requests
            if matches(query, f"{request.title} {projects[request.tree].name} {_status(request, now)} {request.id}")
        ]
        headings = tr("Status", "状態"), tr("Age", "経過"), tr("Left", "残り"), tr("Project", "プロジェクト")
        cells = [_cells(request, project, now) for request, project in found]
        widths = [min(_WIDEST_COLUMN, max(map(cell_len, column))) for column in zip(headings, *cells, strict=True)]
        rows = [
            row._replace(text=partial(_draw, each, row.data.title, _colour(row.data, now), widths))
            for row, each in zip(request_rows(found, now), cells, strict=True)
        ]

        def heading(width: int) -> Content:
            return line("  ", (_draw(headings, tr("Title", "件名"), "", widths, width - 2).plain, MUTED))

        key = self.context.keys.hint("new_request")
        empty = tr(
            f"No requests. {key} writes one for a second agent.",
            f"依頼はありません。{key} で、別のエージェントへの依頼を書けます。",
        )
        nothing = nothing_matches() if requests else empty
        yield Page(rows, nothing, heading if rows else None, list(map(str, problems)))

    def document(self, row: Row) -> Document:
        return _account(row.data, self.context.scope, self.context.keys.hint("dismiss_request"))

    async def _new_request(self, row: Row | None) -> None:
        projects = await off_loop(self._places)
        at: int | None = 0
        if len(projects) > 1:
            names = [line(project.name, (f"  {tilde(project.tree)}", MUTED)) for project in projects]
            cursor = projects.index(row.project) if row and row.project in projects else 0
            at = await self.dialogs.ask(tr("In which project?", "どのプロジェクトへの依頼ですか？"), names, cursor)
        if at is None:
            return
        project = projects[at]
        kinds = tr("A task", "作業を頼む"), tr("A review from four viewpoints", "4つの観点でレビューを頼む")
        if (kind := await self.dialogs.ask(tr("What kind of request?", "どんな依頼ですか？"), kinds)) is None:
            return
        question = tr(
            f"What should the worker do in {project.name}? The first line is the title.",
            f"{project.name} で何を頼みますか？ 1行目が件名になります。",
        )
        write = partial(cowork.new_request, project.tree, review=kind == 1)
        if request := await self.dialogs.write(question, lambda task: off_loop(lambda: write(task, clock.now()))):
            self.cursor_to = request.tree, request.id
            await self._hand_over(request)

    async def _copy_line(self, row: Row | None) -> None:
        await self._copy(_open_request(row))

    async def _run_request(self, row: Row | None) -> None:
        request = _request(row)
        await self._run(request if request.status == FAILED else _open_request(row))

    async def _cancel_request(self, row: Row | None) -> None:
        request = _open_request(row)
        choices = tr("Cancel this request", "この依頼を中止する"), tr("Keep it open", "そのままにする")
        if await self.dialogs.ask(request.title, choices, cursor=1) == 0:
            await off_loop(lambda: claim(request._replace(status=CANCELLED)))  # The user needs no notice of it.
            await off_loop(lambda: cowork.cancel(request, clock.now()))

    async def _dismiss_request(self, row: Row | None) -> None:
        place = tilde(await off_loop(partial(dismiss, _request(row))))
        self.context.say(tr(f"Put away: {place}", f"片付けました: {place}"))

    def _projects(self, now: datetime) -> dict[Path, Project]:
        return {project.tree: project for project in covered_projects(self.context.root, now, self.context.scope)}

    def _places(self) -> list[Project]:
        """The repository that the app was started in comes first, and the root last."""
        root, *others = self._projects(clock.now()).values()
        here = current_project()
        first = [here] if here.in_git and not self.context.scope.hides(here.tree) else []
        return list(dict.fromkeys([*first, *others, root]))

    async def _hand_over(self, request: Request) -> None:
        question = tr("Written. Give the worker this line:", "依頼を書きました。作業者にこの一行を渡してください:")
        choices = tr("Copy the line", "この一行をコピーする"), tr("Have an agent do it", "エージェントに任せる")
        said = await off_loop(lambda: (question, paste_line(request), closed_to_the_desktop(request.tree)))
        picked = await self.dialogs.ask("\n\n".join(filter(None, said)), [*choices, tr("Close", "閉じる")])
        if picked == 0:
            await self._copy(request)
        elif picked == 1:
            await self._run(request)

    async def _copy(self, request: Request) -> None:
        text = paste_line(request)
        await self.dialogs.copy(text)
        self.context.say(tr(f"Copied: {text}", f"コピーしました: {text}"))

    async def _run(self, request: Request) -> None:
        """It goes on after the tab is closed. Quitting stops it, and leaves the request pending."""
        workers = await off_loop(usable_workers) or [ADAPTERS[USUAL_AGENT]]  # With none, running it says what is wrong.
        place = tilde(request.tree)
        question = tr(
            f"The agent will read this request and the files of {place}, under your login. It cannot write.",
            f"エージェントがあなたのログインで、この依頼と {place} のファイルを読みます。書き込みはしません。",
        )
        choices = [tr(f"Run it with {each.label}", f"{each.label} で実行する") for each in workers]
        choices.append(tr("Not now", "やめておく"))
        picked = await self.dialogs.ask(f"{request.title}\n\n{question}", choices, cursor=len(workers))
        if picked is None or picked == len(workers):
            return
        # Not `off_loop`, whose thread would be dropped at exit with the request still marked as in progress.
        stop, thread = threading.Event(), ThreadPoolExecutor(1)
        try:
            run = thread.submit(
                run_request, request, self.context.scope, clock.now, agent=workers[picked].name, stopped=stop.is_set
            )
            await asyncio.wrap_future(run)
        finally:
            stop.set()
            thread.shutdown(wait=False)


def _request(row: Row | None) -> Request:
    if row is None:
        raise Problem(tr("Move to a request first.", "先に依頼の行を選んでください。"))
    request: Request = row.data
    return request


def _open_request(row: Row | None) -> Request:
    """The name of one that has ended may belong to the next request at any moment."""
    if not (request := _request(row)).is_open:
        raise has_ended(request)
    return request


def _status(request: Request, now: datetime) -> str:
    return request.time_left(now) if request.overdue(now) else request.label


def _cells(request: Request, project: Project, now: datetime) -> tuple[str, ...]:
    left = request.remaining(now)
    return _status(request, now), span(now - request.created), span(left) if left else "", project.name


def _colour(request: Request, now: datetime) -> str:
    return NOTICE if request.overdue(now) or request.status == FAILED else GOOD if request.status == COMPLETED else ""


def _draw(cells: Sequence[str], title: str, colour: str, widths: Sequence[int], width: int) -> Content:
    gap = " " if width < 80 else "  "
    status, age, left, project = (fit(cell, each) for cell, each in zip(cells, widths, strict=True))
    start = line((status + gap, colour), (age + gap + left + gap, MUTED))
    if width < 80:  # The title needs the room more.
        return start + line(title, (f"  {cells[-1]}", MUTED))
    return start + line((project + gap, MUTED), title)


def _account(request: Request, scope: Scope, dismiss_key: str) -> Document:
    """How it stands; then its result, or else what was asked."""
    by = one_line(request.fields.get("completed_by", ""))
    standing = (request.label, request.time_left(clock.now()), by, one_line(request.reason, 2000))
    lines, text = ["  ".join(filter(None, standing)), tilde(request.path)], request.body
    if request.is_open:
        lines[1] = paste_line(request)
    elif (result := read_result(request, scope)).text or request.status == COMPLETED:
        lines[1], text = tr("Result: ", "結果: ") + result.note, result.text or text
    if not request.is_open:
        lines.append(tr(f"In the list, {dismiss_key} puts it away.", f"一覧に戻って {dismiss_key} で片付けられます。"))
    facts = [Paragraph(each, MUTED if at else STRONG) for at, each in enumerate(lines)]
    return Document(request.title, without_front_matter(text), "markdown", facts=facts)


TAB = Cowork
