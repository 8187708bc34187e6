"""Following the settings file."""

from tui.app.contract import Context, LivePart, ProblemsChanged
from tui.app.runtime.refresh import Refresher
from tui.base import places
from tui.base.problem import Problem
from tui.base.settings import Settings, load_settings
from tui.base.threads import off_loop


class LiveSettings(LivePart):
    def __init__(self, context: Context) -> None:
        self._context, self._reading = context, Refresher(self._read)
        context.keep_running(self._reading)

    async def _read(self) -> None:
        def read() -> Settings:
            self._context.follow("settings", [places.settings_file()], self._reading.wake)
            return load_settings()

        try:
            settings = await off_loop(read)
        except Problem as problem:
            self._context.post(ProblemsChanged("settings", [str(problem)]))
        else:
            self._context.post(ProblemsChanged("settings", []))
            if settings != self._context.settings:
                self._context.take_settings(settings)
