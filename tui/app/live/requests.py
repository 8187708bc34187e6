"""Following the cowork requests of every project, and telling the user when one ends or is overdue."""

from datetime import date, datetime

from tui.app.contract import Context, HistoryReader, LivePart, ProblemsChanged, RequestsChanged
from tui.app.live.hotspots import ledger_files_around
from tui.app.live.notices import reach_user
from tui.app.runtime.refresh import Refresher
from tui.base import clock
from tui.base.project import Project, remembered_file
from tui.base.threads import off_loop
from tui.companion.cowork.news import News, claim, headline
from tui.index.ledger import covered_projects
from tui.records.cowork.request import Request
from tui.records.cowork.shown import shown_requests, watched_paths


class LiveRequests(LivePart):
    def __init__(self, context: Context) -> None:
        self._context = context
        self.projects: list[Project] = []
        self._day: date | None = None
        self._requests: list[tuple[Request, Project]] = []
        self._news = News(clock.now())
        self._covering, self._cowork = Refresher(self._read_projects, 1.0), Refresher(self._read_requests, 0.05)
        context.keep_running(self._covering, self._cowork)

    def settings_changed(self) -> None:
        self._covering.wake()
        self._cowork.wake()

    def histories_changed(self, by: HistoryReader) -> None:
        if by != "the board":
            self._covering.wake()

    def time_passed(self, now: datetime) -> None:
        if now.date() != self._day:
            self.settings_changed()
        elif self._requests:
            self._post()

    async def _read_projects(self) -> None:
        context, now = self._context, clock.now()

        def read() -> list[Project]:
            context.follow("projects", [remembered_file().path, *ledger_files_around(now)], self._covering.wake)
            return covered_projects(context.root, now, context.scope)

        self._day = now.date()
        before, self.projects = self.projects, await off_loop(read)
        if set(before) != set(self.projects):
            self._cowork.wake()

    async def _read_requests(self) -> None:
        projects, scope = {project.tree: project for project in self.projects}, self._context.scope

        def read() -> tuple[list[Request], list[str]]:
            self._context.follow("cowork", watched_paths(projects), self._cowork.wake)
            requests, problems = shown_requests(projects, scope)
            return requests, list(map(str, problems))

        requests, problems = await off_loop(read)
        self._requests = [(request, projects[request.tree]) for request in requests]
        self._context.post(ProblemsChanged("cowork", problems))
        self._post()

    def _post(self) -> None:
        now, requests = clock.now(), [request for request, _ in self._requests]
        self._context.post(RequestsChanged(self._requests, now))
        if news := self._news.among(requests, now):
            self._context.start(self._announce(news))
        deadlines = [request.deadline for request in requests if request.deadline and request.remaining(now)]
        self._cowork.wake_in((min(deadlines) - now).total_seconds() if deadlines else None)

    async def _announce(self, news: list[Request]) -> None:
        if ours := await off_loop(lambda: list(filter(claim, news))):
            public = headline(ours)
            named = (each.title if each.is_open else f"{each.title} ({each.label})" for each in ours[:3])
            self._context.say(f"{public}: {', '.join(named)}")
            await reach_user(self._context, public)
