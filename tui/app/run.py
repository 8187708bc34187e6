"""Running the app in a terminal, and leaving the terminal usable whatever happens."""

import os
import sys
from pathlib import Path

os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # Under that protocol, text from an IME is lost.

from tui.app.main import Itako
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.records.chart.entries import Entry


def run(root: Path, settings: Settings, action: Entry | None) -> None:
    sys.setswitchinterval(0.0005)  # A key needs the interpreter several times, and a busy reader must not hold it.
    app = Itako(root, settings, action)
    app.run()
    if app.crash:
        from tui.app.runtime.crash import report

        app.composer.store_now()
        raise Problem(report(app.crash))
