"""Adding our hooks to parsed settings and taking them out. No file is written here."""

from copy import deepcopy
from typing import Any

import msgspec

from tui.agents.install import commands

Json = dict[str, Any]
BASH_SWITCH = "bashEditDiffEnabled"


class SetAside(msgspec.Struct, frozen=True):
    """A hand-made ledger hook that ours replaced, with its group as it was."""

    group: Json
    group_index: int
    hook_index: int


class Receipt(msgspec.Struct, frozen=True):
    """What uninstall cannot tell from the settings themselves."""

    were_empty: frozenset[str] = frozenset()
    """Of `hooks` and the events: those that were there with nothing in them."""
    set_switch: bool = False
    set_aside: tuple[SetAside, ...] = ()
    made_file: bool = False
    backup: str = ""
    """The settings as they were before the first install."""


def groups_of(settings: Json, event: str) -> list[Any]:
    groups = settings.get("hooks", {}).get(event)
    return groups if isinstance(groups, list) else []


def hooks_of(group: Any) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def our_hooks(settings: Json, event: str) -> list[Any]:
    return [hook for group in groups_of(settings, event) for hook in hooks_of(group) if commands.is_ours(hook)]


def hand_made(settings: Json) -> list[str]:
    """The commands of other hooks that write the ledger."""
    hooks = (hook for group in groups_of(settings, commands.EDIT_EVENT) for hook in hooks_of(group))
    return [commands.command_of(hook) for hook in hooks if commands.writes_ledger(hook)]


def wired(settings: Json, receipt: Receipt, *, replace: bool) -> tuple[Json, Receipt]:
    """A hand-made hook that is not to be replaced goes on recording edits, and ours takes only Bash."""
    new = deepcopy(settings)
    empty = {name for name, value in (("hooks", new.get("hooks")), *new.get("hooks", {}).items()) if value in ({}, [])}
    events = new.setdefault("hooks", {})
    set_aside = list(receipt.set_aside)
    if replace:
        set_aside += [each for each in _set_aside(groups_of(new, commands.EDIT_EVENT)) if each not in set_aside]
    matcher = "Bash" if hand_made(new) else commands.EDIT_TOOLS
    wanted: dict[str, Json] = {commands.EDIT_EVENT: {"matcher": matcher, "hooks": [commands.edit_hook()]}}
    wanted |= {event: {"hooks": [commands.other_hook()]} for event in commands.OTHER_EVENTS}
    for event, group in wanted.items():
        groups = events.setdefault(event, [])
        if group not in groups or len(our_hooks(new, event)) > 1:
            groups[:] = [*_without_ours(groups), group]
    new.setdefault(BASH_SWITCH, True)
    set_switch = receipt.set_switch or BASH_SWITCH not in settings
    return new, msgspec.structs.replace(
        receipt, were_empty=receipt.were_empty | empty, set_switch=set_switch, set_aside=tuple(set_aside)
    )


def unwired(settings: Json, receipt: Receipt) -> Json:
    new = deepcopy(settings)
    events: Json = new.get("hooks", {})
    emptied = [event for event in events if our_hooks(new, event)]
    for event in emptied:
        events[event] = _without_ours(events[event])
    for each in reversed(receipt.set_aside):
        new["hooks"] = events
        _put_back(events.setdefault(commands.EDIT_EVENT, []), each)
    for event in emptied:
        if not events[event] and event not in receipt.were_empty:
            del events[event]
    if emptied and not events and "hooks" not in receipt.were_empty:
        del new["hooks"]
    if receipt.set_switch and new.get(BASH_SWITCH) is True:
        del new[BASH_SWITCH]
    return new


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [hook for hook in hooks_of(group) if not commands.is_ours(hook)]
        if len(others) == len(hooks_of(group)):
            kept.append(group)
        elif others:
            kept.append(group | {"hooks": others})
    return kept


def _set_aside(groups: list[Any]) -> list[SetAside]:
    taken = []
    for group_index, group in reversed(list(enumerate(groups))):
        for hook_index, hook in reversed(list(enumerate(hooks_of(group)))):
            if commands.writes_ledger(hook):
                taken.append(SetAside(deepcopy(group), group_index, hook_index))
                del group["hooks"][hook_index]
                if not group["hooks"]:
                    del groups[group_index]
    return taken


def _put_back(groups: list[Any], taken: SetAside) -> None:
    others = list(taken.group["hooks"])
    hook = others.pop(taken.hook_index)
    if any(hook in hooks_of(group) and group.get("matcher") == taken.group.get("matcher") for group in groups):
        return
    if others and (rest := taken.group | {"hooks": others}) in groups:
        groups[groups.index(rest)] = deepcopy(taken.group)
    else:
        groups.insert(taken.group_index, taken.group | {"hooks": [hook]})
