"""Imports are most of the time to the first paint, so it loads only what is listed here."""

import sys
from fnmatch import fnmatch

from tests.support.charts import make_root
from tests.support.home import eventually, write

LIBRARIES = {"click", "msgspec", "platformdirs", "webencodings"}
"""Besides what Textual loads for a text box."""
OURS = {
    "tui": "app base* cli companion insight records schedule",
    "tui.app": "run main actions contract runtime screens widgets",
    "tui.app.runtime": "base_app driver refresh themes",
    "tui.app.screens": "base home home.screen home.keys home.layout home.composer panes",
    "tui.app.widgets": "bar box choices pager rows text",
    "tui.cli": "commands groups invocation japanese launch output",
    "tui.companion": "root checkin checkin.commands",
    "tui.insight": "action_phrases",
    "tui.records": "chart* front_matter",
    "tui.schedule": "journal timetable public_holidays",
}
LAUNCHER = """
import pathlib, sys
import textual.app, textual.containers, textual.drivers.linux_driver
from textual.widgets import Static, TextArea
before = {name.partition(".")[0] for name in sys.modules}
from tui.app.main import Itako
from tui.cli import main

async def instead_of_starting(app):
    loaded = [name for name in sys.modules if name.partition(".")[0] not in before]
    pathlib.Path("new").write_text(" ".join(loaded))
    pathlib.Path("new").rename("loaded")

Itako._start = instead_of_starting
main()
"""


def test_the_first_paint_shows_the_next_action_and_loads_only_the_listed_modules(home, tmux):
    tmux.start(sys.executable, write(home / "launcher.py", LAUNCHER), "--root", make_root())
    tmux.shows("Write the login tests")
    eventually((home / "loaded").exists)
    allowed = LIBRARIES | sys.stdlib_module_names - {"sqlite3"}
    loaded = [name for name in (home / "loaded").read_text().split() if name.partition(".")[0] not in allowed]
    assert "tui.app.main" in loaded
    listed = ["tui", *(f"{package}.{name}" for package, names in OURS.items() for name in names.split())]
    assert [name for name in loaded if not any(fnmatch(name, pattern) for pattern in listed)] == []
