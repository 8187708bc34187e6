"""Keeping the hotspot and cowork panes up with the files."""

import asyncio
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, cast

from tui.agents import failures
from tui.app.runtime.refresh import Refresher
from tui.app.screens.home import panes
from tui.app.widgets.text import line
from tui.base import clock
from tui.base.project import Project, remembered_file
from tui.base.threads import off_loop
from tui.base.words import count, tr
from tui.companion.cowork.news import News, claim, headline
from tui.records.cowork.request import Request
from tui.records.cowork.shown import shown_requests, watched_paths
from tui.records.ledger.hotspots import Hotspot, TodaysHotspots
from tui.records.ledger.projects import covered_projects
from tui.records.ledger.read import file_of

if TYPE_CHECKING:
    from tui.app.main import Itako
    from tui.app.screens.browse import Browse


class AgentsWatch:
    def __init__(self, app: "Itako") -> None:
        self._app = app
        self._day: date | None = None
        self._today = TodaysHotspots(app.host.scope)
        self.projects: list[Project] = []
        self._requests: list[tuple[Request, Project]] = []
        self._news = News(clock.now())
        self._next_deadline: asyncio.TimerHandle | None = None
        self._ledger, self._cowork = Refresher(self._read_ledger, 0.1), Refresher(self._read_requests, 0.05)
        self._covering, self._hooks = Refresher(self._read_projects, 1.0), Refresher(self._read_failures)
        for feed in self._feeds:
            app.spawn(feed.keep_running())
            feed.wake()

    @property
    def _feeds(self) -> tuple[Refresher, ...]:
        return self._ledger, self._covering, self._hooks, self._cowork

    def start_over(self) -> None:
        """After a change of settings or language."""
        self._today = TodaysHotspots(self._app.host.scope)
        for feed in self._feeds:
            feed.wake()

    def tick(self, now: datetime) -> None:
        if now.date() != self._day:
            self.start_over()
        elif self._requests:
            self._time_passed()

    async def _read_ledger(self) -> None:
        now, today = clock.now(), self._today

        def read() -> list[Hotspot]:
            utc = now.astimezone(UTC).date()
            self._app.follow("ledger", [file_of(utc + timedelta(days)) for days in (-1, 0, 1)], self._edited)
            return today.refresh(now)

        self._day = now.date()
        self._app.home.show_hotspots(panes.hotspot_rows(await off_loop(read)))
        bad = today.bad_lines
        skipped = tr(f"{count(bad, 'bad line')} skipped", f"読めない行 {bad}") if bad else ""
        self._app.home.subtitle(self._app.home.hotspots, line(skipped))
        self._app.home.show_problems({"ledger": list(map(str, today.problems))})

    def _edited(self) -> None:
        self._ledger.wake()
        self._covering.wake()

    async def _read_projects(self) -> None:
        def read() -> list[Project]:
            self._app.follow("projects", [remembered_file().path], self._covering.wake)
            return covered_projects(self._app.root, clock.now(), self._app.host.scope)

        before, self.projects = self.projects, await off_loop(read)
        if set(before) != set(self.projects):
            self._cowork.wake()

    async def _read_requests(self) -> None:
        projects, excluded = {project.tree: project for project in self.projects}, self._app.host.scope

        def read() -> tuple[list[Request], list[str]]:
            self._app.follow("cowork", watched_paths(projects), self._cowork.wake)
            requests, problems = shown_requests(projects, excluded)
            return requests, list(map(str, problems))

        requests, problems = await off_loop(read)
        self._requests = [(request, projects[request.tree]) for request in requests]
        self._app.home.show_problems({"cowork": problems})
        self._show_requests(clock.now())

    def _show_requests(self, now: datetime) -> None:
        rows = panes.request_rows(self._requests, now)
        if not rows or [row.text for row in rows] != [row.text for row in self._app.home.requests.rows]:
            self._app.home.show_requests(rows)
        else:
            self._app.home.requests.rows = rows
        requests = [request for request, _ in self._requests]
        if news := self._news.among(requests, now):
            self._app.spawn(self._announce(news))
        if self._next_deadline:
            self._next_deadline.cancel()
        if deadlines := [request.deadline for request in requests if request.deadline and request.remaining(now)]:
            wait = (min(deadlines) - now).total_seconds()
            self._next_deadline = asyncio.get_running_loop().call_later(wait, self._time_passed)

    def _time_passed(self) -> None:
        """Ages and deadlines move on although no file changes."""
        if self._app.is_running:
            self._show_requests(clock.now())
            if self._app.surface.tab == "cowork":
                cast("Browse", self._app.surface).reload()

    async def _announce(self, news: list[Request]) -> None:
        if ours := await off_loop(lambda: list(filter(claim, news))):
            public = headline(ours)
            named = (each.title if each.is_open else f"{each.title} ({each.label})" for each in ours[:3])
            self._app.say(f"{public}: {', '.join(named)}")
            await self._app.reach_user(public)

    async def _read_failures(self) -> None:
        def read() -> list[str]:
            self._app.follow("hooks", [failures.path()], self._hooks.wake)
            return failures.recent(clock.now())[:1]

        self._app.home.show_problems({"hooks": await off_loop(read)})
