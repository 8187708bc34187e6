"""What the tabs that show one day or one week have in common."""

from collections.abc import Sequence

from textual.content import Content

from tui.app.screens.dialogs import Dialogs
from tui.app.screens.tabs.tab import Tab, TabActions
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, MUTED, fit, line
from tui.base import clock
from tui.base.words import tr
from tui.insight.review import Period, day_of, week_of

# Braille, because the block elements are two cells wide in many Japanese terminals.
_LEVELS = " ⣀⣤⣶⣿"
_CHART_LINES = 2
_WIDEST_CHART = 96


class DatedTab(Tab):
    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs)
        self.day = clock.now().date()
        self._period_of = day_of

    def actions(self) -> TabActions:
        return {"earlier": self._earlier, "onward": self._onward, "span": self._span}

    @property
    def period(self) -> Period:
        return self._period_of(self.day)

    async def _earlier(self, row: Row | None) -> None:
        self.day = self.period.moved(-1).days[-1]

    async def _onward(self, row: Row | None) -> None:
        self.day = min(self.period.moved(1).days[-1], clock.now().date())

    async def _span(self, row: Row | None) -> None:
        self._period_of = week_of if self._period_of is day_of else day_of


def hour_labels() -> list[str]:
    return [tr(f"{hour}:00", f"{hour}時") for hour in range(0, 24, 3)]


def columns(values: Sequence[int], labels: Sequence[str], width: int) -> list[Content]:
    """A small chart over an axis. The labels share its width evenly."""
    if not any(values):
        return []
    cells, steps = max(1, min(width, _WIDEST_CHART) // len(values)), len(_LEVELS) - 1
    filled = cells - 2 if cells > 4 else cells
    heights = [-(-value * steps * _CHART_LINES // max(values)) for value in values]
    chart = (
        "".join((_LEVELS[max(0, min(steps, height - steps * row))] * filled).ljust(cells) for height in heights)
        for row in reversed(range(_CHART_LINES))
    )
    axis = "".join(fit(label, len(values) // len(labels) * cells) for label in labels)
    return [*(line((each, ACCENT)) for each in chart), line((axis, MUTED))]
