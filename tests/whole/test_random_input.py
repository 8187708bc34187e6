"""Random keys, pastes, clicks and resizes in a real terminal. The long run is part of `make soak`."""

import random
import shlex
import sys
import time

import pytest

from tests.support.charts import at
from tests.support.home import CHECKOUT, configure, eventually, write
from tests.support.sessions import Transcript, start_agent  # noqa: F401
from tui.app.actions import ACTIONS
from tui.base import places, words
from tui.companion.demo import fill

CONTROL = [chr(ord(letter) - 96) for letter in "adefgknoprstuvwxyz"]
FUNCTION = ["\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~", "\x1b[18~", "\x1b[19~"]
MOVES = [*(f"\x1b[{how}{key}" for key in "ABCDHF" for how in ("", "", "1;2", "1;5")), "\x1b[5~", "\x1b[6~", "\x1b[3~"]
ESCAPE, ENTER = "\x1b[27u", "\r"
PASTES = [
    "a\n" * 7,
    "日本語の貼り付け\r\n二行目",
    "[/x] [b] \x07\t#(id)",
    "word " * 300,
    "長" * 500,
    "",
    "\n\n",
    "8/10",
]
SIZES = [(1, 1), (8, 3), (8, 30), (20, 5), (60, 20), (89, 19), (90, 20), (120, 36), (160, 45), (220, 9)]
BETWEEN_CHECKS = 60


class Monkey:
    def __init__(self, tmux, seed):
        self.tmux, self.chance, self.size = tmux, random.Random(seed), (120, 36)

    def click(self):
        chance, (width, height) = self.chance, self.size
        x, y = chance.randint(1, width), chance.choice([1, height, *(chance.randint(1, height) for _ in range(4))])
        down, up = f"\x1b[<0;{x};{y}M", f"\x1b[<0;{x};{y}m"
        dragged = f"{chance.randint(1, width)};{chance.randint(1, height)}"
        wheel = f"\x1b[<{chance.choice((64, 65))};{x};{y}M"
        return chance.choice([down + up, (down + up) * 2, f"{down}\x1b[<32;{dragged}M\x1b[<0;{dragged}m", wheel * 3])

    def one_input(self):
        choice = self.chance.choice
        kinds = {
            lambda: choice(CONTROL): 18,
            lambda: choice(FUNCTION): 6,
            lambda: choice(MOVES): 12,
            lambda: choice(("\t", "\t", "\x1b[Z")): 10,
            lambda: ENTER: 14,
            lambda: ESCAPE: 7,
            lambda: choice("1112345 aeあ字[/"): 11,
            lambda: choice(("\x7f", "\x7f", "\x15", "\x1b\r")): 8,
            lambda: f"\x1b[200~{choice(PASTES)}\x1b[201~": 2,
            lambda: f"\x10{choice([each.name for each in ACTIONS if each.name != 'quit'])}\r": 3,
            self.click: 9,
        }
        return self.chance.choices(list(kinds), list(kinds.values()))[0]()

    def burst(self):
        """Gives how many inputs it sent."""
        if self.chance.random() < 0.08:
            self.resize(self.chance.choice([*SIZES, (self.chance.randint(1, 16), self.chance.randint(1, 24))]))
            return 1
        inputs = [self.one_input() for _ in range(self.chance.choice((1, 1, 2, 3, 5, 12)))]
        self.send("".join(inputs))
        time.sleep(self.chance.choice((0, 0.01, 0.03, 0.1)))
        return len(inputs)

    def send(self, text):
        self.tmux.run("load-buffer", write(places.cache_folder() / "keys", text), ";", "paste-buffer", "-dr")

    def resize(self, size):
        self.size = size
        self.tmux.run("resize-window", "-x", size[0], "-y", size[1])

    def check_that_it_answers(self):
        def answers():
            self.send("\x1b[F\x03")
            time.sleep(0.1)
            return any(text in self.tmux.screen() for text in ("ctrl+q quits", "終了は ctrl+q"))

        size = self.size
        self.resize((max(size[0], 60), max(size[1], 20)))
        try:
            eventually(answers, 60)
        except AssertionError:
            raise AssertionError(f"no answer to a key on:\n{self.tmux.screen()}") from None
        self.resize(size)


@pytest.mark.parametrize(
    ("seed", "inputs"), [(0, 600), *(pytest.param(seed, 10_000, marks=pytest.mark.soak) for seed in range(1, 11))]
)
def test_no_input_crashes_the_app_or_raises_in_it(home, server, tmux, start_agent, seed, inputs):  # noqa: F811
    language = ("en", "ja")[seed % 2]
    words.speak(language)
    configure("[notify]\ndesktop = false\n")
    server.replies = lambda _: {"say": "And then?"}
    root, clock = fill(home, at("13:00")), write(home / "clock", at("13:00").isoformat())
    agents = [
        start_agent(
            Transcript(root, f"s{n}", at("12:00")).prompt(f"Task [/{n}]").edit("a.py").reply("# 完了\n\n- **a**")
        )
        for n in range(4)
    ]
    app = shlex.join(map(str, [sys.executable, "-P", CHECKOUT / "tests/support/at_time.py", clock, "--root", root]))
    # The palette can quit, and what is typed until the next start must not stop the shell.
    tmux.start("sh", "-c", f"stty raw -echo; while EDITOR=true {app}; do :; done; touch ~/crashed", size=(120, 36))
    monkey, sent = Monkey(tmux, seed), 0
    tmux.shows("F1")
    try:
        while sent < inputs and not any(places.state_folder().glob("crash-*")):
            state = monkey.chance.choice(("idle", "busy", "waiting"))
            monkey.chance.choice(agents[1:]).is_(state, since=at("12:30"))
            goal = sent + BETWEEN_CHECKS
            while sent < goal:
                sent += monkey.burst()
            monkey.check_that_it_answers()
    finally:
        reports = [path.read_text() for path in places.state_folder().glob("crash-*")]
        assert not reports, "\n".join(reports)
        assert not (home / "crashed").exists()
    print(f"\n{sent:,} inputs, no crash and no caught error")
