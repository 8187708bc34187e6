"""Who may see what. Every reader takes a Scope, and returns only what that audience may see."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal

from tui.base import places
from tui.base.masking import masked
from tui.base.project import Project, project_at
from tui.base.settings import Settings
from tui.records.exclusion import Exclusion
from tui.records.location import locator

Audience = Literal["user", "model", "agent", "worker", "team"]
"""`model` is a model voice. An `agent`, or a cowork `worker` that we start, is confined to one project."""

_WORD = r"[\w.~/@+-]+"
# A sync client's conflict copy, or an editor's backup or swap file.
_CHART_COPY = re.compile(r"[.#]?chart.*\.md.*", re.IGNORECASE)
_LONGEST_NAME = 40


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

    @property
    def sees_notes(self) -> bool:
        """Logs, requests, results, progress notes, prompts and replies, of the projects that it sees."""
        return self.audience != "team"

    def excludes(self, path: Path | str) -> bool:
        """By `[ledger] exclude` alone, for a file that lies in no project, such as a log."""
        return self._exclusion(str(path))

    def sees(self, project: Project | None) -> bool:
        """None stands for what could belong to any project."""
        if project is None:
            return self._only is None
        # Outside git, an agent's project is its folder with all that is below it.
        above = () if project.in_git or self.audience == "model" else project.main.parents
        is_open = self._only is None or not self._only.isdisjoint([project.main, *above])
        return is_open and not self.excludes(project.tree) and not self.excludes(project.main)

    def hides(self, file: Path | str) -> bool:
        """For a file or folder of some project, by its name as it is given."""
        if self.excludes(file):
            return True
        if self._only is None:
            return False
        if is_chart_file(file):  # A model is sent the chart entry by entry, since some are another project's.
            return True
        owner = self._locate(os.path.join(file, "-") if os.path.isdir(file) else str(file))[0]
        # Outside git, a project is a folder with all that is below it.
        return self._only.isdisjoint([owner.main] if owner.in_git else [owner.main, *owner.main.parents])

    def may_open(self, path: Path, tree: Path) -> bool:
        """A link in a cloned repository could lead to the chart, an excluded file or another project."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(tree) and not self.hides(path) and not self.hides(real)

    def hides_line(self, text: str, tree: Path | None) -> bool:
        """Whether a line names an excluded file."""
        if not self.globs or ("." not in text and "/" not in text):
            return False
        return any(self.excludes(os.path.join(tree or "", os.path.expanduser(name))) for name in set(_names_in(text)))

    def masked(self, text: str) -> str:
        """Only the user sees keys and tokens. Each line keeps its number."""
        return text if self.audience == "user" else masked(text, keep_lines=True)

    def shown(self, text: str, tree: Path | None) -> str:
        """A project's text, masked, and without the lines that name an excluded file."""
        lines = self.masked(text).split("\n")
        return "\n".join(line for line in lines if not self.hides_line(line, tree))

    def sees_words(self, text: str, projects: Iterable[str]) -> bool:
        """For an entry of the chart, with the folders that its mark names. One with no mark is the user's own."""
        if self.audience == "user":
            return True
        folders = [Path(os.path.realpath(os.path.expanduser(name.replace("\0", "")))) for name in projects]
        if self.audience == "team" and self.hides_line(text, None):
            return False
        return self.audience in ("model", "team") and all(
            self.sees(Project(folder, folder, True)) and not self.hides_line(text, folder) for folder in folders
        )

    @cached_property
    def _only(self) -> frozenset[Path] | None:
        """The main folders of the projects that are open to this audience; None for all."""
        if self.audience == "model":
            return frozenset(shared_folders(self.settings))
        if self.audience in ("agent", "worker"):
            return frozenset([self.project.main] if self.project else ())
        return None


def is_chart_file(file: Path | str) -> bool:
    """By its name: a chart, an archive, or a copy that lies beside one."""
    folder, name = os.path.split(file)
    if name.lower() in (places.CHART, places.ARCHIVE):
        return True
    return _CHART_COPY.fullmatch(name) is not None and os.path.lexists(os.path.join(folder, places.CHART))


def _names_in(text: str) -> Iterator[str]:
    """What may be a file's name. Japanese sets no space around one, so it may begin or end inside a word."""
    for word in re.findall(_WORD, text):
        if first := re.search("[./]", word := word.rstrip(".")):
            yield word
            if not word.isascii():
                near = range(max(0, first.start() - _LONGEST_NAME), first.start())
                starts = [at for at in near if not at or not word[at - 1 : at + 1].isascii()]
                ends = {len(word), *(run.end() for run in re.finditer(r"[./][!-~]*(?<!\.)", word[:400]))}
                yield from (word[start:end] for start in starts for end in ends)
    yield from (word.rstrip(".") for word in re.findall(_WORD, text, re.ASCII) if "." in word or "/" in word)


def shared_folders(settings: Settings) -> dict[Path, str]:
    """The main folder of each project that a model may be told about, with the words that the settings have for it."""
    folders = {Path.home() / os.path.expanduser(named): named for named in settings.model.projects if named}
    # Leave for a project that was deleted must not pass to a repository around it.
    return {project_at(folder).main if os.path.isdir(folder) else folder: named for folder, named in folders.items()}
