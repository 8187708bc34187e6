"""The official SDK's client, which checks each answer against the protocol's schema."""

import os

import pytest

from tests.support.cowork import answer
from tests.support.home import ITAKO, write
from tests.support.sessions import Transcript

sdk = pytest.importorskip("mcp.client", reason="the MCP SDK, of the dev extra, is not installed")
stdio = pytest.importorskip("mcp.client.stdio")


def client_in(folder, mode, *options):
    server = stdio.StdioServerParameters(command=ITAKO, args=["mcp", *options], cwd=folder, env=dict(os.environ))
    return sdk.Client(server, mode=mode)


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
async def test_it_drives_every_tool(project, chart, mode, version):
    write(project / "PLAN.md", "# Plan\n\n- [x] Draw\n- [ ] Clamp the jitter\n")
    Transcript(project).prompt("Why the 429s?").reply("The jitter is too wide.")
    used = set()
    async with client_in(project, mode) as client:

        async def call(tool, **arguments):
            used.add(tool)
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.content[0].text

        assert client.protocol_version == version
        assert await call("memo", text="牛乳を買う") == "Memo added to ~/itako/chart.md"
        assert "牛乳を買う" in chart.read_text()
        path = await call("save_log", name="reviewer-retry", text="# Retries\n\nNo jitter at all.")
        assert "reviewer-retry.md  Retries" in await call("list_logs")
        assert await call("read_log", name=path) == f"{path}\n\n# Retries\n\nNo jitter at all."
        found = await call("search", words="JITTER")
        assert all(line in found for line in ("Clamp the jitter", "No jitter at all.", "The jitter is too wide."))
        briefing = await call("brief")
        assert "Clamp the jitter" in briefing and "Why the 429s?" in briefing

        first = (await call("cowork_new", task="Review the plan", files=["PLAN.md"], review=True)).split()[1]
        assert await call("cowork_list") == f"{first}  pending  Review the plan"
        asked = await call("cowork_read", id=first)
        assert "- `PLAN.md`" in asked and "Blind spots" in asked
        write(project / f"ops/active/cowork-result-{first}.md", "No blockers.")
        answer(project / "ops/active/cowork-pending.md")
        ending = await call("cowork_wait", id=first)
        assert ending.startswith(f"COMPLETED {first}") and ending.endswith("No blockers.")
        second = (await call("cowork_new", task="Another")).split()[1]
        await call("cowork_cancel", id=second, reason="not needed")
        assert await call("cowork_wait", id=second) == f"CANCELLED {second} Another (cancelled: not needed)"
        assert (await call("cowork_read", id=first)).endswith("No blockers.")

        tools = (await client.list_tools()).tools
        assert used == {tool.name for tool in tools}
        writers = {tool.name for tool in tools if not tool.annotations.read_only_hint}
        assert writers == {"memo", "save_log", "cowork_new", "cowork_wait", "cowork_cancel"}


async def test_a_wait_reports_progress_and_returns_before_the_limit_on_a_call(project):
    steps = []

    async def note(progress, *_):
        steps.append(progress)

    async with client_in(project, "auto", "--call-limit", "1") as client:
        identifier = (await client.call_tool("cowork_new", {"task": "Look"})).content[0].text.split()[1]
        result = await client.call_tool("cowork_wait", {"id": identifier}, progress_callback=note)
    assert result.content[0].text.startswith("WAITING")
    assert steps and steps == sorted(set(steps))
