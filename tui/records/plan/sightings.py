"""What was ticked each time we looked. Git dates only what is committed, and a file has only one time of its own."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.state import StateFile
from tui.records.plan.finding import find_plans, last_changed
from tui.records.plan.model import Plan
from tui.records.plan.preferences import pinned_names, remembered
from tui.records.plan.reading import may_read, read_plan
from tui.records.scope import Scope

_MOST_TO_PAIR = 400


class Tick(Struct, frozen=True, array_like=True):
    by: float
    """It was ticked at this time or earlier."""
    witnessed: bool
    """False when it was ticked already at our first look."""


class Sighting(Struct, frozen=True):
    fingerprint: int
    changed: float
    """When its text last changed, which a checkout or a `touch` does not do."""
    ticks: dict[str, Tick]
    still_open: tuple[str, ...]


def _file(tree: Path) -> StateFile[dict[str, Sighting]]:
    path = places.state_folder() / "plans" / f"{places.folder_key(tree)}.json"
    return StateFile(path, dict[str, Sighting], lock_timeout=1)


def look_at_plans(project: Project, scope: Scope, since: float, *, watched: bool) -> None:
    """Date the ticks that a session has made and not committed. `watched` says that it was briefed at its start."""
    tree, known = project.tree, remembered(project.tree)
    for path in find_plans(tree, named=[*pinned_names(project), *filter(None, [known.shown])]):
        if last_changed(path) >= int(since) and may_read(path, tree, scope):
            with suppress(Problem):
                is_new = watched and os.path.relpath(path, tree) not in known.present
                sight(tree, read_plan(path, items_only=True), watched=is_new)


def last_ticks(tree: Path, plans: Sequence[Path]) -> dict[Path, float]:
    """When we last saw a tick appear in each."""
    sightings = _file(tree).read()
    seen = {path: sighting for path in plans if sightings and (sighting := sightings.get(places.folder_key(path)))}
    return {path: max((t.by for t in each.ticks.values() if t.witnessed), default=0) for path, each in seen.items()}


def sight(tree: Path, plan: Plan, *, watched: bool = False) -> Sighting:
    """Compare the plan with our last look, and remember this one.

    `watched` says that the plan is known to be new, so that even the ticks of our first look have a date.
    """
    file, plan = _file(tree), plan.whole
    name = places.folder_key(plan.path)
    old = file.read().get(name)
    fingerprint = zlib.crc32(plan.text.rstrip().encode(errors="replace"))
    if old and old.fingerprint == fingerprint:
        return old
    changed, ticked = last_changed(plan.path), plan.ticked()
    known = old.ticks if old else {}
    former = former_names(list(ticked), list(known), old.still_open if old else ())
    ticks = {key: known[former[key]] if key in former else Tick(changed, watched or old is not None) for key in ticked}
    new = Sighting(fingerprint, changed, ticks, tuple(key for key in plan.keyed() if key not in ticked))
    with suppress(Problem):  # Reading a plan must work on a full disk too.
        file.update(lambda sightings: sightings | {name: new})
    return new


def former_names(ticked: Sequence[str], before: Sequence[str], open_before: Sequence[str] = ()) -> dict[str, str]:
    """For each item that was ticked before as well, its key back then. Rewording an item does not finish it again."""
    earlier, current, was_open = set(before), set(ticked), set(open_before)
    former = {key: key for key in ticked if key in earlier}
    gone = [key for key in before if key not in current]
    fresh = [key for key in ticked if key not in earlier and key not in was_open]
    if 0 < len(gone) * len(fresh) <= _MOST_TO_PAIR:
        from difflib import SequenceMatcher

        for key in fresh:
            for old in gone:
                if key.startswith(old.rpartition("#")[0]) or SequenceMatcher(None, old[:150], key[:150]).ratio() > 0.7:
                    former[key] = old
                    gone.remove(old)
                    break
    return former
