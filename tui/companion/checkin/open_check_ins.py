"""What is kept between the steps of a check-in, and from one check-in to the next."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.checkin.state import CheckIn, Draft, Opener
from tui.companion.checkin.saving import Saved


class OpenCheckIns(Struct, frozen=True):
    check_in: CheckIn | None = None
    """Shown while the journal says that one is waiting. One with answers is kept for the next slot."""
    aside: CheckIn | None = None
    """Begun by typing, by a row or by undo. It is shown in front of the check-in."""
    skipped: Draft | None = None
    """Of a check-in that was skipped half way. Its words go into each new one, until one is saved."""
    opener: Opener = Opener()
    saved: Saved | None = None
    told_until: datetime | None = None
    """The end of the last digest that a saved check-in showed."""


def check_ins_path(root: Path) -> Path:
    return places.root_state(root) / "conversation.json"
