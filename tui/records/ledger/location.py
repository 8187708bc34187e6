"""Where an edited file lies in its project."""

import os
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from tui.base.project import Project, project_at

# Claude Code keeps its worktrees here, and deletes them when the work is merged.
_DELETED_WORKTREE = re.compile(r"^\.claude/worktrees/[^/]+/")


def locator() -> Callable[[str], tuple[Project, str]]:
    """A function from a file to its project and its path there. It looks at each folder on disk only once."""

    @lru_cache(maxsize=20_000)
    def locate_folder(folder: str) -> tuple[Project, str]:
        if os.path.isabs(folder) and "\0" not in folder and len(folder) < 4096:
            if os.path.isdir(folder) or not (parent := os.path.dirname(folder)).strip("/"):
                project = project_at(Path(folder))
                return project, os.path.realpath(folder)[len(str(project.tree)) :].strip("/")
            project, within = locate_folder(parent) if folder.count("/") < 200 else (_alone(folder), "")
            if project.in_git:
                return project, os.path.join(within, os.path.basename(folder))
        return _alone(folder), ""

    def locate(file: str) -> tuple[Project, str]:
        folder, name = os.path.split(os.path.normpath(file))
        project, within = locate_folder(folder)
        return project, _DELETED_WORKTREE.sub("", f"{within}/{name}" if within else name)

    return locate


def _alone(folder: str) -> Project:
    return Project(Path(folder), Path(folder), False)
