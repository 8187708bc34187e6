"""Real agents in tmux windows, and what the board says of them."""

import os
import shlex
import time

from tests.support.home import eventually
from tests.support.sessions import listed
from tui.agents import live
from tui.base import clock

_READY = ("shift+tab to cycle", "Ask Codex", "Type your message", "ctrl+p commands", "/ commands")


class Window:
    """An interactive agent in a tmux window."""

    def __init__(self, tmux, tree, *command):
        self.tmux = tmux
        tmux.environment = dict(os.environ)
        if not tmux.run("list-sessions", check=False):
            tmux.start("cat", size=(140, 40))
        self.pane = tmux.run(
            "new-window", "-d", "-P", "-F", "#{pane_id}", "-c", tree, f"exec {shlex.join(command)}"
        ).strip()

    def screen(self):
        return self.tmux.run("capture-pane", "-p", "-t", self.pane, check=False)

    def shows(self, *texts):
        try:
            eventually(lambda: any(text in self.screen() for text in texts), 90)
        except AssertionError:
            raise AssertionError(f"{texts} never appeared on:\n{self.screen()}") from None

    def press(self, *keys):
        self.tmux.run("send-keys", "-t", self.pane, *keys)

    def say(self, text):
        self.shows(*_READY)
        self.press("-l", text)
        self.shows(*(f"{mark}{text}" for mark in ("› ", "> ", "┃  ", "❯ ", "❯\xa0")))
        for _ in range(30):  # They take an Enter that follows at once for a part of pasted text.
            time.sleep(1)
            self.press("Enter")
            time.sleep(1)
            box = [words for line in self.screen().splitlines() if (words := line.strip(" ›>┃❯\xa0"))][-4:]
            if text not in box:
                return


def becomes(*expected, session=None):
    """On the board, and by the count of `status` too."""

    def row():
        rows = [each for each in listed("--live").values() if session in (None, each["id"])]
        return [(each["state"], each["waiting_for"]) for each in rows]

    def states():
        alive = (each for each in live.statuses() if each.alive and session in (None, each.id))
        return [live.state_of(each, clock.now()) for each in alive]

    wanted = [expected] * bool(expected), list(expected[:1])
    try:
        eventually(lambda: (row(), states()) == wanted, 90)
    except AssertionError:
        assert (row(), states()) == wanted


def only_session():
    [session] = listed().values()
    return session
