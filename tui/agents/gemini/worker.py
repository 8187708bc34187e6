"""Gemini CLI as a cowork worker: in a home of its own that has only the user's login, and with no tool but ours."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tui.agents.gemini.chat import api_error
from tui.agents.gemini.folders import own_folder
from tui.agents.gemini.program import PROGRAM
from tui.agents.gemini.setup import settings_file
from tui.agents.guarded import GuardedRun
from tui.agents.install.json_settings import Json
from tui.agents.payload import field, text
from tui.agents.worker import SERVER_NAME, START, Job, json_lines
from tui.base.json_text import to_json
from tui.base.problem import naming

COMMAND = PROGRAM.command
_OLDEST = "0.72.0"
_LOGIN = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json")
_SETTINGS: Json = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "context": {"fileName": "itako-none.md", "includeDirectoryTree": False},
    "general": {"maxAttempts": 4},
}
_POLICY = f"""\
[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
mcpName = "{SERVER_NAME}"
toolName = "*"
decision = "allow"
priority = 999
"""


def check() -> None:
    PROGRAM.path()
    PROGRAM._replace(oldest=_OLDEST).check()


@contextmanager
def working(job: Job) -> Iterator[Callable[[], str]]:
    with GuardedRun(COMMAND) as run:
        users, (program, *arguments) = settings_file().read(), job.server(run)
        settings = {key: users[key] for key in ("model", "modelConfigs", "privacy") if key in users} | _SETTINGS
        settings["security"] = {"auth": field(users, "security", "auth") or {}}
        settings["mcpServers"] = {SERVER_NAME: {"command": program, "args": arguments}}
        own = run.write("home/.gemini/settings.json", to_json(settings)).parent
        variables = (own_folder() / ".env", own_folder().parent / ".env")
        with naming(own):
            for name in (name for name in _LOGIN if os.path.exists(own_folder() / name)):
                (own / name).symlink_to(own_folder() / name)
            # It takes the nearest, and the temporary folder above ours is open to everyone.
            (run.empty_folder / ".env").symlink_to(next(filter(os.path.isfile, variables), os.devnull))
        command = [PROGRAM.path(), "--output-format", "stream-json", "--allowed-mcp-server-names", SERVER_NAME]
        run.start(
            [*command, "--policy", run.write("policy.toml", _POLICY)],
            {
                "GEMINI_CLI_HOME": str(own.parent),
                "GEMINI_SYSTEM_MD": str(run.write("system.md", job.as_instructions())),
                "GEMINI_CLI_TRUST_WORKSPACE": "true",  # Our empty folder: in one that it distrusts, no server starts.
                "GEMINI_SANDBOX": "false",  # A container would not have our server.
                "GEMINI_WRITE_SYSTEM_MD": "false",
                "GEMINI_CLI_IDE_WORKSPACE_PATH": "",
                "TMPDIR": str(run.folder),  # After an error it leaves the whole conversation there.
            },
        )
        yield lambda: _answer(run)


def _answer(run: GuardedRun) -> str:
    pieces: list[str] = []
    for event in json_lines(run.output(START)):
        if text(event, "type") == "tool_use":
            pieces.clear()
        elif (text(event, "type"), text(event, "role")) == ("message", "assistant"):
            pieces.append(text(event, "content"))
        elif text(event, "type") == "result":
            if text(event, "status") == "success" and "".join(pieces).strip():
                return "".join(pieces)
            raise run.no_answer(api_error(text(event, "error", "message")))
    raise run.no_answer()
