"""Our hooks in Codex's `hooks.json`, and our server in its `config.toml`."""

import os
from collections.abc import Iterator

from tui.agents.codex.config import Config
from tui.agents.codex.history import folder
from tui.agents.codex.program import PROGRAM
from tui.agents.codex.trust import hooks_that_do_not_run
from tui.agents.install import checks
from tui.agents.install.change import Change, FileChange
from tui.agents.install.commands import edit_command, session_command
from tui.agents.install.json_file import json_file
from tui.agents.install.json_settings import Json
from tui.agents.install.server import CALL_SECONDS, VARIABLES, server_command, server_findings
from tui.agents.install.settings_file import Receipt, SettingsFile
from tui.agents.payload import field
from tui.base.findings import Finding
from tui.base.words import Phrase, tr

_SECONDS = {
    "SessionStart": 15,
    "UserPromptSubmit": 15,
    "PermissionRequest": 15,
    "Stop": 15,
    "SubagentStop": 15,
    "Interrupt": 3,
    "SessionEnd": 3,
}
"""Codex allows the last two no more. Any change to a hook, its time limit too, has to be trusted anew."""
_EDIT_EVENT = "PostToolUse"
_TRUST = Phrase(
    "start `codex`, and trust our hooks when it asks (or with `/hooks`)",
    "`codex` を起動し、確認されたらフックを信頼してください (`/hooks` でもできます)",
)


def _hooks_file() -> SettingsFile[Receipt]:
    return json_file(folder() / "hooks.json", [*_SECONDS, _EDIT_EVENT])


def is_found() -> bool:
    return bool(PROGRAM.find()) or os.path.isdir(folder())


def rival_hooks() -> list[str]:
    return []


def hook_commands() -> list[str]:
    return _hooks_file().hook_commands()


def _files() -> list[FileChange]:
    def group(command: str, seconds: int) -> Json:
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}

    groups = {event: group(session_command("codex"), seconds) for event, seconds in _SECONDS.items()}
    groups[_EDIT_EVENT] = {"matcher": "apply_patch", **group(edit_command("codex"), 10)}
    program, *arguments = server_command()
    server = {"command": program, "args": arguments, "env_vars": list(VARIABLES), "tool_timeout_sec": CALL_SECONDS}
    # Codex files its trust in a hook under the hook's position.
    return [_hooks_file().with_ours(groups, keep_places=True), Config().with_ours(server=server)]


def installation(*, replace: bool) -> Change:
    PROGRAM.check()
    hooks, _ = files = _files()
    is_trusted = hooks.before == hooks.after and hooks_that_do_not_run() == 0
    step = tr(f"Codex: {_TRUST}. Until then they do not run.", f"Codex: {_TRUST}。それまでは動きません。")
    return Change(files, left_to_do=[] if is_trusted else [step])


def removal() -> Change:
    return Change([_hooks_file().without_ours(keep_places=True), Config().without_ours()])


def findings() -> Iterator[Finding]:
    PROGRAM.check()
    config = Config()
    if not (commands := hook_commands()):
        yield checks.not_installed(_hooks_file().path)
        return
    patch = f"*** Begin Patch\n*** Add File: {checks.TEST_FILE}\n*** End Patch"
    yield from checks.tried(commands, {"tool_name": "apply_patch", "cwd": "/", "tool_input": {"command": patch}})
    if not Change(_files()).is_empty:
        yield checks.out_of_date()
    if field(config.read(), "features", "hooks") is False:
        yield checks.switched_off("features.hooks", config.path)
    elif (idle := hooks_that_do_not_run()) != 0:
        unknown = tr("whether our hooks are trusted could not be asked", "フックが信頼済みかを確認できません")
        detail = tr(
            f"{idle} of our hooks will not run until you trust them", f"{idle} 個のフックが未信頼のため動きません"
        )
        yield Finding("note", str(checks.HOOKS), detail if idle else unknown, str(_TRUST))
    if server := config.our_server():
        yield from server_findings(server)
