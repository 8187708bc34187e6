import json

import pytest

from tests.agents.gemini.simulated import SimulatedGemini
from tests.support.home import write
from tests.support.scope import scope_of
from tui.agents.board import Board
from tui.agents.gemini.setup import findings, installation, removal
from tui.base import clock


def install():
    installation(replace=True).apply(clock.now())


@pytest.mark.parametrize(
    ("rules", "is_trusted"),
    [
        ({}, False),
        ({"api": "TRUST_FOLDER"}, True),
        ({"web": "TRUST_PARENT"}, True),
        ({"": "TRUST_FOLDER", "api": "DO_NOT_TRUST"}, False),
    ],
)
def test_doctor_says_when_this_folder_is_not_trusted(home, tree, monkeypatch, rules, is_trusted):
    install()
    write(home / ".gemini/trustedFolders.json", json.dumps({str(home / name): rules[name] for name in rules}))
    monkeypatch.chdir(tree)
    assert any("~/api is not trusted" in finding.detail for finding in findings()) != is_trusted


def test_comments_written_after_the_install_outlast_the_uninstall(home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
    install()
    settings = home / "moved/.gemini/settings.json"
    assert '"trust"' not in settings.read_text()
    write(settings, settings.read_text().replace("{", '{\n  "ui": {}, // mine', 1))
    removal().apply(clock.now())
    assert settings.read_text() == '{\n  "ui": {} // mine\n}\n'


def test_hooks_that_are_switched_off_are_a_fault(home):
    write(home / ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}')
    install()
    assert ["hooksConfig.enabled" in finding.remedy for finding in findings() if finding.level == "fault"] == [True]


def test_a_question_is_shown_in_its_own_words_which_only_the_history_has(tree):
    install()
    agent = SimulatedGemini(tree)
    agent.start()
    agent.prompt("Go")
    call = agent.call("ask_user", questions=[{"question": "Which store?"}])
    agent.hook("Notification", notification_type="ToolPermission", details={"type": "ask_user"})
    asked = Board(scope_of()).look(clock.now()).sessions[0].live.question
    agent.result(call, "Redis")
    state = Board(scope_of()).look(clock.now()).sessions[0].state
    agent.kill()
    assert (asked, state) == ("Which store?", "working")
