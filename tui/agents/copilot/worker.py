"""Copilot CLI as a worker: in a folder of its own, with the user's login and model, and only our tools."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tui.agents.copilot.folders import own_folder
from tui.agents.copilot.program import PROGRAM
from tui.agents.copilot.setup import users_settings
from tui.agents.guarded import GuardedRun
from tui.agents.install.json_file import json_file
from tui.agents.jsonl import error_in
from tui.agents.payload import field, text
from tui.agents.worker import SERVER_NAME, SERVER_TOOLS, Job, json_lines
from tui.base.json_text import to_json

COMMAND = "copilot"
_LOGIN = re.compile("logged|token", re.IGNORECASE)
_KEPT = ("model", "effortLevel", "proxyUrl", "proxyKerberosServicePrincipal")
_OPTIONS = (
    *("--output-format", "json", "--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user"),
    *("--no-remote-export", "--disallow-temp-dir", "--allow-tool", SERVER_NAME),
    *("--available-tools", *(f"{SERVER_NAME}-{tool}" for tool in SERVER_TOOLS)),
)


def check() -> None:
    PROGRAM.path()
    PROGRAM.check()


@contextmanager
def working(job: Job) -> Iterator[Callable[[], str]]:
    """Only a folder of its own keeps the user's hooks, servers, skills and history out."""
    state = json_file(Path(own_folder(), "config.json"), comments=True).read()
    settings = {key: value for key, value in users_settings().items() if key in _KEPT}
    with GuardedRun(COMMAND) as run:
        program, *arguments = job.server(run)
        server = {"type": "local", "command": program, "args": arguments, "tools": ["*"]}
        run.write("home/mcp-config.json", to_json({"mcpServers": {SERVER_NAME: server}}))
        run.write("home/config.json", to_json({key: value for key, value in state.items() if _LOGIN.search(key)}))
        home = run.write(
            "home/settings.json", to_json(settings | {"disableAllHooks": True, "autoUpdate": False})
        ).parent
        run.start([PROGRAM.path(), *_OPTIONS], {"COPILOT_HOME": str(home)}, without=["COPILOT_ALLOW_ALL"])
        yield lambda: _answer(run, job.as_instructions())


def _answer(run: GuardedRun, prompt: str) -> str:
    answer = error = ""
    for line in json_lines(run.output(prompt)):
        if text(line, "type") == "assistant.message":
            answer, error = "" if field(line, "data", "toolRequests") else text(line, "data", "content").strip(), ""
        elif text(line, "type") == "session.error":
            error = error_in(text(line, "data", "message"))
    if error or not answer:
        raise run.no_answer(error)
    return answer
