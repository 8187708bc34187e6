"""Which project a path belongs to, read from git's own files so that no process is started."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.files import Signature, signature
from tui.base.problem import Problem, naming
from tui.base.state import StateFile


class Project(NamedTuple):
    main: Path
    """The main repository's folder: grouping goes by it. Outside git, the folder itself."""
    tree: Path
    """The working tree: plans, verify and cowork requests go by it."""
    in_git: bool

    @property
    def name(self) -> str:
        name = self.main.name or str(self.main)
        return name.rpartition("\\")[2] if name[1:3] == ":\\" else name  # From a history written on Windows.

    @property
    def slug(self) -> str:
        """The folder name under ~/cclogs. Other tools replace UTF-16 units, so an emoji counts twice."""
        if not self.in_git:
            return "_misc"
        name = self.tree.name if self.tree != self.main and _is_bare(self.main) else self.main.name
        slug = re.sub(r"[^A-Za-z0-9._-]", lambda match: "__" if ord(match[0]) > 0xFFFF else "_", name)
        return "_unnamed" if slug in ("", ".", "..") else slug


def project_at(folder: Path) -> Project:
    """The project of a folder, which need not exist any more."""
    folder = Path(os.path.realpath(folder))
    removed = {} if os.path.isdir(folder) else known_worktrees()
    for tree in (folder, *folder.parents):
        marker = os.path.join(tree, ".git")
        if os.path.isfile(marker):
            return Project(_main_repository(tree), tree, True)
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return Project(tree, tree, True)
        if str(tree) in removed and not os.path.isdir(tree):
            return Project(Path(removed[str(tree)]), tree, True)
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


def common_git_folder(tree: Path) -> Path:
    """The folder that all the repository's worktrees share. Only a linked worktree has a `commondir`."""
    own = git_folder(tree)
    with suppress(OSError, ValueError):
        return Path(os.path.realpath(own / os.fsdecode((own / "commondir").read_bytes()).strip()))
    return own


def branch_of(tree: Path) -> str:
    """Empty when it is on none, or keeps its refs in a table."""
    with suppress(OSError):
        head = (git_folder(tree) / "HEAD").read_bytes().decode(errors="replace")
        return head.partition("ref: refs/heads/")[2].strip().removesuffix(".invalid")
    return ""


def _is_bare(folder: Path) -> bool:
    for config in (git_folder(folder) / "config", folder / "config"):
        with suppress(OSError):
            return re.search(rb"(?m)^\s*bare\s*=\s*true", config.read_bytes()) is not None
    return False


def _main_repository(tree: Path) -> Path:
    """A submodule stands alone. A bare repository in a hidden folder, such as `shop/.bare`, goes by the one above."""
    common = common_git_folder(tree)
    if common == git_folder(tree) or not (common.name == ".git" or _is_bare(common)):
        return tree
    main = common.parent if Path(os.path.realpath(git_folder(common.parent))) == common else common
    if known_worktrees().get(str(tree)) != str(main):
        with suppress(Problem):
            _worktrees_file().update(lambda known: known | {str(tree): str(main)})
    return main


def _worktrees_file() -> StateFile[dict[str, str]]:
    return StateFile(places.state_folder() / "worktrees.json", dict[str, str], lock_timeout=0.1)


def known_worktrees() -> dict[str, str]:
    """Each worktree that was ever seen, with its main folder: git keeps no trace of one that was removed."""
    path = _worktrees_file().path
    return _read_worktrees(path, signature(path))


@lru_cache(maxsize=1)
def _read_worktrees(_path: Path, _changes_with_the_file: Signature) -> dict[str, str]:
    return _worktrees_file().read()


def forget_worktrees_of(mains: Collection[str]) -> None:
    _worktrees_file().update(lambda known: {tree: main for tree, main in known.items() if main not in mains})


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
