import json
import sys
import tomllib

import pytest

from tests.support.home import write
from tui.agents.codex.setup import installation, removal
from tui.base import clock
from tui.base.problem import Problem

GUARD = {"hooks": [{"type": "command", "command": "my-guard"}]}


def install():
    change = installation(replace=True)
    change.apply(clock.now())
    return change


def uninstall():
    removal().apply(clock.now())


@pytest.fixture
def config(home):
    return home / ".codex/config.toml"


def test_the_users_hooks_keep_their_positions_and_so_their_trust(home, monkeypatch):
    hooks = home / ".codex/hooks.json"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/old place/python")
        install()
    settings = json.loads(hooks.read_text())
    settings["hooks"]["Stop"].append(GUARD)
    write(hooks, json.dumps(settings))
    install()
    assert "/old place" not in hooks.read_text()
    assert json.loads(hooks.read_text())["hooks"]["Stop"][1:] == [GUARD]
    uninstall()
    assert json.loads(hooks.read_text()) == {"hooks": {"Stop": [{"hooks": []}, GUARD]}}


def test_install_grants_no_trust_and_says_what_is_left(config):
    [step] = install().left_to_do
    assert "/hooks" in step
    assert not any(word in config.read_text() for word in ("trust", "approv", "sandbox"))


@pytest.mark.parametrize(
    "original",
    [
        b"\n",
        b"model = 'x'",
        '\ufeff# 設定\r\n[tui]\r\na = [\r\n  ["b"],\r\n]\r\n\r\n'.encode(),
        b"[mcp_servers]\ndocs = { command = 'docs' }\n",
        b"[mcp_servers]\n",
        b"mcp_servers.docs.command = 'docs'\n",
    ],
)
def test_a_config_as_people_write_it_comes_back_byte_for_byte(config, original):
    write(config, original)
    install()
    assert "tui.mcp" in tomllib.loads(config.read_text("utf-8-sig"))["mcp_servers"]["itako"]["args"]
    uninstall()
    assert config.read_bytes() == original


def test_what_was_added_since_stays_and_an_approval_outlasts_a_new_install(config, monkeypatch):
    install()
    later = '\n# Trusted\n[projects."/a"]\ntrust_level = "trusted"\n'
    write(config, f'{config.read_text()}\n[mcp_servers.itako.tools.memo]\napproval_mode = "approve"\n{later}')
    monkeypatch.setattr(sys, "executable", "/new/python")
    install()
    entry = tomllib.loads(config.read_text())["mcp_servers"]["itako"]
    assert (entry["command"], entry["tools"]) == ("/new/python", {"memo": {"approval_mode": "approve"}})
    uninstall()
    assert config.read_text() == later


def test_a_server_of_the_users_with_our_name_is_left_alone(config):
    write(config, original := '[mcp_servers.itako]\ncommand = "mine"\n')
    assert any("left alone" in line for line in install().describe())
    uninstall()
    assert config.read_text() == original


@pytest.mark.parametrize(
    "text", ["mcp_servers = { docs = { command = 'docs' } }", "mcp_servers = 1", "a = " + "[" * 9000]
)
def test_a_config_that_cannot_take_our_table_is_refused_untouched(config, text):
    write(config, text)
    with pytest.raises(Problem, match=r"config\.toml: .*nothing was changed"):
        install()
    assert [path.read_text() for path in config.parent.iterdir()] == [text]


def test_a_key_beside_our_lines_is_not_shown(config):
    write(config, f'[mcp_servers.hub.env]\nGITHUB_TOKEN = "ghp_{"a1B2" * 9}"\n')
    shown = "\n".join(installation(replace=True).describe())
    assert ("GITHUB_TOKEN" in shown, "a1B2a1B2" in shown) == (True, False)
