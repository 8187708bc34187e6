"""Which project a path belongs to, read from git's own files so that no process is started."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.problem import Problem, naming
from tui.base.state import StateFile


class Project(NamedTuple):
    main: Path
    """The main repository's folder: logs and grouping go by it. Outside git, the folder itself."""
    tree: Path
    """The working tree: plans, verify and cowork requests go by it."""
    in_git: bool

    @property
    def name(self) -> str:
        return self.main.name or str(self.main)

    @property
    def slug(self) -> str:
        """The folder name under ~/cclogs. Other tools replace UTF-16 units, so an emoji counts twice."""
        if not self.in_git:
            return "_misc"
        slug = re.sub(r"[^A-Za-z0-9._-]", lambda match: "__" if ord(match[0]) > 0xFFFF else "_", self.main.name)
        return "_unnamed" if slug in ("", ".", "..") else slug


def project_at(folder: Path) -> Project:
    """The project of a folder, which need not exist any more."""
    folder = Path(os.path.realpath(folder))
    for tree in (folder, *folder.parents):
        marker = os.path.join(tree, ".git")
        if os.path.isfile(marker):
            return Project(_main_repository(tree), tree, True)
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return Project(tree, tree, True)
    return Project(folder, folder, False)


def current_project() -> Project:
    with naming("."):
        return project_at(Path.cwd())


def git_folder(tree: Path) -> Path:
    """The folder that holds this working tree's HEAD."""
    marker = tree / ".git"
    with suppress(OSError):
        return tree / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
    return marker


def _main_repository(tree: Path) -> Path:
    """Only a linked worktree has a `commondir`. A submodule, or a worktree of a bare repository, stands alone."""
    with suppress(OSError, ValueError):
        own = git_folder(tree)
        common = Path(os.path.realpath(own / os.fsdecode((own / "commondir").read_bytes()).strip()))
        bare = re.search(rb"(?m)^\s*bare\s*=\s*true", (common / "config").read_bytes())
        if common.name == ".git" and not bare:
            return common.parent
    return tree


def remembered_file() -> StateFile[list[str]]:
    return StateFile(places.state_folder() / "projects.json", list[str])


def remember(project: Project) -> None:
    """Have the app cover a project in which a request or plan was made. The work itself never fails over this."""
    tree = str(project.tree)
    with suppress(Problem, UnicodeError):
        remembered_file().update(lambda trees: [tree, *(old for old in trees if old != tree and os.path.isdir(old))])


def remembered_projects() -> list[Project]:
    """Newest first, without those that have been deleted."""
    return [project_at(Path(tree)) for tree in remembered_file().read() if os.path.isdir(tree)]
