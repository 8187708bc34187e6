"""Public holidays, cached because the library takes longer to import than `status` may take in all."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cache

from tui.base import places
from tui.base.problem import Problem, file_problem
from tui.base.state import StateFile
from tui.base.words import tr

_FRESH_SECONDS = 7 * 24 * 3600
"""Laws change, and the library with them."""


def holiday_test(place: str) -> Callable[[date], bool]:
    """`place` is a country (`JP`), a part of one (`US-CA`), or empty for none."""
    of_year = cache(lambda year: _holidays(place.strip().upper(), year))
    return lambda day: bool(place) and day in of_year(day.year)


def _holidays(place: str, year: int) -> list[date]:
    file = StateFile(places.cache_folder() / "holidays.json", dict[str, tuple[float, list[date]]])
    key = f"{place} {year}"
    made, days = file.read().get(key, (0.0, []))
    if abs(time.time() - made) > _FRESH_SECONDS:
        days = _from_library(place, year)
        with suppress(Problem):
            file.update(lambda known: known | {key: (time.time(), days)})
    return days


def _from_library(place: str, year: int) -> list[date]:
    import holidays

    country, _, part = place.partition("-")
    try:
        whole = holidays.country_holidays(country)
        # Most codes are in capitals, but some are names, such as Brisbane.
        spelled = {name.upper(): name for name in (*whole.subdivisions_aliases, *whole.subdivisions)}
        return sorted(holidays.country_holidays(country, subdiv=spelled.get(part, part) or None, years=year))
    except (NotImplementedError, TypeError) as error:
        cause = tr(
            f'`schedule.holidays`: "{place}" is not a known country or region; use a code like JP or US-CA',
            f"`schedule.holidays`: 「{place}」は使えません。JP や US-CA のような国コードを書いてください",
        )
        raise file_problem(places.settings_file(), cause) from error
