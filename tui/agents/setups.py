"""Installing for several agents at once. One that cannot be set up is left alone, and the others go on."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from tui.agents.adapter import Adapter
from tui.agents.adapters import ADAPTERS
from tui.agents.install import skills
from tui.agents.install.change import Change
from tui.base.problem import Problem

T = TypeVar("T")


class Planned(NamedTuple):
    changes: list[Change]
    agents: list[Adapter]
    """Those that the changes are for."""
    refused: dict[str, Problem]
    """By the agent's label."""


def shared_skills() -> Path:
    return Path.home() / ".agents/skills"


def for_each(adapters: Sequence[Adapter], job: Callable[[Adapter], T]) -> dict[Adapter, T | Problem]:
    """Side by side, since some agents take seconds to tell their version."""

    def outcome(adapter: Adapter) -> T | Problem:
        try:
            return job(adapter)
        except Problem as problem:
            return problem

    with ThreadPoolExecutor() as pool:
        return dict(zip(adapters, pool.map(outcome, adapters), strict=True))


def installation(adapters: Sequence[Adapter], replaces: Callable[[Adapter], bool]) -> Planned:
    planned = _planned(adapters, lambda adapter: adapter.setup().installation(replace=replaces(adapter)))
    if any(adapter.reads_shared_skills for adapter in planned.agents):
        planned.changes.append(Change(skills=skills.installation(shared_skills())))
    return planned


def removal(adapters: Sequence[Adapter]) -> Planned:
    planned = _planned(adapters, lambda adapter: adapter.setup().removal())
    others = [each for each in ADAPTERS.values() if each.reads_shared_skills and each not in planned.agents]
    if not any(for_each(others, lambda adapter: adapter.setup().hook_commands()).values()):
        planned.changes.append(Change(skills=skills.removal(shared_skills())))
    return planned


def _planned(adapters: Sequence[Adapter], job: Callable[[Adapter], Change]) -> Planned:
    outcomes = for_each(adapters, job)
    changes = {adapter: change for adapter, change in outcomes.items() if isinstance(change, Change)}
    refused = {adapter.label: problem for adapter, problem in outcomes.items() if isinstance(problem, Problem)}
    return Planned(list(changes.values()), list(changes), refused)
