"""What a plan says, whatever its format."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

# Agents number and date an item as they go; it is still the same item.
_DECORATION = re.compile(r"^(?:\(\d{4}-[^()]{0,40}\)|\d+[.)](?= ))|[*~`]")


class Item(NamedTuple):
    number: int
    """From 1, in the order of the file."""
    text: str
    done: bool
    place: tuple[str | int, ...]
    """The line of a box, or the keys that lead to a feature's state."""


class Plan(NamedTuple):
    path: Path
    text: str
    purpose: str = ""
    items: tuple[Item, ...] = ()
    verify: str = ""
    progress: str = ""
    """The latest entry of the progress section."""
    opted_in: bool = False
    """Whether a hook may add a line to the progress section."""

    @property
    def is_feature_list(self) -> bool:
        return self.path.suffix.lower() == ".json"

    @property
    def total(self) -> int | None:
        """None where there is no checklist."""
        return len(self.items) or None

    @property
    def done(self) -> int | None:
        return sum(item.done for item in self.items) if self.items else None

    @property
    def next_item(self) -> Item | None:
        return next((item for item in self.items if not item.done), None)

    def keyed(self) -> dict[str, Item]:
        """Each item under a name that survives moving it about."""
        seen: Counter[str] = Counter()
        keyed = {}
        for item in self.items:
            name = _DECORATION.sub("", item.text).strip()
            seen[name] += 1
            keyed[f"{name}#{seen[name]}"] = item
        return keyed

    def ticked(self) -> dict[str, Item]:
        return {key: item for key, item in self.keyed().items() if item.done}
