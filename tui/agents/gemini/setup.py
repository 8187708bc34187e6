"""Our hooks and our server in Gemini CLI's `settings.json`."""

import os
from collections.abc import Iterator
from pathlib import Path

from tui.agents.gemini.edits import TOOLS
from tui.agents.gemini.folders import own_folder
from tui.agents.gemini.payloads import DELEGATING
from tui.agents.gemini.program import PROGRAM
from tui.agents.install import checks
from tui.agents.install.change import Change, FileChange
from tui.agents.install.commands import edit_command, session_command
from tui.agents.install.json_file import json_file
from tui.agents.install.json_settings import Json
from tui.agents.install.server import CALL_SECONDS, server_command, server_findings
from tui.agents.install.settings_file import Receipt, SettingsFile
from tui.agents.payload import field
from tui.base.findings import Finding
from tui.base.problem import tilde
from tui.base.project import current_project
from tui.base.words import Phrase, tr

_EVENTS = ("SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd")
_TRUST = Phrase(
    "trust each project's folder when `gemini` asks (or with `/permissions trust`)",
    "`gemini` に確認されたら、プロジェクトのフォルダを信頼してください (`/permissions trust` でもできます)",
)


def settings_file() -> SettingsFile[Receipt]:
    return json_file(own_folder() / "settings.json", _EVENTS, "mcpServers", comments=True)


def is_found() -> bool:
    """Other programs of Google's keep their files in its folder too."""
    return bool(PROGRAM.find()) or os.path.isfile(settings_file().path)


def rival_hooks() -> list[str]:
    return []


def hook_commands() -> list[str]:
    return settings_file().hook_commands()


def _wired() -> FileChange:
    def group(name: str, command: str, **matcher: str) -> Json:
        return {**matcher, "hooks": [{"name": name, "type": "command", "command": command, "timeout": 15_000}]}

    groups: dict[str, Json | list[Json]] = {event: group("itako-tui", session_command("gemini")) for event in _EVENTS}
    groups["AfterTool"] = [
        group("itako-tui ledger", edit_command("gemini"), matcher=f"^({'|'.join(TOOLS)})$"),
        group("itako-tui", session_command("gemini"), matcher=f"^{DELEGATING}$"),
    ]
    program, *arguments = server_command()
    return settings_file().with_ours(groups, {"command": program, "args": arguments, "timeout": CALL_SECONDS * 1000})


def _asks_for_trust() -> bool:
    is_off = field(settings_file().read(), "security", "folderTrust", "enabled") is False
    return not is_off and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true"


def _is_trusted(folder: Path) -> bool:
    """The longest rule that covers it decides."""
    path = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or own_folder() / "trustedFolders.json"
    rules = json_file(Path(path), comments=True).read()
    for named in sorted(rules, key=len, reverse=True):
        top = os.path.dirname(named) if rules[named] == "TRUST_PARENT" else named
        if "\0" not in top and folder.is_relative_to(os.path.realpath(top)):
            return rules[named] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def installation(*, replace: bool) -> Change:
    PROGRAM.check()
    step = tr(f"Gemini CLI: {_TRUST}. Elsewhere nothing of ours runs.", f"Gemini CLI: {_TRUST}。ほかでは動きません。")
    return Change([_wired()], left_to_do=[step] if _asks_for_trust() else [])


def removal() -> Change:
    return Change([settings_file().without_ours()])


def findings() -> Iterator[Finding]:
    PROGRAM.check()
    file, here = settings_file(), current_project()
    if not (commands := hook_commands()):
        yield checks.not_installed(file.path)
        return
    response = {"returnDisplay": {"filePath": checks.TEST_FILE}}
    yield from checks.tried(commands, {"tool_name": TOOLS[0], "tool_response": response})
    if not Change([_wired()]).is_empty:
        yield checks.out_of_date()
    if field(file.read(), "hooksConfig", "enabled") is False:
        yield checks.switched_off("hooksConfig.enabled", file.path)
    if _asks_for_trust() and not _is_trusted(here.tree):
        where = tilde(here.tree)
        detail = tr(f"{where} is not trusted, so no hook runs there", f"{where} は未信頼のため、フックが動きません")
        yield Finding("note", str(checks.HOOKS), detail, str(_TRUST))
    if server := file.our_server():
        yield from server_findings(server)
