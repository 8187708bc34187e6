"""Which projects a model may be told about, and what it is told."""

import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from tui.base import clock
from tui.base.problem import tilde
from tui.base.project import Project, project_at
from tui.base.settings import Settings, change_setting
from tui.base.words import tr
from tui.companion.borrowed import borrowed_words
from tui.companion.desk import Desk
from tui.insight.activity import Activity
from tui.insight.digest import facts
from tui.insight.search import search
from tui.records.ledger.read import Exclusion

WITHHELD = "(something in a project that is not shared with you)"
_MOST_HITS = 8


def shared_folders(settings: Settings) -> dict[Path, str]:
    """Each project's main folder, with the words that the settings have for it."""
    return {
        project_at(Path.home() / os.path.expanduser(named)).main: named for named in settings.model.projects if named
    }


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

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def _allowed(self) -> Callable[[Project], bool]:
        shared = shared_folders(self._desk.standing.settings)
        return lambda project: project.main in shared

    def facts(self, limit: int) -> str:
        evidence = self._desk.evidence
        return facts(evidence.activity.only(self._allowed()), limit) if evidence else ""

    def look_up(self, words: str) -> list[str]:
        standing = self._desk.standing
        candidates = {
            line.strip() for entry in standing.chart.entries("candidates") for line in entry.body.split("\n")
        } - {""}
        hits = search(standing.root, words, clock.now(), Exclusion(standing.settings.ledger.exclude), self._allowed())
        found = (
            f"{hit.date} {hit.source}: {hit.entry or hit.line}"
            for hit in hits
            if hit.source != "chart" or not any(hit.line.rstrip().endswith(line) for line in candidates)
        )
        return list(dict.fromkeys(islice(found, _MOST_HITS)))

    def withholder(self) -> Callable[[str], str]:
        shared = set(map(str, shared_folders(self._desk.standing.settings)))
        private = [text for text, folder in borrowed_words(self._desk.root).read().items() if folder not in shared]
        # The built-in voice quotes an action cut short, so its beginning is withheld as well as the whole.
        pieces = sorted({piece for text in private for piece in (text, text[:59], text[:39])}, key=len, reverse=True)

        def withhold(text: str) -> str:
            for piece in pieces:
                text = text.replace(piece, "\0")
            return text.replace("\0", WITHHELD)

        return withhold
