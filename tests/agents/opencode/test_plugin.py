"""The installed plugin, run by Node with the calls that OpenCode makes. tests/live has the real OpenCode."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.agents.opencode.simulated import SimulatedOpenCode
from tests.agents.test_contract import an_hour_ago, install, sessions
from tests.support.home import eventually, itako, write
from tests.support.ledger import recorded
from tests.support.sessions import listed
from tui.agents import live
from tui.agents.opencode.setup import plugin_file

_HOST = """
import { createInterface } from "node:readline"
const [module] = Object.values(await import(process.argv[1]))
const get = async ({ path: { id } }) => ({ data: { parentID: id === "child" ? "main" : undefined } })
const hooks = await module({ client: { session: { get } }, directory: process.cwd() })
for await (const line of createInterface({ input: process.stdin })) {
  const [name, input, output] = JSON.parse(line)
  if (name === "wait") Date.now = ((now) => () => now() + input)(Date.now)
  else await hooks[name](input, output)
  console.log(JSON.stringify([input, output]))
}
"""
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")


@pytest.fixture(autouse=True)
def command(monkeypatch):
    SimulatedOpenCode.put_on_path(monkeypatch)


@pytest.fixture
def call(tree, tmp_path):
    """Calls one of its hooks, and returns the two arguments as it has left them."""

    def call(name, given=None, output=None):
        if not hosts:
            module = shutil.copy(plugin_file(), tmp_path / "plugin.mjs")
            words = ["node", "--input-type=module", "-e", _HOST, module]
            hosts.append(subprocess.Popen(words, stdin=-1, stdout=-1, text=True, cwd=tree))
        print(json.dumps([name, given, output]), file=hosts[0].stdin, flush=True)
        return json.loads(hosts[0].stdout.readline())

    hosts = []
    yield call
    for host in hosts:
        host.communicate()


def prompt(call, text, session="main"):
    call("chat.message", {"sessionID": session}, {"parts": [{"type": "text", "text": text}]})


def event(call, kind, session="main", **about):
    call("event", {"event": {"type": kind, "properties": {"sessionID": session} | about}})


def system_of(call, session, text="You are opencode"):
    return call("experimental.chat.system.transform", {"sessionID": session}, {"system": [text]})[1]["system"]


def becomes(*expected):
    eventually(lambda: [(x["state"], x["waiting_for"]) for x in listed("--live").values()] == [expected])


@needs_node
def test_only_the_main_sessions_own_requests_get_the_briefing(call, tree):
    before = SimulatedOpenCode(tree, at=an_hour_ago())
    before.start(), before.prompt("Clamp the jitter"), before.reply("2 tests still fail")
    sessions()
    install(SimulatedOpenCode)
    prompt(call, "Go on"), prompt(call, "A part", "child")
    [system] = system_of(call, "main")
    assert system.startswith("You are opencode\n\n") and "2 tests still fail" in system
    assert system_of(call, "child") == ["You are opencode"]
    assert system_of(call, "main", "You are a title generator.") == ["You are a title generator."]


@needs_node
def test_a_session_waits_until_its_own_and_its_subagents_questions_are_all_answered(call):
    install(SimulatedOpenCode)
    prompt(call, "Go"), prompt(call, "A part", "child")
    event(call, "permission.asked", "child", id="a", permission="bash", patterns=["npm test"])
    event(call, "question.asked", id="b", questions=[{"question": "Which store?"}])
    becomes("waiting", "Allow bash: npm test?")
    event(call, "permission.replied", "child", requestID="a")
    becomes("waiting", "Which store?")
    event(call, "question.rejected", requestID="b")
    event(call, "session.status", "child", status={"type": "idle"})
    becomes("working", None)
    event(call, "session.error", error={"name": "APIError", "data": {"message": "No credit"}})
    for _ in range(2):
        event(call, "session.status", status={"type": "idle"})
    becomes("failed", None)
    call("dispose")
    assert [(each["state"], each["last_message"]) for each in listed().values()] == [("failed", "No credit")]


@needs_node
def test_a_long_turn_goes_on_giving_signs_of_life(call):
    install(SimulatedOpenCode)
    prompt(call, "Go")
    [before] = live.statuses()
    call("wait", 300_000)
    event(call, "message.part.updated", part={"type": "step-start"})
    eventually(lambda: live.statuses()[0].heard > before.heard)
    assert [(each.state, each.since) for each in live.statuses()] == [("working", before.since)]


@needs_node
def test_a_step_gives_each_edit_once_and_a_command_only_what_changed_after_it_began(call, tree):
    install(SimulatedOpenCode)
    prompt(call, "Go")
    files = [str(tree / name) for name in ("by tool.py", "by command.py")]
    event(call, "message.part.updated", part={"type": "step-start"})
    call("tool.execute.after", {"sessionID": "main", "tool": "write"}, {"metadata": {"filepath": files[0]}})
    call("tool.execute.before", {"sessionID": "main", "tool": "bash"}, {"args": {"command": "make"}})
    write(tree / "by command.py", "")
    event(call, "message.part.updated", part={"type": "patch", "files": [*files, "/bin/sh"]})
    call("dispose")
    assert [(line["tool"], line["file"]) for line in recorded()] == list(zip(("write", "bash"), files, strict=True))


@needs_node
def test_no_call_throws_whatever_it_is_given_and_though_the_package_has_gone(call, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/gone/python")
    install(SimulatedOpenCode)
    prompt(call, "x" * 300_000)
    assert system_of(call, "main") == ["You are opencode"]
    for name in ("config", "chat.message", "tool.execute.before", "tool.execute.after", "event", "dispose"):
        assert call(name) == [None, None]


@needs_node
def test_the_users_own_entry_for_our_server_wins(call):
    install(SimulatedOpenCode)
    servers = call("config", {"mcp": {"mine": {}, "itako": {"enabled": False}}})[0]["mcp"]
    assert (list(servers), servers["itako"]["enabled"]) == (["mine", "itako"], False)
    assert "tui.mcp" in servers["itako"]["command"]


def test_a_file_of_the_users_with_the_plugins_name_is_named_and_left_alone():
    write(plugin_file(), "export const Mine = 1\n")
    assert "itako-tui.js: that name is yours" in itako("install", "--yes", "--agent", "opencode", status=1).stderr
    itako("uninstall", "--yes")
    assert plugin_file().read_text() == "export const Mine = 1\n"


def test_the_plugin_is_removed_even_after_an_upgrade_to_opencode_2(monkeypatch):
    install(SimulatedOpenCode)
    SimulatedOpenCode.put_on_path(monkeypatch, "2.0.0")
    itako("uninstall", "--yes")
    assert not plugin_file().exists()
