"""Which projects a model may be told about, and what it is told."""

import os
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from tui.base import clock
from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.project import Project, project_at
from tui.base.settings import Settings, change_setting
from tui.base.words import tr
from tui.companion.checkin.service import CheckInService
from tui.companion.model.provenance import borrowed_words, withholding
from tui.insight.activity import Activity
from tui.insight.digest import facts
from tui.insight.ownership import names_excluded
from tui.insight.search import search
from tui.records.ledger.read import Exclusion

_MOST_HITS, _MOST_BESIDE = 8, 3


def shared_folders(settings: Settings) -> dict[Path, str]:
    """Each project's main folder, with the words that the settings have for it."""
    folders = {Path.home() / os.path.expanduser(named): named for named in settings.model.projects if named}
    # Leave for a project that was deleted must not pass to a repository around it.
    return {project_at(folder).main if os.path.isdir(folder) else folder: named for folder, named in folders.items()}


def toggle_sharing(settings: Settings, folder: Path) -> Settings:
    shared = shared_folders(settings)
    if shared.pop(folder, None) is None:
        shared[folder] = tilde(folder)
    return change_setting("model.projects", list(shared.values()))


def not_shared(settings: Settings, activity: Activity) -> list[str]:
    """A line to show beside the conversation, when it knows of more than the model does."""
    shared = shared_folders(settings)
    names = ", ".join(activity.name_of(project) for project in activity.projects if project.main not in shared)
    if settings.model.backend == "builtin" or not names:
        return []
    return [
        tr(
            f"Not shared with the model: {names} (palette: share)",
            f"モデルに見せていません: {names}（パレットの share で変更）",
        )
    ]


class SharedKnowledge:
    """Reads the settings at each use, so that a leave which was withdrawn holds from the next request."""

    def __init__(self, desk: CheckInService) -> None:
        self._desk = desk

    @property
    def _exclusion(self) -> Exclusion:
        return Exclusion(self._desk.cache.settings.ledger.exclude)

    def _shared(self) -> set[Path]:
        excluded = self._exclusion
        return {folder for folder in shared_folders(self._desk.cache.settings) if not excluded(str(folder))}

    def _allowed(self) -> Callable[[Project], bool]:
        shared = self._shared()
        return lambda project: project.main in shared

    def facts(self, limit: int) -> str:
        evidence = self._desk.evidence
        return facts(evidence.activity.only(self._allowed()), limit) if evidence else ""

    def look_up(self, words: str) -> list[str]:
        cache = self._desk.cache
        candidates = {
            line.strip() for entry in cache.chart.entries("candidates") for line in entry.body.split("\n")
        } - {""}
        allowed, find = self._allowed(), partial(search, cache.root, words, clock.now(), self._exclusion)
        private = (hit for hit in find(lambda project: not allowed(project)) if hit.project)
        self._desk.kept_back = tuple(
            tr("Only for you: ", "モデルには見せていません: ") + one_line(f"{hit.line} ({tilde(hit.path)})")
            for hit in islice(private, _MOST_BESIDE)
        )
        hits = find(allowed)
        found = (
            f"{hit.date} {hit.source}: {hit.entry or hit.line}"
            for hit in hits
            if hit.source != "chart" or not any(hit.line.rstrip().endswith(line) for line in candidates)
        )
        return list(dict.fromkeys(islice(found, _MOST_HITS)))

    def withholder(self) -> Callable[[str], str]:
        shared, exclusion = set(map(str, self._shared())), self._exclusion
        private = [
            text
            for text, folder in borrowed_words(self._desk.root).read().items()
            if folder not in shared or names_excluded(text, Path(folder), exclusion)
        ]
        # A model may have worded it while it still had leave to know the action.
        opener = self._desk.scene().opener
        return withholding([*private, opener.question.text] if opener.action in private else private)
