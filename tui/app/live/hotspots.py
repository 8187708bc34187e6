"""Following today's ledger, and the failures of the hooks that write it."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tui.agents import failures
from tui.agents.doctor import hook_problems
from tui.app.contract import Context, HistoryReader, HotspotsChanged, LivePart, ProblemsChanged
from tui.app.runtime.refresh import Refresher
from tui.base import clock
from tui.base.threads import off_loop
from tui.index.sessions import history_edits
from tui.records.ledger.hotspots import Hotspot, TodaysHotspots
from tui.records.ledger.read import file_of


def ledger_files_around(now: datetime) -> list[Path]:
    return [file_of(now.astimezone(UTC).date() + timedelta(days)) for days in (-1, 0, 1)]


class LiveHotspots(LivePart):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._day: date | None = None
        self._today = TodaysHotspots(context.scope, history=history_edits)
        self._ledger, self._hooks = Refresher(self._read_ledger, 0.1), Refresher(self._read_failures)
        context.keep_running(self._ledger, self._hooks)

    def settings_changed(self) -> None:
        self._today = TodaysHotspots(self._context.scope, history=history_edits)
        self._ledger.wake()
        self._hooks.wake()

    def histories_changed(self, by: HistoryReader) -> None:
        self._ledger.wake()

    def time_passed(self, now: datetime) -> None:
        if now.date() != self._day:
            self.settings_changed()

    async def _read_ledger(self) -> None:
        now, today = clock.now(), self._today

        def read() -> list[Hotspot]:
            self._context.follow("ledger", ledger_files_around(now), self._ledger.wake)
            return today.refresh(now)

        self._day = now.date()
        self._context.post(HotspotsChanged(await off_loop(read), today.bad_lines))
        self._context.post(ProblemsChanged("ledger", list(map(str, today.problems))))

    async def _read_failures(self) -> None:
        def read() -> list[str]:
            self._context.follow("hooks", [failures.path()], self._hooks.wake)
            return hook_problems(clock.now())[:1]

        self._context.post(ProblemsChanged("hooks", await off_loop(read)))
