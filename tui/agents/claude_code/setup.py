"""Our hooks, skills and MCP server in Claude Code's user settings."""

import os
from collections.abc import Iterator
from pathlib import Path

from tui.agents.claude_code import registration, wiring
from tui.agents.claude_code.program import PROGRAM
from tui.agents.claude_code.wiring import BASH_SWITCH, EDIT_EVENT, Receipt
from tui.agents.install import checks, skills
from tui.agents.install.change import Change
from tui.agents.install.checks import HOOKS, RUN_INSTALL
from tui.agents.install.commands import is_ours
from tui.agents.install.json_file import JsonSettings
from tui.agents.install.json_settings import Json, groups_of, hooks_of, our_commands
from tui.agents.install.settings_file import receipt_for
from tui.agents.payload import text
from tui.agents.program import is_older
from tui.base import places
from tui.base.findings import Finding
from tui.base.problem import Problem, tilde
from tui.base.words import Phrase, tr

_GAINS = {
    EDIT_EVENT: Phrase("the ledger", "台帳"),
    "SubagentStop": Phrase("subagents' reports", "サブエージェントの報告"),
    "SessionStart": Phrase("the briefing", "引き継ぎ"),
    "SessionEnd": Phrase("the end of each session in its report", "報告へのセッション終了の記録"),
    "StopFailure": Phrase("API errors in reports at once", "API エラーの即時記録"),
    BASH_SWITCH: Phrase("edits made through Bash", "Bash による変更の記録"),
}
_WITHOUT_A_VERSION = "2.0.0"


def settings_path() -> Path:
    return places.claude_config_folder() / "settings.json"


def _file() -> JsonSettings[Receipt]:
    return JsonSettings(settings_path(), receipt_for(places.claude_config_folder(), Receipt), wiring.EVENTS)


def _skills_folder() -> Path:
    return places.claude_config_folder() / "skills"


def _version() -> tuple[str | None, list[str]]:
    """And what must be said about it."""
    try:
        version = PROGRAM.version()
    except Problem as problem:
        caution = tr("so only what older versions know is set up", "古いバージョンにもある設定だけを使います")
        return _WITHOUT_A_VERSION, [f"{problem}; {caution}"]
    missing = [name for name in _GAINS if is_older(version, wiring.NEEDS[name])]
    gains = tr(", ", "、").join(f"{_GAINS[name]} ({wiring.NEEDS[name]})" for name in missing)
    note = tr(
        f"Claude Code is {version}. `claude update`, then `itako-tui install`, would add: {gains}",
        f"Claude Code は {version} です。`claude update` のあと `itako-tui install` を実行すると加わるもの: {gains}",
    )
    return version, [note] if missing else []


def is_found() -> bool:
    return bool(PROGRAM.find()) or os.path.isdir(places.claude_config_folder())


def rival_hooks() -> list[str]:
    return wiring.hand_made(_file().read())


def hook_commands() -> list[str]:
    return _file().hook_commands()


def installation(*, replace: bool) -> Change:
    def hides_a_command(name: str) -> bool:
        return os.path.lexists(places.claude_config_folder() / "commands" / f"{name}.md")

    version, notes = _version()
    file = _file().installing(lambda settings, receipt: wiring.wire(settings, receipt, version, replace=replace))
    return Change([file, registration.installation()], skills.installation(_skills_folder(), hides_a_command), notes)


def removal() -> Change:
    return Change([_file().removing(wiring.unwire), registration.removal()], skills.removal(_skills_folder()))


def findings() -> Iterator[Finding]:
    subject, where, settings = str(HOOKS), tilde(settings_path()), _file().read()
    if not (ours := our_commands(settings)):
        yield checks.not_installed(settings_path())
        return
    version, notes = _version()
    if unknown := ", ".join(event for event in ours if is_older(version, wiring.EVENTS.get(event, "0"))):
        detail = tr(
            f"this Claude Code does not know the hook {unknown}, so it ignores all of {where}, your deny rules too",
            f"この Claude Code は {unknown} フックを知らないため、拒否ルールを含め {where} 全体を無視します",
        )
        yield Finding("fault", subject, detail, str(RUN_INSTALL))
    yield from checks.tried(hook_commands(), {"tool_name": "Edit", "tool_input": {"file_path": checks.TEST_FILE}})
    matchers = [
        text(group, "matcher") for group in groups_of(settings, EDIT_EVENT) if any(map(is_ours, hooks_of(group)))
    ]
    if len(ours.get(EDIT_EVENT, ())) > 1 or (wiring.hand_made(settings) and matchers not in ([], ["Bash"])):
        detail = tr(
            "two hooks write the ledger, so edits count twice", "2つのフックが台帳に書くため、二重に数えられます"
        )
        yield Finding("fault", subject, detail, str(RUN_INSTALL))
    elif not unknown and not installation(replace=False).is_empty:
        yield checks.out_of_date()
    yield from (Finding("note", subject, note) for note in notes)
    yield from _switches(settings)
    yield from registration.findings()


def _switches(settings: Json) -> Iterator[Finding]:
    if settings.get("disableAllHooks"):
        yield checks.switched_off("disableAllHooks", settings_path())
    if settings.get(BASH_SWITCH) is False:
        detail = tr("files changed through Bash are not reported", "Bash で変更したファイルは記録されません")
        yield Finding("note", str(HOOKS), detail, f"{checks.to_remove(BASH_SWITCH, settings_path())}; {RUN_INSTALL}")
    theirs, ours = text(settings, "env", "CLAUDE_LEDGER_DIR"), places.ledger_folder()
    if theirs and os.path.realpath(os.path.expanduser(theirs)) != os.path.realpath(ours):
        yield Finding(
            "fault",
            tr("ledger", "台帳"),
            tr(
                f"hooks write to {theirs}, but we read {tilde(ours)}",
                f"書き込み先は {theirs}、読むのは {tilde(ours)} です",
            ),
            tr("set the same CLAUDE_LEDGER_DIR in your shell", "シェルにも同じ CLAUDE_LEDGER_DIR を設定してください"),
        )
