"""The user's own hooks that write the ledger, which ours can replace and `uninstall` puts back."""

import os
import re
from copy import deepcopy
from typing import Any

import msgspec

from tui.agents.install.commands import command_of, is_ours, words_of
from tui.agents.install.json_settings import Json, hooks_of

_SCRIPT_LIMIT = 64 * 1024


class SetAside(msgspec.Struct, frozen=True):
    """A hand-made ledger hook that ours replaced, with its group as it was."""

    group: Json
    group_index: int
    hook_index: int


def writes_ledger(hook: Any) -> bool:
    """Whether someone's own hook appends edits to the ledger, going by its command and the scripts that it names."""
    command = command_of(hook)
    words = words_of(command)
    scripts = [text for word in words[:8] if (text := _script(word))]
    if not scripts and any(os.path.basename(word) == "record-change.sh" for word in words):
        return True
    signs = (r"CLAUDE_LEDGER_DIR|\.claude\W{1,8}ledger", r"file_path", r""">>|tee\s+-a|[aA]ppend|["']ab?["']""")
    return not is_ours(hook) and any(all(re.search(sign, text) for sign in signs) for text in (command, *scripts))


def _script(word: str) -> str:
    try:
        path = os.path.expandvars(os.path.expanduser(word))
        if os.path.isabs(path) and os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(_SCRIPT_LIMIT).decode(errors="replace")
    except (OSError, ValueError):
        pass
    return ""


def set_aside(groups: list[Any]) -> list[SetAside]:
    taken = []
    for group_index, group in reversed(list(enumerate(groups))):
        for hook_index, hook in reversed(list(enumerate(hooks_of(group)))):
            if writes_ledger(hook):
                taken.append(SetAside(deepcopy(group), group_index, hook_index))
                del group["hooks"][hook_index]
                if not group["hooks"]:
                    del groups[group_index]
    return taken


def put_back(groups: list[Any], taken: SetAside) -> None:
    others = list(taken.group["hooks"])
    hook = others.pop(taken.hook_index)
    if any(hook in hooks_of(group) and group.get("matcher") == taken.group.get("matcher") for group in groups):
        return
    if others and (rest := taken.group | {"hooks": others}) in groups:
        groups[groups.index(rest)] = deepcopy(taken.group)
    else:
        groups.insert(taken.group_index, taken.group | {"hooks": [hook]})
