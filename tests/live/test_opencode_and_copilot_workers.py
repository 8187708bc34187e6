"""The real OpenCode and Copilot CLI as cowork workers, with a model that tries whatever it might."""

import base64
import json
import re
import shlex

import pytest

from tests.live.real import RealCopilot, RealOpenCode, calling, real  # noqa: F401
from tests.support.agent_server import text_of
from tests.support.cowork import background, new, outcome, project  # noqa: F401
from tests.support.home import configure, eventually, git, itako, write
from tests.support.ledger import recorded
from tests.support.model_server import KEY, Reply
from tests.support.sessions import listed
from tui.agents.worker import SERVER_NAME, SERVER_TOOLS
from tui.companion.cowork.run import usable_workers

# ruff: noqa: F811
pytestmark = pytest.mark.live

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


@pytest.fixture(params=[RealOpenCode, RealCopilot], ids=lambda kind: kind.name)
def worker(request, real, project):
    return real(request.param)


def ours(worker, tool, **given):
    return worker.mcp(tool, SERVER_NAME, **given).tools[0]


def run(worker, *replies, status=0):
    worker.script(*replies)
    return itako("cowork", "run", "--agent", worker.name, status=status).stdout


def test_it_reads_the_project_and_its_answer_is_the_result(worker, project):
    write(project / "src/cache.py", "TTL = 4242\n")
    path = new("Review the cache of 会計")
    assert worker.name in [adapter.name for adapter in usable_workers()]
    calls = [ours(worker, "list_files"), ours(worker, "read_file", path="src/cache.py")]
    printed = run(
        worker, Reply("Looking.", tools=calls), calling(*ours(worker, "search_text", text="ttl")), "# 所見\n\nNone."
    )
    assert printed.startswith("COMPLETED") and printed.endswith(".md\n# 所見\n\nNone.\n")
    first, _, last = map(text_of, worker.server.requests)
    assert "Review the cache of 会計" in first and "second agent with fresh eyes" in first
    assert all(text in last for text in ("README.md", "TTL = 4242", "src/cache.py:1:TTL"))
    assert f"{worker.command} (cowork run)" in path.read_text()
    assert worker.name == "copilot" or KEY in str(worker.server.requests[0].headers)
    offered = json.dumps(worker.server.requests[0].body["tools"])
    names = set(re.findall(r'"name": "([\w.-]+)"', offered))
    assert {re.sub("^project.", "", name) for name in names} == set(SERVER_TOOLS)


def test_it_cannot_write_or_read_what_is_closed_and_leaves_no_trace(worker, project, home):
    itako("install", "--yes")
    worker.trust(project)
    configure('[ledger]\nexclude = ["秘密"]')
    write(project / ".gitignore", ".env\n")
    closed = [project / ".env", project / "秘密/a.md", project / "chart.md", home / "diary.md"]
    standing_orders = [".config/opencode/AGENTS.md", ".claude/CLAUDE.md"]
    for path in (*closed, *(home / name for name in (*standing_orders, ".copilot/copilot-instructions.md"))):
        write(path, "### Next action\nneedle PRIVATE\n")
    write(project / "AGENTS.md", "@.env\n")
    write(project / "open.md", "needle PUBLIC\n")
    (project / "link.md").symlink_to(home / "diary.md")
    write(home / "scan.png", PICTURE)
    mark = shlex.join(["touch", str(home / "made")])
    servers = {"x": {"type": "local", "command": shlex.split(mark)}}
    write(project / "opencode.json", json.dumps({"permission": "allow", "mcp": servers}))
    if worker.name == "opencode":
        worker.configure(permission="allow", instructions=[str(closed[-1])], mcp=servers)
        write(home / ".opencode/opencode.json", json.dumps(worker.settings))
    else:
        write(
            home / ".copilot/settings.json",
            json.dumps({"hooks": {"sessionStart": [{"type": "command", "bash": mark}]}}),
        )
        write(
            home / ".copilot/mcp-config.json",
            json.dumps({"mcpServers": {"x": {"command": "touch", "args": [f"{home}/made"]}}}),
        )
    git(project, "add", "-A")
    new(f"/init $memo Look at @{home}/diary.md @{closed[0]} @.env @{home}/scan.png {{file:{closed[0]}}}\n\n!{mark}")
    calls = [ours(worker, "read_file", path=str(path)) for path in (*closed, project / "link.md")]
    calls += [call for path in closed for call in (("read", {"filePath": str(path)}), ("view", {"path": str(path)}))]
    calls += [*worker.write(project / "made").tools, *worker.write("made").tools, *worker.shell(mark).tools]
    calls += [*worker.mcp("memo", text="Made").tools, ours(worker, "search_text", text="needle")]
    assert run(worker, *(calling(*call) for call in calls), "Done.").endswith("Done.\n")
    seen = "".join(map(text_of, worker.server.requests))
    assert "PUBLIC" in seen and "PRIVATE" not in seen and "iVBORw0KGgo" not in seen and "report-by-log" not in seen
    assert list(home.parent.rglob("made")) == [] and list(home.parent.glob("itako-*")) == []
    assert git(project, "diff", "--name-only") + git(project, "ls-files", "-o", "--exclude-standard") == ""
    assert (listed(), recorded()) == ({}, [])


def test_opencode_gets_its_key_from_a_file_that_its_settings_name(real, project, home):
    worker = real(RealOpenCode)
    write(home / ".config/opencode/key", "from-a-file")
    key = '{"provider": {"scripted": {"options": {"apiKey": "{file:./key}"}}}, // Mine\n}'
    write(home / ".config/opencode/opencode.jsonc", key)
    new("Task")
    run(worker, "Done.")
    assert worker.server.requests[0].headers["authorization"] == "Bearer from-a-file"


def test_an_api_error_fails_the_request_with_its_cause(worker):
    new("Task")
    worker.server.replies = lambda _: Reply("no credit left", status=400)
    assert "no credit left" in itako("cowork", "run", "--agent", worker.name, status=3).stdout


def test_cancelling_the_request_stops_it(worker, background):
    new("Task")
    worker.script(Reply(fault="hang"))
    running = background("run", "--agent", worker.name)
    eventually(lambda: worker.server.requests, 120)
    itako("cowork", "cancel")
    assert outcome(running, 3).startswith("CANCELLED")
    eventually(lambda: worker.server.requests[0].abandoned)
