"""What every screen has: a notice line, a key bar, and keys that arrive in the order in which they were pressed."""

import asyncio
from typing import TYPE_CHECKING, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from tui.app.widgets.bar import Bar, key_hints
from tui.app.widgets.box import Box
from tui.app.widgets.rows import Row
from tui.app.widgets.text import line

if TYPE_CHECKING:
    from tui.app.main import Itako

T = TypeVar("T")


class BaseScreen(Screen[T], Generic[T]):
    app: "Itako"
    AUTO_FOCUS = "Box"
    box: Box | None = None
    tab = ""
    """Whose actions apply here, besides those that work everywhere."""
    modal = False
    """Whether the actions that leave this screen must wait."""

    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()
        self._notice = Static(id="notice")
        self._keys = Bar(id="keys")

    def foot(self) -> ComposeResult:
        yield self._notice
        yield self._keys

    def on_mount(self) -> None:
        self.show_keys()
        self.ready.set()

    @property
    def row(self) -> Row | None:
        """The row under the cursor."""
        return None

    def hints(self) -> list[tuple[str, str]]:
        return []

    def show_keys(self) -> None:
        hints = self.hints()
        self._keys.show(lambda width: key_hints(hints, width))

    def say(self, text: str, *, bad: bool = False) -> None:
        """Until the next key."""
        if text or self._notice.has_class("said"):
            self._notice.update(line(text))
            self._notice.set_classes(["said", *(["bad"] if bad else [])] if text else [])

    async def press(self, event: events.Key) -> None:
        if self.box:
            await self.box.press(event)

    def paste(self, text: str) -> None:
        if self.box:
            self.box.paste(text)
