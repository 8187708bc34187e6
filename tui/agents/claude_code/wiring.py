"""Which hooks and settings Claude Code gets, by its version. No file is written here."""

import json
from typing import Any

import msgspec

from tui.agents.claude_code.own_hooks import SetAside, put_back, set_aside, writes_ledger
from tui.agents.install import settings_file
from tui.agents.install.commands import command_of, edit_command, session_command
from tui.agents.install.json_settings import Json, groups_of, hooks_of, set_ours
from tui.agents.program import is_older
from tui.base.words import tr

EDIT_EVENT = "PostToolUse"
EDIT_TOOLS = "Edit|Write|NotebookEdit|Bash"
BASH_SWITCH = "bashEditDiffEnabled"
EVENTS = {
    EDIT_EVENT: "1.0.41",
    "SubagentStop": "1.0.41",
    "SessionStart": "1.0.62",
    "Stop": "1.0.41",
    "StopFailure": "2.1.78",
    "PreCompact": "1.0.62",
    "SessionEnd": "1.0.85",
}
"""Each with a version that knows it. One that meets an unknown event ignores the whole file, deny rules too."""
NEEDS = EVENTS | {BASH_SWITCH: "2.1.269"}
_MULTI_EDIT_UNTIL = "2.0.0"


class Receipt(settings_file.Receipt, frozen=True):
    set_switch: bool = False
    set_aside: tuple[SetAside, ...] = ()


def edit_hook() -> Json:
    return {"type": "command", "command": edit_command(), "timeout": 10}


def other_hook(event: str = "") -> Json:
    warning = tr(
        "itako-tui: its hooks cannot start, so nothing is recorded. Run `itako-tui install` again, or remove them.",
        "itako-tui: フックが起動せず、記録できません。`itako-tui install` をやり直すか、フックを外してください",
    )
    shown = json.dumps({"systemMessage": warning}, ensure_ascii=False) if event == "SessionStart" else ""
    return {"type": "command", "command": session_command(if_broken=shown), "timeout": 15}


def hand_made(settings: Json) -> list[str]:
    """The commands of other hooks that write the ledger."""
    return [
        command_of(hook) for group in groups_of(settings, EDIT_EVENT) for hook in hooks_of(group) if writes_ledger(hook)
    ]


def wire(settings: Json, receipt: Receipt, version: str | None, *, replace: bool) -> Receipt:
    """A hand-made hook that is not to be replaced goes on recording edits, and ours takes only Bash."""
    aside, had_switch = list(receipt.set_aside), BASH_SWITCH in settings
    events = [event for event, since in EVENTS.items() if not is_older(version, since)]
    if replace and EDIT_EVENT in events:
        aside += [each for each in set_aside(groups_of(settings, EDIT_EVENT)) if each not in aside]
    matcher = "Bash" if hand_made(settings) else EDIT_TOOLS + "|MultiEdit" * is_older(version, _MULTI_EDIT_UNTIL)
    groups: dict[str, Any] = {event: {"hooks": [other_hook(event)]} for event in EVENTS}
    groups[EDIT_EVENT] = {"matcher": matcher, "hooks": [edit_hook()]}
    set_ours(settings, {event: groups[event] for event in events}, receipt.were_empty)
    if is_older(version, NEEDS[BASH_SWITCH]):
        _unset_switch(settings, receipt)
    else:
        settings.setdefault(BASH_SWITCH, True)
    set_switch = BASH_SWITCH in settings and (receipt.set_switch or not had_switch)
    return msgspec.structs.replace(receipt, set_switch=set_switch, set_aside=tuple(aside))


def unwire(settings: Json, receipt: Receipt) -> None:
    for each in reversed(receipt.set_aside):
        put_back(settings.setdefault("hooks", {}).setdefault(EDIT_EVENT, []), each)
    set_ours(settings, {}, receipt.were_empty)
    _unset_switch(settings, receipt)


def _unset_switch(settings: Json, receipt: Receipt) -> None:
    if receipt.set_switch and settings.get(BASH_SWITCH) is True:
        del settings[BASH_SWITCH]
