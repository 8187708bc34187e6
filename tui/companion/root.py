"""Finding the folder that holds the chart."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tui.base import places
from tui.base.files import make_private_folder
from tui.base.problem import Problem, naming
from tui.base.settings import Settings
from tui.base.state import StateFile
from tui.base.words import Language, locale_language, tr
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.folder import is_someone_elses


def _last_opened() -> StateFile[str]:
    return StateFile(places.state_folder() / "last-root.json", str)


def find_root(given: Path | None, settings: Callable[[], Settings]) -> Path | None:
    if named := given or settings().root:
        # A relative `root` setting must not depend on where a command happens to be run.
        return Path(os.path.abspath(Path("." if given else Path.home(), os.path.expanduser(named))))
    with suppress(OSError):
        here = Path.cwd()
        for folder in (here, *here.parents):
            if os.path.isfile(path := folder / places.CHART) and not is_someone_elses(path):
                return folder
    if not (last := _last_opened().read()):
        return None
    path, is_filled = Path(last, places.CHART), False
    with suppress(OSError):  # A chart that is missing or empty may be on its way back from a drive or a sync.
        is_filled = path.stat().st_size > 0
    return None if is_filled and is_someone_elses(path) else path.parent


def no_root() -> Problem:
    """Why `find_root` found none."""
    path = _last_opened().path
    try:
        with naming(path.parent), suppress(FileNotFoundError):
            path.read_bytes()
    except Problem as problem:
        return problem
    return Problem(
        tr(
            "no chart.md yet; run `itako-tui` once to make one, or give --root DIR",
            "chart.md がまだありません。一度 `itako-tui` を起動するか、--root DIR を指定してください",
        )
    )


def make_root(root: Path) -> None:
    """A root that we have used before is never made again: its drive may only be unplugged."""
    if not os.path.exists(places.root_state(root)):
        make_private_folder(root)


def remember_root(root: Path) -> None:
    with suppress(Problem, UnicodeError):
        _last_opened().update(lambda _: str(root))


def language_for(settings: Settings, root: Path | None, read: Callable[[Path], Chart] = read_chart) -> Language:
    if root and not settings.language:
        with suppress(Problem):
            return read(root / places.CHART).own_language or locale_language()
    return settings.language or locale_language()
