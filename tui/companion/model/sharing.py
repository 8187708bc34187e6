"""Which projects a model may be told about, and what it is told."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tui.base import clock
from tui.base.matching import terms_of
from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.settings import Settings, change_setting
from tui.base.words import tr
from tui.checkin.state import Marks
from tui.companion.recalling import Recall
from tui.insight.activity import Activity
from tui.insight.digest import facts
from tui.insight.search import Hit, search
from tui.records.chart.entries import Entry
from tui.records.scope import Scope, shared_folders
from tui.voices.prompting import Told

_MOST_HITS, _MOST_BESIDE, _MOST_WORDS, _MOST_LOOKED_AT = 8, 3, 3, 200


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
    """For one turn of a model, so that a leave which was withdrawn holds from the next."""

    def __init__(self, root: Path, settings: Settings, activity: Activity | None, recall: Recall) -> None:
        self._root, self._activity, self._recall = root, activity, recall
        self._scope = Scope(settings, "model")
        self.kept_back: tuple[str, ...] = ()
        """What a look-up found in projects that the model may not see."""

    def sees(self, text: str, projects: Marks) -> bool:
        return self._scope.sees_words(text, projects)

    def facts(self, limit: int) -> Told:
        if not self._activity:
            return Told("")
        activity = self._activity.only(self._scope.sees)
        return Told(text := facts(activity, limit), tuple(tilde(project.main) for project in activity.projects if text))

    def recall(self, typed: str, action: str) -> Iterable[Entry]:
        found = (each.entry for each in self._recall.bearing_on(typed, action))
        return (entry for entry in found if self.sees(entry.body, entry.projects))

    def filed_memos(self) -> Iterable[Entry]:
        return self._recall.filed_memos(clock.now())

    def look_up(self, words: str) -> list[Told]:
        private = (hit for hit in self._hits(words, Scope(self._scope.settings)) if not self._scope.sees(hit.project))
        self.kept_back = tuple(
            tr("Only for you: ", "モデルには見せていません: ") + one_line(f"{hit.line} ({tilde(hit.path)})")
            for hit in islice(private, _MOST_BESIDE)
        )
        return [
            Told(f"{hit.date} {hit.source}: {one_line(hit.line, 400)}", (tilde(hit.project.main),))
            for hit in islice(self._hits(words, self._scope), _MOST_HITS)
            if hit.project
        ]

    def _hits(self, words: str, scope: Scope) -> Iterator[Hit]:
        """In projects. The lines with all the words, or if there are none, those with any."""
        for queries in dict.fromkeys([(words,), tuple(terms_of(words)[:_MOST_WORDS])]):
            hits = (hit for query in queries for hit in search(self._root, query, clock.now(), scope) if hit.project)
            if first := next(hits, None):
                yield from (first, *islice(hits, _MOST_LOOKED_AT))
                return
