"""An agent's settings in a JSON file whose `hooks` has a list of groups for each event."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tui.agents.install.change import FileChange
from tui.agents.install.commands import command_of, is_ours
from tui.agents.install.json_patch import patched
from tui.base.files import open_text
from tui.base.nesting import parse_json
from tui.base.problem import Problem, file_problem
from tui.base.words import tr

Json = dict[str, Any]


def or_empty(text: str) -> str:
    return text if text.strip() else "{}\n"


def read_settings(path: Path, events: Iterable[str]) -> tuple[str, Json]:
    """The text and its value. Settings that we could not add those events to without harm are refused."""

    def refuse_constant(name: str) -> None:
        """Python takes NaN and Infinity for JSON; the agents do not."""
        raise file_problem(path, tr(f"{name} is not valid JSON", f"{name} は JSON では使えません"))

    text = open_text(path).text
    way_out = tr("mend it and try again; nothing was changed", "直してからやり直してください。何も変更していません")
    try:
        settings = parse_json(or_empty(text), path)
        json.loads(or_empty(text), parse_constant=refuse_constant)
    except Problem as problem:
        raise Problem(f"{problem}; {way_out}") from problem
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        what = "`hooks`" if isinstance(settings, dict) else tr("the file", "ファイル全体")
        raise file_problem(
            path, tr(f"{what} is not an object; {way_out}", f"{what} がオブジェクトではありません。{way_out}")
        )
    for event in events:
        if not isinstance(hooks.get(event, []), list):
            cause = tr(f"`hooks.{event}` is not a list; {way_out}", f"`hooks.{event}` が配列ではありません。{way_out}")
            raise file_problem(path, cause)
    return text, settings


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


def undone(path: Path, text: str, new: Json, first_backup: str, *, made_file: bool) -> FileChange:
    """The change to `new`, which is the settings without ours: back to the very bytes, if nothing else has changed."""
    settings = parse_json(or_empty(text), path)
    after = text if new == settings else patched(or_empty(text), new)
    with suppress(Problem):  # Only the backup knows the white space that an empty list or object had in it.
        original = open_text(Path(first_backup)).text if first_backup else ""
        if (
            original
            and parse_json(or_empty(original), first_backup) == new
            and patched(or_empty(original), settings) == text
        ):
            after = original
    return FileChange(path, text, "" if not new and made_file and not path.is_symlink() else after)
