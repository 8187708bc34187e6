"""Running the app in a terminal. However it ends, the terminal is usable and no typed text is dropped."""

import os
import sys
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # Under that protocol, text from an IME is lost.

from tui.app.main import LEAVING_TIMEOUT, Itako
from tui.base.plain import visible
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.threads import in_background
from tui.base.words import tr
from tui.records.chart.entries import Entry


def run(root: Path, settings: Settings, action: Entry | None) -> None:
    sys.setswitchinterval(0.0005)  # A key needs the interpreter several times, and a busy reader must not hold it.
    app = Itako(root, settings, action)
    try:
        app.run()
    finally:
        unstored = _unstored(app)
        with suppress(OSError):  # The terminal may have gone.
            print(*map(visible, unstored), sep="\n\n", end="\n" * bool(unstored), flush=True)
    lines = []
    if unstored:
        lines.append(
            tr("the text above could not be stored; copy it", "上の入力は保存できませんでした。控えてください")
        )
    if app.crash:
        from tui.app.runtime.crash import trace_of, write_report

        name = type(app.crash).__name__
        lines.append(tr(f"stopped by an unexpected {name}", f"想定外のエラー {name} で終了しました"))
        lines += [] if unstored else [tr("your answers are kept", "入力は保存されています")]
        lines.append(write_report(trace_of(app.crash)))
    if lines:
        raise Problem(tr("; ", "。").join(lines))


def _unstored(app: Itako) -> list[str]:
    if not (app.drafts and app.check_in):
        return []
    closing, answers = in_background(app.drafts.close), in_background(app.check_in.unstored)
    wait([closing, answers], LEAVING_TIMEOUT)  # type: ignore[arg-type]
    return [*(answers.result() if answers.done() else ()), *app.drafts.unstored()]
