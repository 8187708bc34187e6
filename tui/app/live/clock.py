"""What runs behind the screen once it is up: the alarm, the watcher and the settings."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from tui.app.runtime.refresh import Refresher
from tui.base import clock, places
from tui.base.memory import give_large_buffers_back
from tui.base.problem import Problem
from tui.base.settings import load_settings
from tui.base.threads import off_loop
from tui.base.watch import Watcher
from tui.base.words import tr
from tui.companion.checkin.view import View
from tui.companion.notices.once import first_time
from tui.schedule.alarm import Alarm

if TYPE_CHECKING:
    from tui.app.main import Itako


class Upkeep:
    def __init__(self, app: "Itako") -> None:
        self._app = app
        self._loop = asyncio.get_running_loop()
        self._wakers: dict[str, Callable[[], None]] = {}
        self._watcher = Watcher(self._changed)
        self._settings, self._slow = Refresher(self._read_settings), Refresher(self._tick)
        self._alarm = Alarm(self._ring)
        self._set_for: tuple[datetime | None, ...] = ()

    async def start(self) -> None:
        service, look = self._app.session.service, self._app.session.looking.wake

        def watch() -> None:
            self.follow("desk", service.paths(), look)
            self.follow("settings", [places.settings_file()], self._settings.wake)

        give_large_buffers_back()
        self._alarm.start()
        await off_loop(watch)
        for feed in (self._settings, self._slow):
            self._app.spawn(feed.keep_running())
        self._settings.wake()
        look()

    def stop(self) -> None:
        self._alarm.stop()
        self._watcher.close()

    def follow(self, topic: str, paths: Iterable[Path], wake: Callable[[], None]) -> None:
        """From any thread. `wake` is called on the UI thread."""
        self._wakers[topic] = wake
        self._watcher.follow(topic, paths)

    def set_alarm(self, view: View) -> None:
        if self._set_for != (view.next_slot,):
            self._set_for = (view.next_slot,)
            self._alarm.follow(lambda now: self._app.session.service.next_slot(now.astimezone()))

    def _changed(self, topic: str) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._wakers[topic])

    def _ring(self) -> None:
        self._app.session.looking.wake()
        self._slow.wake()

    async def _tick(self) -> None:
        if self._app.agents:
            self._app.agents.tick(clock.now())
        await self._app.session.rest(if_idle=True)
        await off_loop(self._watcher.recheck)

    async def _read_settings(self) -> None:
        try:
            settings = await off_loop(load_settings)
        except Problem as problem:
            self._app.home.show_problems({"settings": [str(problem)]})
        else:
            self._app.home.show_problems({"settings": []})
            if settings != self._app.settings:
                self._app.take_settings(settings)

    async def offer_a_model(self) -> None:
        """Once, between check-ins, as a paragraph that takes no key."""

        def find() -> str:
            from tui.voices.backends import available_backends

            found = available_backends(self._app.settings.model)
            return found[0] if found and first_time("offer") else ""

        if self._app.settings.model.backend == "builtin" and (backend := await off_loop(find)):
            key = self._app.host.key("palette")
            self._app.session.offer = tr(
                f"A model could find the words instead ({backend} is here). When you answer, it would be sent your "
                f"memos and recent history. To see exactly what, or to switch: {key}, then “voice”.",
                f"モデルと会話することもできます（{backend} が使えます）。答えるたびに、メモや最近の履歴が送られます。"
                f"送る内容の確認と切り替えは、{key} から「話し手」を選んでください。",
            )
            self._app.session.redraw()
