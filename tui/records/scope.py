"""Who may see what. Every reader takes a Scope, and returns only what that audience may see."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Literal

from tui.base import places
from tui.base.project import Project, project_at
from tui.base.settings import Settings
from tui.records.exclusion import Exclusion
from tui.records.ledger.location import locator

Audience = Literal["user", "model", "agent", "worker", "team"]
"""`model` is a model voice. An `agent`, or a cowork `worker` that we start, is confined to one project."""

_WORD = r"[\w.~/@+-]+"


class Scope:
    """Nobody sees what `[ledger] exclude` names. Make one for each change of settings: it remembers its answers."""

    def __init__(self, settings: Settings, audience: Audience = "user", project: Project | None = None) -> None:
        """`project` is the one that an agent or a worker is in."""
        self.settings, self.audience, self.project = settings, audience, project
        self._exclusion = Exclusion(settings.ledger.exclude)
        self._locate = locator()

    @property
    def globs(self) -> tuple[str, ...]:
        return self._exclusion.globs

    @property
    def hides_anything(self) -> bool:
        """False lets a reader of many paths skip asking about each."""
        return bool(self.globs) or self._only is not None

    @property
    def sees_chart(self) -> bool:
        """All of it. A team sees only its actions and outcomes, and an agent or a worker none of it."""
        return self.audience in ("user", "model")

    def excludes(self, path: Path | str) -> bool:
        """By `[ledger] exclude` alone, for a file that lies in no project, such as a log."""
        return self._exclusion(str(path))

    def sees(self, project: Project | None) -> bool:
        """None stands for what could belong to any project."""
        if project is None:
            return self._only is None
        is_open = self._only is None or project.main in self._only
        return is_open and not self.excludes(project.tree) and not self.excludes(project.main)

    def hides(self, file: Path | str) -> bool:
        """For a file or folder of some project, by its name as it is given."""
        if self.excludes(file):
            return True
        if self._only is None:
            return False
        if not self.sees_chart and os.path.basename(file) in (places.CHART, places.ARCHIVE):
            return True
        owner = self._locate(os.path.join(file, "-") if os.path.isdir(file) else str(file))[0]
        # Outside git, a project is a folder with all that is below it.
        return self._only.isdisjoint([owner.main] if owner.in_git else [owner.main, *owner.main.parents])

    def may_open(self, path: Path, tree: Path) -> bool:
        """A link in a cloned repository could lead to the chart, an excluded file or another project."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(tree) and not self.hides(path) and not self.hides(real)

    def hides_line(self, text: str, tree: Path | None) -> bool:
        """Whether a line names an excluded file. Japanese sets no space around a name, so it is cut both ways."""
        if not self.globs:
            return False
        words = {word.rstrip(".") for flags in (0, re.ASCII) for word in re.findall(_WORD, text, flags)}
        paths = (os.path.expanduser(word) for word in words if "." in word or "/" in word)
        return any(self.excludes(os.path.join(tree or "", path)) for path in paths)

    @cached_property
    def _only(self) -> frozenset[Path] | None:
        """The main folders of the projects that are open to this audience; None for all."""
        if self.audience == "model":
            return frozenset(shared_folders(self.settings))
        if self.audience in ("agent", "worker"):
            return frozenset([self.project.main] if self.project else ())
        return None


def shared_folders(settings: Settings) -> dict[Path, str]:
    """The main folder of each project that a model may be told about, with the words that the settings have for it."""
    folders = {Path.home() / os.path.expanduser(named): named for named in settings.model.projects if named}
    # Leave for a project that was deleted must not pass to a repository around it.
    return {project_at(folder).main if os.path.isdir(folder) else folder: named for folder, named in folders.items()}
