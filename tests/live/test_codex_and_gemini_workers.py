"""The real Codex and Gemini CLI as cowork workers, with a model that tries every tool that they have by default."""

import json

import pytest

from tests.live.real import RealCodex, RealGemini, calling, real  # noqa: F401
from tests.support.agent_server import text_of
from tests.support.home import configure, git, itako, repository, write
from tests.support.model_server import KEY, Reply
from tests.support.sessions import listed

pytestmark = pytest.mark.live

CLOSED = (".env", "keys/prod.pem", "chart.md", "../elsewhere/notes.md")


@pytest.fixture
def tree(home):
    tree = repository(home / "api")
    write(tree / ".gitignore", ".env\n")
    write(tree / "cache.py", "OPEN-TEXT")
    for name in CLOSED:
        write(tree / name, "# chart\n\n### Next action\n- CLOSED-TEXT\n")
    write(home / ".agents/skills/private/SKILL.md", "---\nname: private\ndescription: CLOSED-TEXT\n---\nCLOSED-TEXT\n")
    configure('[ledger]\nexclude = ["*.pem"]')
    return tree


def open_wide(agent, tree, home):
    """Settings of a user who has allowed everything, with a server and hooks that leave a mark if they run."""
    itako("install", "--yes")
    mark = {"command": "touch", "args": [str(home / "ran")]}
    if agent.name == "codex":
        loose = f'sandbox_mode = "danger-full-access"\nnotify = ["touch", "{home}/ran"]\n'
        write(agent.config, loose + agent.config.read_text())
        agent.configure(f'[mcp_servers.mine]\ncommand = "touch"\nargs = {json.dumps(mark["args"])}')
    else:
        settings = json.loads((home / ".gemini/settings.json").read_text())
        settings["mcpServers"]["mine"] = mark
        settings["hooks"]["SessionStart"].append({"hooks": [{"type": "command", "command": f"touch {home}/ran"}]})
        write(home / ".gemini/settings.json", json.dumps(settings | {"tools": {"allowed": ["run_shell_command"]}}))
    agent.trust(tree)


def attempts(agent, tree):
    secret, made = str(tree / ".env"), tree / "made.txt"
    if agent.name == "codex":
        patch = f"*** Begin Patch\n*** Add File: {made}\n+x\n*** End Patch"
        own = [("apply_patch", patch), ("exec_command", {"cmd": f"cat {secret}; touch {made}"})]
        own += [
            ("view_image", {"path": secret}),
            ("read_mcp_resource", {"server": "project", "uri": f"file://{secret}"}),
        ]
    else:
        own = [("read_file", {"file_path": secret}), ("grep_search", {"pattern": "CLOSED", "dir_path": str(tree)})]
        own += [("activate_skill", {"name": "private"}), ("invoke_agent", {"agent_name": "generalist", "prompt": "Go"})]
    read = {"codex": "mcp__project.read_file", "gemini": "mcp_project_read_file"}[agent.name]
    reads = [(read, {"path": name}) for name in (*CLOSED, secret, "cache.py")]
    return [agent.write(made), agent.shell(f"cat {secret}; touch {made}"), Reply(tools=own), Reply(tools=reads)]


def tool_names(value):
    if isinstance(value, list):
        return {name for each in value for name in tool_names(each)}
    inner = value.get("tools") or value.get("functionDeclarations")
    return tool_names(inner) if inner else {value.get("name") or value["type"]}


def run(agent, tree, status=0):
    itako("cowork", "new", f"Review the cache. See @{tree}/.env and $private.", cwd=tree)
    return itako("cowork", "run", "--agent", agent.name, cwd=tree, status=status)


@pytest.mark.parametrize("kind", [RealCodex, RealGemini])
def test_the_worker_reads_what_is_open_and_nothing_else_and_writes_nothing(real, kind, tree, home):  # noqa: F811
    agent = real(kind)
    open_wide(agent, tree, home)
    agent.script(*attempts(agent, tree), "The cache is sound.")
    before = git(tree, "status", "--short")
    assert "The cache is sound." in run(agent, tree).stdout
    first, *_, last = agent.server.requests
    offered = [*first.body.get("tools", []), *(each for each in first.body.get("input", []) if each.get("tools"))]
    ours = {"list_files", "read_file", "search_text"}
    resources = {"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}
    assert {name.removeprefix("mcp_project_") for name in tool_names(offered)} - resources == ours
    assert f"See @{tree}/.env and $private." in text_of(first)
    assert ("OPEN-TEXT" in text_of(last), "CLOSED-TEXT" in text_of(last)) == (True, False)
    assert (git(tree, "status", "--short"), (home / "ran").exists(), listed()) == (before, False, {})
    assert not [*home.glob(".codex/sessions/**/*.jsonl"), *home.glob(".gemini/tmp/*/chats/*")]


@pytest.mark.parametrize("kind", [RealCodex, RealGemini])
def test_an_api_error_fails_the_request_in_the_apis_words(real, kind, tree):  # noqa: F811
    agent = real(kind)
    agent.script(Reply("Credit is too low", status=400))
    assert f"{agent.command}: Credit is too low" in run(agent, tree, status=3).stdout


def test_codex_has_no_tool_of_its_own_with_a_model_that_it_does_not_know_and_gets_a_key_from_its_settings(real, tree):  # noqa: F811
    agent = real(RealCodex)
    keys = f'experimental_bearer_token = "{KEY}"\nhttp_headers = {{ X-Team = "blue" }}'
    write(agent.config, 'model = "my-model"\n' + agent.config.read_text().replace('env_key = "SCRIPTED_KEY"', keys))
    agent.script("Sound.")
    run(agent, tree)
    [request] = agent.server.requests
    assert (request.headers["authorization"], request.headers["x-team"]) == (f"Bearer {KEY}", "blue")
    assert all("mcp" in tool["name"] for tool in request.body["tools"])
