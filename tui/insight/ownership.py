"""Which project stands for a worktree, or for a log that has none."""

from pathlib import Path

from tui.base.project import Project


def main_of(project: Project) -> Project:
    return project._replace(tree=project.main)


def nobodys(log: Path) -> Project:
    """Stands for the project of a log that has no certain one, wherever leave to tell a model is asked."""
    return Project(log.parent, log.parent, False)
