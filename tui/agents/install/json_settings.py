"""An agent's settings as a value, whose `hooks` has a list of groups for each event."""

from collections.abc import Mapping
from typing import Any

from tui.agents.install.commands import command_of, is_ours

Json = dict[str, Any]


def groups_of(settings: Json, event: str) -> list[Any]:
    groups = settings.get("hooks", {}).get(event)
    return groups if isinstance(groups, list) else []


def hooks_of(group: Any) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def our_commands(settings: Json) -> dict[str, list[str]]:
    """By event, for those that have any."""
    hooks = {
        event: [h for group in groups_of(settings, event) for h in hooks_of(group)]
        for event in settings.get("hooks", {})
    }
    return {event: ours for event, each in hooks.items() if (ours := list(map(command_of, filter(is_ours, each))))}


def empty_parts(settings: Json) -> frozenset[str]:
    """Of `hooks` and the events: those that are there with nothing in them, and so must stay when ours go."""
    parts = (("hooks", settings.get("hooks")), *settings.get("hooks", {}).items())
    return frozenset(name for name, value in parts if value in ({}, []))


def set_ours(
    settings: Json, wanted: Mapping[str, Json | list[Json]], were_empty: frozenset[str], *, keep_places: bool = False
) -> None:
    """Leaves exactly these groups of ours. Those that are there already keep their places.

    With `keep_places` so do the user's groups: one of ours that goes from before them leaves an empty one.
    """
    ours, events = our_commands(settings), settings.get("hooks", {})
    for event, given in wanted.items():
        groups, new = events.setdefault(event, []), given if isinstance(given, list) else [given]
        places = [at for at, old in enumerate(groups) if hooks_of(old) and all(map(is_ours, hooks_of(old)))]
        if len(places) == len(ours.get(event, ())) == len(new):
            for at, group in zip(places, new, strict=True):
                groups[at] = group
        else:
            groups[:] = [*_without_ours(groups, keep_places), *new]
    for event in ours.keys() - wanted.keys():
        events[event] = _without_ours(events[event], keep_places)
        if not events[event] and event not in were_empty:
            del events[event]
    if events:
        settings["hooks"] = events
    elif ours and "hooks" not in were_empty:
        del settings["hooks"]


def _without_ours(groups: list[Any], keep_places: bool) -> list[Any]:
    kept: list[Any] = []
    for group in reversed(groups):
        others = [hook for hook in hooks_of(group) if not is_ours(hook)]
        if len(others) == len(hooks_of(group)):
            kept.append(group)
        elif others or (keep_places and kept):
            kept.append(group | {"hooks": others})
    return kept[::-1]
