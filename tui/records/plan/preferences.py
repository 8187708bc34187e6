"""What we remember of a project's plans: which one is pinned, and which was shown last."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.base.problem import Problem
from tui.base.project import Project, branch_of
from tui.base.state import StateFile


class Remembered(Struct, frozen=True):
    """Names are relative to the working tree."""

    pinned: str = ""
    """Kept with the main repository, so that it holds in every worktree."""
    shown: str = ""
    shown_on: str = ""
    """The branch at that time."""
    present: tuple[str, ...] = ()
    """The plans that were there when a session last started."""
    noted: float = 0
    """When `plan note` last wrote a line, which has only the minute."""


def _file(tree: Path) -> StateFile[Remembered]:
    return StateFile(places.state_folder() / "plan-choices" / f"{places.folder_key(tree)}.json", Remembered, 1)


def remembered(tree: Path) -> Remembered:
    return _file(tree).read()


def keep(tree: Path, **changes: object) -> None:
    """Reading a plan must work on a full disk too."""
    if replace(old := remembered(tree), **changes) != old:
        with suppress(Problem):
            _file(tree).update(lambda old: replace(old, **changes))


def pinned_names(project: Project) -> list[str]:
    """One, or none."""
    return list(filter(None, [remembered(project.main).pinned]))


def pin(project: Project, plan: Path | None) -> None:
    name = os.path.relpath(plan, project.tree) if plan else ""
    _file(project.main).update(lambda old: replace(old, pinned=name))
    keep(project.tree, shown="")


def note_shown(project: Project, plan: Path | None) -> None:
    name = os.path.relpath(plan, project.tree) if plan else ""
    keep(project.tree, shown=name, shown_on=branch_of(project.tree) if plan else "")


def last_shown(project: Project) -> Path | None:
    """None also after a change of branch, and in a sandbox, where what `plan` showed since could not be kept."""
    last = remembered(project.tree)
    is_current = (
        last.shown and os.access(_file(project.tree).path.parent, os.W_OK) and last.shown_on == branch_of(project.tree)
    )
    return Path(os.path.normpath(project.tree / last.shown)) if is_current else None
