"""What `doctor` says about Claude Code. The installed hooks are run for real, on a scratch ledger."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tui.agents import failures
from tui.agents.hooks.payload import text
from tui.agents.install import commands, wiring
from tui.agents.install.change import installation, read_settings, settings_path
from tui.agents.install.wiring import Json
from tui.base import clock, places
from tui.base.findings import Finding
from tui.base.problem import Problem, tilde
from tui.base.settings import Settings
from tui.base.words import Phrase, tr
from tui.records.ledger.read import Edits
from tui.records.scope import Scope

_INSTALL = Phrase("run `itako-tui install`", "`itako-tui install` を実行してください")
_HOOKS = Phrase("hooks", "フック")
_LEDGER = Phrase("ledger", "台帳")


def findings() -> list[Finding]:
    try:
        found = list(_installation(read_settings()[1]))
    except Problem as problem:
        found = [Finding("fault", str(_HOOKS), str(problem))]
    clear = tr(
        f"mend the cause; this clears after a day, or delete {tilde(failures.path())}",
        f"原因を直してください。1日たつか {tilde(failures.path())} を消すと表示されなくなります",
    )
    return [*found, *_ledger_folder(), *(Finding("fault", str(_HOOKS), x, clear) for x in failures.recent(clock.now()))]


def _installation(settings: Json) -> Iterator[Finding]:
    subject, where = str(_HOOKS), tilde(settings_path())
    edit_hooks, hand_made = wiring.our_hooks(settings, commands.EDIT_EVENT), wiring.hand_made(settings)
    other_hooks = [hook for event in commands.OTHER_EVENTS for hook in wiring.our_hooks(settings, event)]
    if not edit_hooks and not other_hooks:
        yield Finding("note", subject, tr(f"not installed in {where}", f"{where} に未登録です"), str(_INSTALL))
        return
    if edit_hooks and _records_an_edit(commands.command_of(edit_hooks[0])):
        yield Finding("ok", subject, tr("the edit hook recorded a test edit", "編集フックは試しの編集を記録しました"))
    else:
        detail = tr("the edit hook did not record a test edit", "編集フックが試しの編集を記録しませんでした")
        yield Finding("fault", subject, detail, str(_INSTALL))
    if any(
        _run(line, {"hook_event_name": "Doctor"}) != b"ready\n" for line in set(map(commands.command_of, other_hooks))
    ):
        detail = tr("the session and subagent hooks do not start", "セッションとサブエージェントのフックが起動しません")
        yield Finding("fault", subject, detail, str(_INSTALL))
    matchers = [
        text(group, "matcher")
        for group in wiring.groups_of(settings, commands.EDIT_EVENT)
        if any(map(commands.is_ours, wiring.hooks_of(group)))
    ]
    if len(edit_hooks) > 1 or (hand_made and matchers not in ([], ["Bash"])):
        detail = tr(
            "two hooks write the ledger, so edits count twice", "2つのフックが台帳に書くため、二重に数えられます"
        )
        yield Finding("fault", subject, detail, str(_INSTALL))
    elif not installation(replace=False).is_empty:
        detail = tr("some hooks or skills are missing or out of date", "フックかスキルの一部が足りないか、古いままです")
        yield Finding("note", subject, detail, str(_INSTALL))
    yield from _switches(settings, where)


def _switches(settings: Json, where: str) -> Iterator[Finding]:
    def remove(key: str) -> str:
        return tr(f"remove `{key}` from {where}", f"{where} から `{key}` を消してください")

    if settings.get("disableAllHooks"):
        detail = tr("all hooks are switched off", "すべてのフックが無効になっています")
        yield Finding("fault", str(_HOOKS), detail, remove("disableAllHooks"))
    if settings.get(wiring.BASH_SWITCH) is False:
        detail = tr("files changed through Bash are not reported", "Bash で変更したファイルは記録されません")
        yield Finding("note", str(_HOOKS), detail, f"{remove(wiring.BASH_SWITCH)}; {_INSTALL}")
    theirs, ours = text(settings, "env", "CLAUDE_LEDGER_DIR"), places.ledger_folder()
    if theirs and os.path.realpath(os.path.expanduser(theirs)) != os.path.realpath(ours):
        yield Finding(
            "fault",
            str(_LEDGER),
            tr(
                f"hooks write to {theirs}, but we read {tilde(ours)}",
                f"書き込み先は {theirs}、読むのは {tilde(ours)} です",
            ),
            tr("set the same CLAUDE_LEDGER_DIR in your shell", "シェルにも同じ CLAUDE_LEDGER_DIR を設定してください"),
        )


def _ledger_folder() -> Iterator[Finding]:
    folder = places.ledger_folder()
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)):
        yield Finding(
            "fault",
            str(_LEDGER),
            tr(f"{tilde(nearest)} is not a folder that you can write to", f"{tilde(nearest)} に書き込めません"),
            tr("mend its permissions, or set CLAUDE_LEDGER_DIR", "権限を直すか、CLAUDE_LEDGER_DIR を設定してください"),
        )


def _records_an_edit(command: str) -> bool:
    file = "/itako-tui doctor/試し.txt"
    with tempfile.TemporaryDirectory() as ledger:
        payload = {"hook_event_name": commands.EDIT_EVENT, "tool_name": "Edit", "tool_input": {"file_path": file}}
        quiet = _run(command, payload, CLAUDE_LEDGER_DIR=ledger) == b""
        return quiet and [edit.file for edit in Edits(Path(ledger).glob("*.jsonl"), None, Scope(Settings()))] == [file]


def _run(command: str, payload: Json, **variables: str) -> bytes | None:
    """As Claude Code would, but from a scratch folder with nothing on PATH. None if it fails."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PATH": scratch, "XDG_STATE_HOME": scratch} | variables
        try:
            done = subprocess.run(
                command,
                shell=True,
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=scratch,
                env=environment,
                timeout=15,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
    return done.stdout if done.returncode == 0 else None
