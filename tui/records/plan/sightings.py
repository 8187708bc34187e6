"""What was ticked each time we looked. Git dates only what is committed, and a file has only one time of its own."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.records.plan.finding import modified
from tui.records.plan.model import Plan
from tui.records.plan.own_lines import without_our_lines

_MOST_TO_PAIR = 400


class Tick(Struct, frozen=True, array_like=True):
    by: float
    """It was ticked at this time or earlier."""
    witnessed: bool
    """False when it was ticked already at our first look."""


class Sighting(Struct, frozen=True):
    fingerprint: int
    changed: float
    """When anything but a line of ours last changed."""
    ticks: dict[str, Tick]
    still_open: tuple[str, ...]


def sight(tree: Path, plan: Plan, *, watched: bool = False) -> Sighting:
    """Compare the plan with our last look, and remember this one.

    `watched` says that the tree's plans were all looked at earlier, so one that we have never seen is new.
    """
    file = StateFile(places.state_folder() / "plans" / f"{places.folder_key(tree)}.json", dict[str, Sighting])
    name = places.folder_key(plan.path)
    old = file.read().get(name)
    fingerprint = zlib.crc32(without_our_lines(plan.text).encode())
    if old and old.fingerprint == fingerprint:
        return old
    changed, ticked = modified(plan.path), plan.ticked()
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
