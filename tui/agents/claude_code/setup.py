"""Our hooks, skills and MCP server in Claude Code's user settings."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace as changed

from tui.agents.claude_code import registration, wiring
from tui.agents.claude_code.run import find_claude, installed_version
from tui.agents.claude_code.wiring import BASH_SWITCH, EDIT_EVENT, Receipt
from tui.agents.install import checks, skills
from tui.agents.install.change import Change, FileChange
from tui.agents.install.checks import HOOKS, RUN_INSTALL
from tui.agents.install.commands import is_ours
from tui.agents.install.json_patch import patched
from tui.agents.install.json_settings import Json, groups_of, hooks_of, or_empty, our_commands, read_settings, undone
from tui.agents.payload import text
from tui.base import places
from tui.base.findings import Finding
from tui.base.problem import Problem, tilde
from tui.base.state import StateFile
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


def _read() -> tuple[str, Json]:
    return read_settings(settings_path(), wiring.EVENTS)


def _receipt() -> StateFile[Receipt]:
    key = places.folder_key(places.claude_config_folder())
    return StateFile(places.state_folder() / "installs" / f"{key}.json", Receipt)


def _skills_folder() -> Path:
    return places.claude_config_folder() / "skills"


def _version() -> tuple[str | None, list[str]]:
    """And what must be said about it."""
    try:
        version = installed_version()
    except Problem as problem:
        caution = tr("so only what older versions know is set up", "古いバージョンにもある設定だけを使います")
        return _WITHOUT_A_VERSION, [f"{problem}; {caution}"]
    missing = [name for name in _GAINS if wiring.is_older(version, wiring.NEEDS[name])]
    gains = tr(", ", "、").join(f"{_GAINS[name]} ({wiring.NEEDS[name]})" for name in missing)
    note = tr(
        f"Claude Code is {version}. `claude update`, then `itako-tui install`, would add: {gains}",
        f"Claude Code は {version} です。`claude update` のあと `itako-tui install` を実行すると加わるもの: {gains}",
    )
    return version, [note] if missing else []


def is_found() -> bool:
    return bool(find_claude()) or os.path.isdir(places.claude_config_folder())


def rival_hooks() -> list[str]:
    return wiring.hand_made(_read()[1])


def hook_commands() -> list[str]:
    return [command for commands in our_commands(_read()[1]).values() for command in commands]


def installation(*, replace: bool) -> Change:
    (before, settings), receipt, (version, notes) = _read(), _receipt().read(), _version()
    if not our_commands(settings):
        # Ours were taken out by hand, if they were ever there: what is empty now is what counts.
        receipt = changed(receipt, were_empty=frozenset(), backup="", made_file=not settings_path().exists())
    new, receipt = wiring.wired(settings, receipt, version, replace=replace)

    def keep_receipt(backup: Path | None) -> None:
        _receipt().write(changed(receipt, backup=receipt.backup or str(backup or "")))

    def hides_a_command(name: str) -> bool:
        return os.path.lexists(places.claude_config_folder() / "commands" / f"{name}.md")

    after = before if new == settings else patched(or_empty(before), new)
    file = FileChange(settings_path(), before, after, keep_receipt)
    return Change([file, registration.installation()], skills.installation(_skills_folder(), hides_a_command), notes)


def removal() -> Change:
    (before, settings), receipt = _read(), _receipt().read()
    file = undone(
        settings_path(), before, wiring.unwired(settings, receipt), receipt.backup, made_file=receipt.made_file
    )
    return Change([file, registration.removal()], skills.removal(_skills_folder()), finish=_receipt().remove)


def findings() -> Iterator[Finding]:
    subject, where, settings = str(HOOKS), tilde(settings_path()), _read()[1]
    if not (ours := our_commands(settings)):
        yield Finding("note", subject, tr(f"not installed in {where}", f"{where} に未登録です"), str(RUN_INSTALL))
        return
    version, notes = _version()
    if unknown := ", ".join(event for event in ours if wiring.is_older(version, wiring.EVENTS.get(event, "0"))):
        detail = tr(
            f"this Claude Code does not know the hook {unknown}, so it ignores all of {where}, your deny rules too",
            f"この Claude Code は {unknown} フックを知らないため、拒否ルールを含め {where} 全体を無視します",
        )
        yield Finding("fault", subject, detail, str(RUN_INSTALL))
    yield from _tried(ours)
    matchers = [
        text(group, "matcher") for group in groups_of(settings, EDIT_EVENT) if any(map(is_ours, hooks_of(group)))
    ]
    if len(ours.get(EDIT_EVENT, ())) > 1 or (wiring.hand_made(settings) and matchers not in ([], ["Bash"])):
        detail = tr(
            "two hooks write the ledger, so edits count twice", "2つのフックが台帳に書くため、二重に数えられます"
        )
        yield Finding("fault", subject, detail, str(RUN_INSTALL))
    elif not unknown and not installation(replace=False).is_empty:
        detail = tr(
            "hooks, skills or the MCP server are missing or out of date",
            "フック、スキル、MCP に不足か古いものがあります",
        )
        yield Finding("note", subject, detail, str(RUN_INSTALL))
    yield from (Finding("note", subject, note) for note in notes)
    yield from _switches(settings, where)
    yield from registration.findings()


def _tried(ours: dict[str, list[str]]) -> Iterator[Finding]:
    edit = {"hook_event_name": EDIT_EVENT, "tool_name": "Edit", "tool_input": {"file_path": checks.TEST_FILE}}
    if EDIT_EVENT in ours and checks.records_an_edit(ours[EDIT_EVENT][0], edit):
        yield Finding(
            "ok", str(HOOKS), tr("the edit hook recorded a test edit", "編集フックは試しの編集を記録しました")
        )
    else:
        detail = tr("the edit hook did not record a test edit", "編集フックが試しの編集を記録しませんでした")
        yield Finding("fault", str(HOOKS), detail, str(RUN_INSTALL))
    if not all(map(checks.starts, {line for event, lines in ours.items() if event != EDIT_EVENT for line in lines})):
        detail = tr("the session and subagent hooks do not start", "セッションとサブエージェントのフックが起動しません")
        yield Finding("fault", str(HOOKS), detail, str(RUN_INSTALL))


def _switches(settings: Json, where: str) -> Iterator[Finding]:
    def remove(key: str) -> str:
        return tr(f"remove `{key}` from {where}", f"{where} から `{key}` を消してください")

    if settings.get("disableAllHooks"):
        detail = tr("all hooks are switched off", "すべてのフックが無効になっています")
        yield Finding("fault", str(HOOKS), detail, remove("disableAllHooks"))
    if settings.get(BASH_SWITCH) is False:
        detail = tr("files changed through Bash are not reported", "Bash で変更したファイルは記録されません")
        yield Finding("note", str(HOOKS), detail, f"{remove(BASH_SWITCH)}; {RUN_INSTALL}")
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
