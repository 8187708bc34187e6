"""The agent that makes a call: its project, and what it may see."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tui.base import words
from tui.base.problem import Problem, file_problem
from tui.base.project import Project, common_git_folder, current_project, git_folder
from tui.base.settings import Settings, load_settings
from tui.base.words import tr
from tui.records.scope import Scope


class Caller:
    def __init__(self, call_seconds: int, has_left: Callable[[], bool]) -> None:
        self.call_seconds, self.has_left = call_seconds, has_left

    @cached_property
    def settings(self) -> Settings:
        return load_settings()

    @cached_property
    def project(self) -> Project:
        """Every agent starts a server in the session's folder. Its further roots may be other projects."""
        project = current_project()
        if project.tree == project.tree.parent:
            raise Problem(
                tr(
                    "the server was started in /, which is no project; start it in the project's folder",
                    "サーバーが / で起動されています。プロジェクトのフォルダで起動してください",
                )
            )
        if project.main != project.tree and not _is_known_worktree(project.tree):
            cause = tr(
                "its repository does not list this worktree; run `git worktree repair` here",
                "リポジトリにこのワークツリーの登録がありません。ここで `git worktree repair` を実行してください",
            )
            raise file_problem(project.tree, cause)
        return project

    @cached_property
    def scope(self) -> Scope:
        """For a tool that reads."""
        scope = Scope(self.settings, "agent", self.project)
        if not scope.sees(self.project):
            cause = tr(
                "is under [ledger] exclude, so its records are not shown",
                "[ledger] exclude の対象のため、記録は表示しません",
            )
            raise file_problem(self.project.tree, cause)
        return scope

    @cached_property
    def root(self) -> Path | None:
        from tui.companion.root import find_root

        given = os.environ.get("ITAKO_ROOT")
        return find_root(Path(given) if given else None, lambda: self.settings)

    def language(self) -> words.Language:
        from tui.companion.root import language_for

        with suppress(Problem):
            return language_for(self.settings, self.root)
        return words.locale_language()


def _is_known_worktree(tree: Path) -> bool:
    """An agent can write a `.git` that points at any repository, but not that repository's note of its worktrees."""
    own = Path(os.path.realpath(git_folder(tree)))
    with suppress(OSError, ValueError):
        noted = own / os.fsdecode((own / "gitdir").read_bytes()).strip()
        return own.parent.parent == common_git_folder(tree) and Path(os.path.realpath(noted.parent)) == tree
    return False
