"""Things that are said once, however many apps are open and however often they restart."""

from tui.base import places
from tui.base.state import KeptState

_REMEMBERED = 300


def first_time(key: str) -> bool:
    """True for the first caller with this key."""
    first = False

    def noted(old: list[str]) -> list[str]:
        nonlocal first
        first = key not in old
        return [*old, key][-_REMEMBERED:] if first else old

    # One list for each kind of key, so that many of one kind never push out another.
    KeptState(places.state_folder() / f"said-{key.partition(':')[0]}.json", list[str]).update(noted)
    return first
