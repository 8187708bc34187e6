import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.cowork import WAITING, until_waiting
from tests.support.home import eventually
from tests.support.mcp import STATELESS, Connection, request
from tui.agents.install.server import server_command
from tui.base.files import locked
from tui.mcp.server import MESSAGE_LIMIT, MOST_CALLS

PONG = {"jsonrpc": "2.0", "id": "still there", "result": {}}
PING = request("ping", "still there")


def shake_hands(agent, version):
    hello = request("initialize", protocolVersion=version, capabilities={}, clientInfo={"name": "a", "version": "1"})
    return agent.ask(hello)["result"]


def cancel(identifier):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": identifier}}


def test_a_handshake_gets_the_version_asked_for_or_else_the_newest_that_has_one(agent):
    asked = ["2024-11-05", "2025-03-26", "2025-06-18", "2026-07-28", "zzz"]
    assert [shake_hands(agent, each)["protocolVersion"] for each in asked] == [*asked[:3], "2025-11-25", "2025-11-25"]


def test_a_stateless_request_is_checked_each_time_and_told_the_versions(agent):
    found = agent.ask(request("server/discover", _meta=STATELESS))["result"]
    assert (found["supportedVersions"][0], found["resultType"]) == ("2026-07-28", "complete")
    error = agent.ask(request("tools/list", _meta=STATELESS | {"io.modelcontextprotocol/protocolVersion": "9"}))[
        "error"
    ]
    assert (error["code"], error["data"]) == (-32022, {"supported": found["supportedVersions"], "requested": "9"})
    assert agent.ask(request("server/discover"))["error"]["code"] == -32602
    assert "resultType" not in agent.ask(request("tools/list"))["result"]


def test_malformed_input_gets_a_protocol_error_with_its_id_and_the_server_lives_on(agent):
    filler = b"x" * 3 * MESSAGE_LIMIT
    cases = [
        (b"hello", -32700, None),
        (b'{"jsonrpc":"2.0","id":7,"method":"pi', -32700, 7),
        (b'{"jsonrpc":"2.0","method":"ping","params":{"a":"\xff"},"id":"b"}', -32700, "b"),
        (b"[" * 100_000, -32700, None),
        (b'{"jsonrpc":"2.0","id":3,"method":"ping","params":{"a":"%b"}}' % filler, -32600, 3),
        (b'{"method":"ping","params":{"id":1,"a":"%b"},"jsonrpc":"2.0","id":4}' % filler, -32600, 4),
        (b'{"method":"ping","params":{"a":"%b","id":1}}' % filler, -32600, None),
        (b"5", -32600, None),
        (b"[]", -32600, None),
        ([PING], -32600, None),
        ({"id": 1, "method": "ping"}, -32600, 1),
        ({"jsonrpc": "2.0", "id": 1}, -32600, 1),
        *((request("ping", wrong), -32600, None) for wrong in (None, True, 1.5, [])),
        (PING | {"params": []}, -32600, PING["id"]),
        (request("resources/list"), -32601, 1),
        (request("initialize"), -32602, 1),
        (request("ping", _meta=3), -32602, 1),
        (request("tools/list", cursor="2"), -32602, 1),
        (request("tools/call"), -32602, 1),
        (request("tools/call", name="verify"), -32602, 1),
        (request("tools/call", name="memo", arguments="x"), -32602, 1),
    ]
    for message, code, identifier in cases:
        response = agent.ask(message)
        assert (response["error"]["code"], response["id"]) == (code, identifier), str(message)[:100]
    assert agent.ask(PING) == PONG


def test_notifications_responses_and_blank_lines_get_no_answer(agent):
    for method in ("notifications/initialized", "notifications/cancelled", "unknown", "tools/call"):
        agent.send({"jsonrpc": "2.0", "method": method, "params": {"name": "brief"}})
    for message in (b"", b" \r", cancel(9), cancel([]), {"jsonrpc": "2.0", "id": 1, "result": {}}):
        agent.send(message)
    assert agent.ask(b"\xef\xbb\xbf" + json.dumps(PING).encode() + b"\r") == PONG


def test_any_json_is_answered_with_an_error_or_not_at_all(agent):
    names = st.sampled_from(
        ["jsonrpc", "2.0", "id", "method", "params", "name", "_meta", "ping", "tools/call", "\ud83d"]
    )
    leaves = names | st.none() | st.booleans() | st.integers() | st.floats()
    values = st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(names, inner), max_leaves=8)

    @settings(max_examples=200)
    @given(st.sampled_from([{}, request("tools/call"), request("initialize")]), st.dictionaries(names, values))
    def check(base, changes):
        agent.send(base | changes)
        agent.send(PING)
        while (response := agent.receive()) != PONG:
            assert response.get("result") == {} or response["error"]["code"] != -32603

    check()


def test_the_one_version_with_batches_gets_them_answered_together(agent):
    shake_hands(agent, "2025-03-26")
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    agent.send([notice])
    responses = {each["id"]: each for each in agent.ask([request("tools/call", 2, name="list_logs"), notice, PING, 5])}
    assert responses.keys() == {2, PING["id"], None}
    assert responses[2]["result"]["isError"] is False
    assert agent.ask([PING] * (MOST_CALLS + 1))["error"]["code"] == -32600


def test_wrong_arguments_are_told_to_the_model(agent):
    assert "missing required field `text`" in agent.refusal("memo")
    assert "`count`" in agent.refusal("list_logs", count=0)
    assert "unknown field `folder`" in agent.refusal("brief", folder="/")
    assert "no such logs" in agent.call("list_logs", prefix=None)


def test_a_cancelled_wait_gets_no_answer_and_holds_up_no_other_call(agent, project):
    path, waiting = project / "ops/active/cowork-pending.md", agent.start("cowork_wait", id=agent.new_request())
    until_waiting(path)
    assert "pending" in agent.call("cowork_list")
    assert agent.ask(request("tools/call", waiting, name="brief"))["error"]["code"] == -32600
    agent.send(cancel(waiting))
    eventually(lambda: WAITING not in path.read_text())
    agent.process.stdin.close()
    assert agent.process.stdout.read() == b""
    assert "due_at" not in path.read_text()


@pytest.mark.parametrize("end", [lambda process: process.stdin.close(), lambda process: process.kill()])
def test_a_wait_ends_with_its_server(agent, project, end):
    path = project / "ops/active/cowork-pending.md"
    agent.start("cowork_wait", id=agent.new_request())
    until_waiting(path)
    end(agent.process)
    eventually(lambda: WAITING not in path.read_text())


def test_a_memo_is_saved_and_answered_though_the_input_ends_first(agent, chart):
    with locked(chart.parent):
        agent.start("memo", text="the last word")
        agent.process.stdin.close()
    assert agent.result() == (False, "Memo added to ~/itako/chart.md")
    assert "the last word" in chart.read_text()


SMALL_SERVER = """
import msgspec
from tui.mcp.protocol import Tool
from tui.mcp.server import serve

class Nothing(msgspec.Struct): pass

serve("small", [Tool("hang", "", Nothing, lambda _, call: str(call.cancelled.wait())), Tool("bug", "", Nothing, None)])
"""


def test_a_bug_in_a_tool_is_an_internal_error_and_a_call_too_many_is_refused():
    with Connection(command=[sys.executable, "-c", SMALL_SERVER]) as agent:
        assert agent.ask(request("tools/call", name="bug"))["error"]["code"] == -32603
        for _ in range(MOST_CALLS):
            agent.start("hang")
        assert "under way" in agent.refusal("hang")
        assert agent.ask(PING) == PONG


def test_the_server_itself_loads_no_reader():
    python, *arguments = server_command()
    asked = json.dumps(request("tools/list"))
    done = subprocess.run([python, "-X", "importtime", *arguments], input=asked, capture_output=True, text=True)
    assert "save_log" in done.stdout and "tui.mcp.server" in done.stderr
    assert not [name for name in ("tui.records", "tui.base.settings", "click", "sqlite3") if name in done.stderr]
