import json
import sys

from tests.support.home import write
from tests.support.ledger import recorded, run_hook, shell_hook
from tui.agents.claude_code.setup import installation, settings_path
from tui.agents.doctor import findings
from tui.base import clock


def install(**more):
    installation(replace=True).apply(clock.now())
    settings = json.loads(settings_path().read_text()) | more
    write(settings_path(), json.dumps(settings))
    return settings


def faults():
    found = [each for each in findings() if each.level == "fault"]
    assert all(each.remedy for each in found)
    return " ".join(each.detail for each in found)


def test_not_being_installed_is_only_a_note():
    assert [(each.level, each.remedy) for each in findings()] == [("note", "run `itako-tui install`")]


def test_a_good_installation_is_tried_without_touching_the_real_ledger():
    install()
    assert [each.level for each in findings()] == ["ok", "ok"]
    assert recorded() == []


def test_hooks_whose_program_is_gone_are_faults(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/python")
        install()
    found = faults()
    assert "did not record" in found
    assert "do not start" in found


def test_a_second_ledger_hook_and_settings_that_defeat_ours_are_faults():
    settings = install(disableAllHooks=True, env={"CLAUDE_LEDGER_DIR": "/elsewhere"})
    settings["hooks"]["PostToolUse"].append({"hooks": [{"type": "command", "command": str(shell_hook())}]})
    write(settings_path(), json.dumps(settings))
    found = faults()
    assert all(words in found for words in ("count twice", "switched off", "/elsewhere"))


def test_a_noted_failure_and_a_ledger_folder_that_is_a_file_are_faults(home):
    write(home / ".claude/ledger", "")
    run_hook(b"{")
    found = faults()
    assert "not a JSON object" in found
    assert "~/.claude/ledger is not a folder" in found


def test_broken_settings_are_named():
    write(settings_path(), "{")
    assert "settings.json: not valid JSON" in findings()[0].detail
