"""The settings whose values only another part of the program can judge. Each check raises a Problem."""

from collections.abc import Callable
from pathlib import Path

from tui.app.actions import Keys
from tui.base import clock
from tui.base.settings import Settings
from tui.records.persona import choose_persona
from tui.schedule.public_holidays import holiday_test


def checks(root: Path | None) -> dict[str, Callable[[Settings], object]]:
    """By the setting or table that each looks at."""
    return {
        "keys": lambda settings: Keys(settings.keys),
        "persona": lambda settings: choose_persona(settings.persona, root),
        "schedule": lambda settings: holiday_test(settings.schedule.holidays)(clock.now().date()),
        "theme": _theme,
    }


def _theme(settings: Settings) -> str:
    from tui.app.runtime.themes import known_theme

    return known_theme(settings.theme)
