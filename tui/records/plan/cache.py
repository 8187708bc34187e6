"""What a tree's plans said when they were last read. Loading the parser takes longer than all the rest of `plan`."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.base.files import read_text, signature
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.records.plan.finding import files_of
from tui.records.plan.layouts import kind_of
from tui.records.plan.model import Form, Item, Plan
from tui.records.plan.reading import read_plan

Standing = Literal["unfinished", "finished", "no checklist", "no plan"]


class _Entry(Struct, frozen=True):
    stamp: int
    standing: Standing
    parts: tuple[str, tuple[Item, ...], str, str, Form, bool] | None = None
    """Only of a plan that was asked for, and not just weighed."""


class PlanCache:
    def __init__(self, tree: Path) -> None:
        path = places.cache_folder() / "plans" / f"{places.folder_key(tree)}-read.json"
        self._file = StateFile(path, dict[str, _Entry], lock_timeout=0.1)
        self._tree, self._stored = tree, self._file.read()
        self._entries = dict(self._stored)
        self._plans: dict[Path, Plan] = {}
        self.problems: dict[Path, Problem] = {}

    def standing(self, path: Path) -> Standing:
        name = os.path.relpath(path, self._tree)
        # This module's own file changes with each installation, and so with the rules for reading.
        stamp = zlib.crc32(repr([signature(file) for file in (Path(__file__), *files_of(path))]).encode())
        if name not in self._entries or self._entries[name].stamp != stamp:
            self._entries.pop(name, None)
            if (plan := self._read(path)) is None:
                return "no plan"
            is_plan = not plan.is_guide and (plan.items or kind_of(name) in ("usual", "plan"))
            standing: Standing = "unfinished" if plan.first_open else "finished" if plan.items else "no checklist"
            self._entries[name] = _Entry(stamp, standing if is_plan else "no plan")
        return self._entries[name].standing

    def plan(self, path: Path) -> Plan | None:
        """After `standing`. None for one that is among the `problems`."""
        name = os.path.relpath(path, self._tree)
        if parts := self._entries[name].parts:
            with suppress(Problem):
                return Plan(path, read_text(path), *parts)
        plan = self._read(path)
        if plan and plan.form != "folder" and not plan.unread:
            parts = plan.purpose, plan.items, plan.verify, plan.progress, plan.form, plan.is_guide
            self._entries[name] = replace(self._entries[name], parts=parts)
        return plan

    def save(self, present: Iterable[Path]) -> None:
        """Forgets all others: they have been deleted, or excluded."""
        names = {os.path.relpath(path, self._tree) for path in present}
        if (kept := {name: entry for name, entry in self._entries.items() if name in names}) != self._stored:
            with suppress(Problem):
                self._file.write(kept)

    def _read(self, path: Path) -> Plan | None:
        if path not in self._plans:
            try:
                self._plans[path] = read_plan(path)
            except Problem as problem:
                self.problems[path] = problem
        return self._plans.get(path)
