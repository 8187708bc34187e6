"""Words that came into the chart from a project with one key. They are still that project's, for a model's purposes."""

from pathlib import Path

from tui.base import places
from tui.base.state import KeptState


def borrowed_words(root: Path) -> KeptState[dict[str, str]]:
    """Each text, with its project's folder."""
    return KeptState(places.root_state(root) / "borrowed.json", dict[str, str])


def note_borrowed(root: Path, text: str, project: str) -> None:
    if text and project:
        borrowed_words(root).update(lambda known: known | {text: project})
