"""Our hooks, in a file of their own, and our server in Copilot CLI's user folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from tui.agents.copilot.edits import TOOLS
from tui.agents.copilot.folders import is_moved, own_folder
from tui.agents.copilot.program import PROGRAM
from tui.agents.install import checks, skills
from tui.agents.install.change import Change
from tui.agents.install.commands import edit_command, session_command
from tui.agents.install.json_file import json_file
from tui.agents.install.json_settings import Json
from tui.agents.install.server import CALL_SECONDS, server_command, server_findings
from tui.agents.install.settings_file import Receipt, SettingsFile
from tui.base.findings import Finding

_EVENTS = (
    *("SessionStart", "UserPromptSubmit", "Notification", "PostToolUse"),
    *("Stop", "SubagentStop", "PreCompact", "SessionEnd"),
)


def hooks_file() -> SettingsFile[Receipt]:
    return json_file(Path(own_folder(), "hooks/itako-tui.json"), _EVENTS)


def servers_file() -> SettingsFile[Receipt]:
    return json_file(Path(own_folder(), "mcp-config.json"), servers="mcpServers", comments=True)


def users_settings() -> Json:
    return json_file(Path(own_folder(), "settings.json"), comments=True).read()


def is_found() -> bool:
    """Editors keep files in its folder too."""
    return bool(PROGRAM.find()) or os.path.isfile(f"{own_folder()}/config.json") or hooks_file().path.exists()


def rival_hooks() -> list[str]:
    return []


def hook_commands() -> list[str]:
    return hooks_file().hook_commands()


def _wired() -> Change:
    def group(command: str, **matcher: str) -> Json:
        return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": 15}]}

    groups = {event: group(session_command("copilot")) for event in _EVENTS}
    groups["PostToolUse"] = group(edit_command("copilot"), matcher="|".join(TOOLS))
    program, *arguments = server_command()
    server = {"type": "local", "command": program, "args": arguments, "timeout": CALL_SECONDS * 1000}
    files = [hooks_file().with_ours(groups), servers_file().with_ours(server=server)]
    return Change(files, skills.installation(Path(own_folder(), "skills"))) if is_moved() else Change(files)


def installation(*, replace: bool) -> Change:
    PROGRAM.check()
    return _wired()


def removal() -> Change:
    files = [hooks_file().without_ours(), servers_file().without_ours()]
    return Change(files, skills.removal(Path(own_folder(), "skills")))


def findings() -> Iterator[Finding]:
    PROGRAM.check()
    if not (commands := hook_commands()):
        yield checks.not_installed(hooks_file().path)
        return
    yield from checks.tried(commands, {"tool_name": TOOLS[0], "tool_input": {"path": checks.TEST_FILE}})
    if not _wired().is_empty:
        yield checks.out_of_date()
    if users_settings().get("disableAllHooks"):
        yield checks.switched_off("disableAllHooks", Path(own_folder(), "settings.json"))
    if server := servers_file().our_server():
        yield from server_findings(server)
