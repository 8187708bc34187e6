"""Takes the manual's pictures of the demo in real tmux: `make docs`."""

import os
import sys
import time

from tests.benchmarks.harness import scratch_home
from tests.support.home import CHECKOUT, write
from tests.support.picture import svg
from tests.support.tmux import Tmux

SHOTS = {
    "check-in": ("en", (126, 24), [], "Came back"),
    "check-in.ja": ("ja", (60, 20), [], "結果が届きました"),
    "board": ("en", (126, 24), ["C-s"], "Check-ins to come"),
    "sessions": ("en", (150, 28), ["C-o", "BTab"], "Tokens"),
}

if __name__ == "__main__":
    for name, (language, size, keys, ready) in SHOTS.items():
        with scratch_home() as home, Tmux(os.environ | {"COLORTERM": "truecolor"}) as tmux:
            clock, launcher = write(home / "clock", "2026-08-13T13:00:00+09:00"), CHECKOUT / "tests/support/at_time.py"
            tmux.start(sys.executable, launcher, clock, "demo", "--language", language, size=size)
            tmux.shows("> 1 ")
            tmux.press(*keys)
            tmux.shows(ready)
            time.sleep(2)
            write(CHECKOUT / f"docs/pictures/{name}.svg", svg(tmux))
