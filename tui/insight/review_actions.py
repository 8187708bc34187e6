"""What was meant and what came of it, with an action that was carried from one check-in to the next told once."""

from collections.abc import Iterable
from typing import NamedTuple

from tui.base.matching import fold
from tui.records.chart.history import Past


class Meant(NamedTuple):
    reports: list[Past]
    """Oldest first."""

    @property
    def last(self) -> Past:
        return self.reports[-1]

    @property
    def projects(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(project for past in self.reports for project in past.projects))


def carried(history: Iterable[Past]) -> list[Meant]:
    """`history` is oldest first. An action that is set again after it was done is a new one."""
    found: list[Meant] = []
    unfinished: dict[str, Meant] = {}
    for past in history:
        words = " ".join(fold(past.action).split())
        if words not in unfinished:
            found.append(unfinished.setdefault(words, Meant([])))
        unfinished[words].reports.append(past)
        if past.outcome == "done":
            del unfinished[words]
    return found
