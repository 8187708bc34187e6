"""Where an edited file lies in its project."""

import os
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

from tui.base.project import Project, known_worktrees, project_at

Locate = Callable[[str], tuple[Project, str]]
# Claude Code keeps its worktrees here, and deletes them when the work is merged.
_DELETED_WORKTREE = re.compile(r"^\.claude/worktrees/[^/]+/")


def locator() -> Locate:
    """A function from a file to its project and its path there. It looks at each folder on disk only once."""

    worktrees = cache(known_worktrees)

    @lru_cache(maxsize=20_000)
    def locate_folder(folder: str) -> tuple[Project, str]:
        if not os.path.isabs(folder) or "\0" in folder or len(folder) >= 4096 or folder.count("/") >= 200:
            return _alone(folder), ""
        parent, name = os.path.split(folder)
        if not name or os.path.islink(folder) or os.path.lexists(f"{folder}/.git") or folder in worktrees():
            project = project_at(Path(folder))
            return project, os.path.realpath(folder)[len(str(project.tree)) :].strip("/")
        project, within = locate_folder(parent)
        if project.in_git:
            return project, f"{within}/{name}" if within else name
        return _alone(project.tree / name), ""

    def locate(file: str) -> tuple[Project, str]:
        folder, name = file.rsplit("\\", 1) if file[1:3] == ":\\" else os.path.split(os.path.normpath(file))
        project, within = locate_folder(folder)
        return project, _DELETED_WORKTREE.sub("", f"{within}/{name}" if within else name)

    return locate


def _alone(folder: str | Path) -> Project:
    path = Path(folder)
    return Project(path, path, False)
