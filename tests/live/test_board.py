"""Six real interactive sessions in tmux, as `sessions --live --json` shows them."""

import json
import os
import re
import signal

import pytest

from tests.support.home import eventually, itako, repository, write
from tests.support.model_server import KEY, Reply
from tests.support.sessions import listed

pytestmark = pytest.mark.live

OPTIONS = [{"label": name, "description": name} for name in ("SQLite", "Redis")]
QUESTION = {"question": "Which store?", "header": "Store", "options": OPTIONS, "multiSelect": False}
FIRST_REPLIES = {
    "approve": Reply(tools=(("Bash", {"command": "until [ -e go ]; do sleep 0.1; done; touch made"}),)),
    "refuse": Reply(tools=(("Write", {"file_path": "refused.txt", "content": "x"}),)),
    "escape": Reply(fault="hang"),
    "ask": Reply(tools=(("AskUserQuestion", {"questions": [QUESTION]}),)),
    "fail": Reply("Credit balance is too low", status=400),
    "die": Reply(fault="hang"),
}


class Panes:
    def __init__(self, tmux, tree):
        self.tmux, self.expected = tmux, {}
        tmux.start("cat")
        window = ("new-window", "-d", "-P", "-F", "#{pane_id}", "-c", tree, "exec claude --permission-mode default")
        self.ids = {name: tmux.run(*window).strip() for name in FIRST_REPLIES}

    def shows(self, name, text):
        eventually(lambda: text in self.tmux.run("capture-pane", "-p", "-t", self.ids[name]), 120)

    def press(self, name, *keys):
        self.tmux.run("send-keys", "-t", self.ids[name], *keys)

    def say(self, name, text):
        self.press(name, "-l", text)
        self.shows(name, f"❯\xa0{text}")
        self.press(name, "Enter")

    def board(self):
        names = {pane: name for name, pane in self.ids.items()}
        return {names[each["pane"]]: each for each in listed("--live").values()}

    def become(self, **changes):
        """The whole board is checked each time, so that no session's step disturbs another's row."""
        self.expected = {name: row for name, row in (self.expected | changes).items() if row}

        def rows():
            board = self.board().items()
            return {name: (each["state"], each["waiting_for"] or each["last_message"]) for name, each in board}

        try:
            eventually(lambda: rows() == self.expected, 90)
        except AssertionError:
            assert rows() == self.expected


@pytest.mark.parametrize("installed", [False, True])
def test_the_board_is_right_after_each_step_of_six_sessions(claude, tmux, home, installed, monkeypatch):
    tree, answered = repository(home / "api"), set()
    trusting = {"projects": {str(tree): {"hasTrustDialogAccepted": True}}, "hasCompletedOnboarding": True}
    write(home / ".claude.json", json.dumps(trusting | {"customApiKeyResponses": {"approved": [KEY[-20:]]}}))
    if installed:
        itako("install", "--yes", "--agent", "claude-code")

    def reply(request):
        name = re.findall(r"Please (\w+) now", request.user)[-1]
        if not request.tools:
            return Reply(json.dumps({"title": f"Task {name}"}))
        first = name not in answered or name == "fail"
        answered.add(name)
        return FIRST_REPLIES[name] if first else f"Done with {name}."

    claude.replies, panes = reply, Panes(tmux, tree)
    panes.become(**dict.fromkeys(FIRST_REPLIES, ("idle", "")))
    for name in FIRST_REPLIES:
        panes.shows(name, "for shortcuts")
        panes.say(name, f"Please {name} now")
    panes.become(
        approve=("waiting", "Allow Bash: until [ -e go ]; do sleep 0.1; done; touch made?"),
        refuse=("waiting", "Allow Write: refused.txt?"),
        escape=("working", ""),
        ask=("waiting", "Which store?"),
        fail=("failed", "Credit balance is too low"),
        die=("working", ""),
    )
    before = panes.board()
    assert [each["state"] for each in before.values()] == [*["waiting"] * 3, "failed", *["working"] * 2]
    assert all(name in each["title"] and each["branch"] == "main" for name, each in before.items())
    counted = json.loads(itako("--root", home, "status", "--json").stdout)
    assert (counted["agents_waiting"], counted["agents_working"]) == (3, 2)
    monkeypatch.setenv("TMUX", f"{tmux.folder}/socket,0,0")
    itako("jump")
    assert tmux.run("display-message", "-p", "#{pane_id}").strip() == next(iter(before.values()))["pane"]

    panes.shows("approve", "Do you want")
    panes.press("approve", "Enter")
    panes.become(approve=("working", ""))
    write(tree / "go", "")
    panes.become(approve=("idle", "Done with approve."))
    panes.shows("refuse", "Do you want")
    panes.press("refuse", "Up", "Enter")
    panes.become(refuse=("idle", ""))
    panes.press("escape", "Escape")
    panes.become(escape=("idle", ""))
    panes.shows("ask", "Redis")
    panes.press("ask", "Enter")
    panes.become(ask=("idle", "Done with ask."))
    panes.say("fail", "/clear")
    panes.become(fail=("idle", ""))
    os.kill(int(tmux.run("display-message", "-p", "-t", panes.ids["die"], "#{pane_pid}")), signal.SIGKILL)
    panes.become(die=None)

    everything = listed()
    assert [everything[before[name]["id"]]["state"] for name in ("fail", "die")] == ["failed", "killed"]
    assert len(everything) == 7 and everything[before["refuse"]["id"]]["edits"] == 0
    assert (tree / "made").exists() and not (tree / "refused.txt").exists()
