"""The live parts that start once the check-in is on the screen. A new pane's part is added here."""

from tui.app.contract import Context, LivePart
from tui.app.live.agents import LiveBoard
from tui.app.live.clock import LiveClock
from tui.app.live.histories import LiveHistories
from tui.app.live.hotspots import LiveHotspots
from tui.app.live.offers import LiveOffers
from tui.app.live.requests import LiveRequests
from tui.app.live.settings import LiveSettings

__all__ = ["LiveClock", "background_parts"]


def background_parts(context: Context) -> list[LivePart]:
    return [part(context) for part in (LiveSettings, LiveHotspots, LiveRequests, LiveBoard, LiveHistories, LiveOffers)]
