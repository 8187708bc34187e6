"""Which projects a model may be told about, and what it is told."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from tui.base import clock
from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.project import Project
from tui.base.settings import Settings, change_setting
from tui.base.words import tr
from tui.companion.checkin.steps import Steps
from tui.companion.model.provenance import borrowed_words, withholding
from tui.insight.activity import Activity
from tui.insight.digest import facts
from tui.insight.search import search
from tui.records.scope import Scope, shared_folders

_MOST_HITS, _MOST_BESIDE = 8, 3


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

    def __init__(self, desk: Steps) -> None:
        self._desk = desk

    @property
    def _scope(self) -> Scope:
        return Scope(self._desk.cache.settings, "model")

    def facts(self, limit: int) -> str:
        evidence = self._desk.evidence
        return facts(evidence.activity.only(self._scope.sees), limit) if evidence else ""

    def look_up(self, words: str) -> list[str]:
        cache = self._desk.cache
        candidates = {
            line.strip() for entry in cache.chart.entries("candidates") for line in entry.body.split("\n")
        } - {""}
        scope, find = self._scope, partial(search, cache.root, words, clock.now())
        private = (hit for hit in find(Scope(cache.settings)) if hit.project and not scope.sees(hit.project))
        self._desk.kept_back = tuple(
            tr("Only for you: ", "モデルには見せていません: ") + one_line(f"{hit.line} ({tilde(hit.path)})")
            for hit in islice(private, _MOST_BESIDE)
        )
        hits = find(scope)
        found = (
            f"{hit.date} {hit.source}: {hit.entry or hit.line}"
            for hit in hits
            if hit.source != "chart" or not any(hit.line.rstrip().endswith(line) for line in candidates)
        )
        return list(dict.fromkeys(islice(found, _MOST_HITS)))

    def withholder(self) -> Callable[[str], str]:
        scope = self._scope
        private = [
            text
            for text, folder in borrowed_words(self._desk.root).read().items()
            if not scope.sees(Project(Path(folder), Path(folder), True)) or scope.hides_line(text, Path(folder))
        ]
        # A model may have worded it while it still had leave to know the action.
        opener = self._desk.scene().opener
        return withholding([*private, opener.question.text] if opener.action in private else private)
