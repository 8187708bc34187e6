"""Typed text that has not been sent yet."""

from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.base.state import KeptState


class Drafts(Struct, frozen=True):
    answer: str = ""
    memo: str = ""


def drafts_of(root: Path) -> KeptState[Drafts]:
    return KeptState(places.root_state(root) / "drafts.json", Drafts)
