"""The server in Claude Code's `.claude.json`."""

import json
import os
import sys
import threading

import pytest

from tests.support.home import itako, write
from tests.support.mcp import Connection
from tui.agents.claude_code.setup import findings, installation, removal
from tui.base import clock

THEIRS = {"command": "other"}


@pytest.fixture
def config(home):
    return home / ".claude.json"


def install():
    installation(replace=True).apply(clock.now())


def uninstall():
    removal().apply(clock.now())


def entry_in(config):
    return json.loads(config.read_text())["mcpServers"]["itako"]


def test_install_registers_a_server_that_works_and_allows_nothing(config, project, home):
    write(config, json.dumps({"mcpServers": {"other": THEIRS}}))
    shown = itako("install", "--agent", "claude-code", input="y\n").stdout
    assert '"tui.mcp"' in shown and "/permissions" in shown
    assert "permissions" not in (home / ".claude/settings.json").read_text()
    write(project / "tui/__init__.py", "raise SystemExit('a module of the project was loaded')")
    with Connection(project, [entry_in(config)["command"], *entry_in(config)["args"]]) as agent:
        assert "no such logs" in agent.call("list_logs")


@pytest.mark.parametrize(
    "original",
    [
        None,
        b"{}",
        b"\n",
        b'{"mcpServers": { }}\n',
        b'\xef\xbb\xbf{\r\n\t"mcpServers": {"a": {}},\r\n\t"b": "\\ud83d"\r\n}',
    ],
)
def test_installing_twice_and_uninstalling_gives_back_the_same_bytes(config, home, original):
    if original:
        write(config, original)
    install()
    assert b"tui.mcp" in config.read_bytes() and installation(replace=True).is_empty
    assert [path.read_bytes() for path in home.glob(".claude.json.*")] == ([original] if original else [])
    uninstall()
    assert (config.read_bytes() if config.exists() else None) == original


def test_what_a_running_claude_code_saves_meanwhile_is_kept(config, home):
    write(config, '{"numStartups": 1}')
    change, lock = installation(replace=True), home / ".claude.json.lock"
    lock.mkdir()
    applying = threading.Thread(target=change.apply, args=[clock.now()])
    applying.start()
    applying.join(0.3)
    assert "itako" not in config.read_text()
    write(config, '{"numStartups": 2}')
    lock.rmdir()
    applying.join()
    assert entry_in(config)
    uninstall()
    assert config.read_text() == '{"numStartups": 2}'


def test_the_lock_of_a_claude_code_that_died_is_taken_over(config, home):
    (home / ".claude.json.lock").mkdir()
    os.utime(home / ".claude.json.lock", (0, 0))
    install()
    assert entry_in(config) and not (home / ".claude.json.lock").exists()


def test_a_server_of_the_users_with_our_name_is_never_touched(config):
    change = installation(replace=True)
    original = write(config, json.dumps({"mcpServers": {"itako": THEIRS}})).read_text()
    change.apply(clock.now())
    assert any("that name is yours" in line for line in installation(replace=True).describe())
    install()
    uninstall()
    assert config.read_text() == original


def test_a_moved_installation_is_a_fault_that_install_mends_keeping_the_users_keys(config, monkeypatch):
    def levels():
        return [finding.level for finding in findings() if finding.subject == "MCP"]

    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/old place/python")
        install()
    write(config, json.dumps({"mcpServers": {"itako": entry_in(config) | {"alwaysLoad": True}}}))
    assert levels() == ["fault"]
    install()
    assert levels() == ["ok"] and entry_in(config)["alwaysLoad"]


@pytest.mark.parametrize("text", ['{"a": 1,}', "[]", '{"mcpServers": []}'])
def test_a_file_that_is_not_valid_is_refused_untouched(config, home, text):
    write(config, text)
    assert ".claude.json: " in itako("install", "--agent", "claude-code", "--yes", status=1).stderr
    assert config.read_text() == text and not (home / ".claude/settings.json").exists()
