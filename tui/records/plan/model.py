"""What a plan says, whatever its format."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

State = Literal["open", "done", "cancelled"]
Form = Literal["markdown", "features", "folder"]

# Agents number and date an item as they go; it is still the same item.
_DECORATION = re.compile(r"^(?:\(\d{4}-[^()]{0,40}\)|\d+[.)](?= ))|[*~`]")


class Item(NamedTuple):
    number: int
    """From 1, in the order of the file."""
    text: str
    state: State
    place: tuple[str | int, ...]
    """The line of its mark, after the file's name in a folder of tasks; or the keys that lead to a feature's state."""
    mark: str = ""
    """Its state as Markdown has it: `[ ]`, `⏳`, `pending`. Empty where no one piece of text says it."""
    hidden: bool = False
    """It names an excluded file, so only its number and state are given."""

    @property
    def done(self) -> bool:
        return self.state == "done"


class Plan(NamedTuple):
    path: Path
    """A file, or a folder with one file for each task."""
    text: str
    """Behind a scope, only that of a plan with no items."""
    purpose: str = ""
    items: tuple[Item, ...] = ()
    verify: str = ""
    progress: str = ""
    """The latest entry of the progress section."""
    form: Form = "markdown"
    is_guide: bool = False
    """A rule book or a template for plans."""
    unread: str = ""
    """Why it has no checklist, where that needs saying."""
    unscoped: Callable[[], "Plan"] | None = None
    """Set behind a scope."""

    @property
    def whole(self) -> "Plan":
        """For keeping records and changing the file; never to be shown."""
        return self.unscoped() if self.unscoped else self

    @property
    def total(self) -> int | None:
        """Without cancelled items. None where there is no checklist."""
        return sum(item.state != "cancelled" for item in self.items) if self.items else None

    @property
    def done(self) -> int | None:
        return sum(item.done for item in self.items) if self.items else None

    @property
    def first_open(self) -> Item | None:
        return next((item for item in self.items if item.state == "open"), None)

    @property
    def next_item(self) -> Item | None:
        """The first open item, if it may be seen."""
        item = self.first_open
        return None if item and item.hidden else item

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


class Marked(NamedTuple):
    """An item of a Markdown file, before it has its number."""

    line: int
    text: str
    state: State
    mark: str = ""
