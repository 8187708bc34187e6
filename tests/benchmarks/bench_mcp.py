"""The MCP server that every agent session starts: its first answer, its size, and each tool on a year of records."""

import re
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.harness import PYTHON, Row, process, side_by_side
from tests.benchmarks.histories import WORDS, write_history
from tests.support.cowork import answer
from tests.support.home import ITAKO, configure, itako, write
from tests.support.mcp import STATELESS, Connection, request
from tests.support.year import COMMON, RARE, fill_home
from tui.agents.install.server import server_command
from tui.base import clock

LARGEST_PROCESS = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def first_answer(command, folder, started):
    def job():
        started.append(Connection(folder, command))
        assert started[-1].ask(request("server/discover", _meta=STATELESS))["result"]
        started[-1].process.kill()

    return job


def megabytes(pid):
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def rows(home):
    configure(f'root = "{fill_home(home, clock.now(), 365)}"')
    project, started = home / "projects/project-00", []
    write_history(home, 100, clock.now())
    itako("sessions")

    commands = {"as `install` registers it": server_command(), "`itako-tui mcp`": [ITAKO, "mcp"]}
    jobs = [first_answer(command, project, started) for command in commands.values()]
    python, *times = side_by_side(process(PYTHON), *jobs, rounds=21)
    for each in started:
        each.__exit__()
    for name, time in zip(commands, times, strict=True):
        yield Row(f"first answer, {name}", time, "ms", "python -c pass", python, 10)

    for name, command in commands.items():
        with Connection(project, command) as agent:
            agent.ask(request("tools/list"))
            yield Row(f"memory with the tools listed, {name}", megabytes(agent.process.pid), "MB", most=30)
            calls = each_tool(agent, project)
            python, *times = side_by_side(process(PYTHON), *calls.values(), rounds=3)
            yield Row(f"most memory, every tool used, {name}", megabytes(agent.process.pid), "MB", most=30)
    for what, time in zip(calls, times, strict=True):
        yield Row(what, time, "ms", "python -c pass", python)

    with Connection(project, [sys.executable, "-c", LARGEST_PROCESS, *server_command()]) as agent:
        for call in each_tool(agent, project).values():
            call()
        agent.process.stdin.close()
        yield Row("most memory of a call's own process, while it runs", agent.receive(), "MB")


def each_tool(agent, project):
    report, done = "# A report\n" + "認証の再試行を調べた。 The cache is cold.\n" * 10_000, agent.new_request()
    write(project / f"ops/active/cowork-result-{done}.md", report)
    answer(next(path for path in project.glob("ops/active/cowork-pending*") if done in path.read_text()))
    return {
        "`memo`": lambda: agent.call("memo", text="Buy milk"),
        "`search`, a rare word": lambda: agent.call("search", words=RARE),
        "`search`, a common word": lambda: agent.call("search", words=COMMON),
        "`search`, a word of every session": lambda: agent.call("search", words=WORDS[0]),
        "`brief`": lambda: agent.call("brief"),
        "`save_log`, 500 KB": lambda: agent.call("save_log", name="large", text=report),
        "`read_log`, 500 KB": lambda: agent.call("read_log", name="large"),
        "`list_logs`": lambda: agent.call("list_logs"),
        "`cowork_new` and `cowork_cancel`": lambda: agent.call("cowork_cancel", id=agent.new_request()),
        "`cowork_list`": lambda: agent.call("cowork_list"),
        "`cowork_wait`, a result of 500 KB": lambda: agent.call("cowork_wait", id=done),
        "`cowork_read`": lambda: agent.call("cowork_read", id=done),
    }
