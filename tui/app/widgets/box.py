"""The text box."""

import re

from textual import events
from textual.binding import Binding
from textual.widgets import TextArea

from tui.base.plain import visible
from tui.records.chart.entries import tidy

_EDITING = {key: binding.action for binding in Binding.make_bindings(TextArea.BINDINGS) for key in [binding.key]}
NEW_LINE = ("alt+enter", "shift+enter", "ctrl+j", "newline")


class Box(TextArea):
    """Its screen hands it keys directly. Through Textual's queues, a fast Backspace overtakes the letter before it."""

    def __init__(self, text: str = "") -> None:
        super().__init__(compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self._first = text

    def on_mount(self) -> None:
        if self._first:
            self.put(self._first)

    def put(self, text: str) -> None:
        self.text = visible(text)
        self.move_cursor(self.document.end)

    def take(self) -> str:
        text, self.text = self.text, ""
        return text

    def paste(self, text: str) -> None:
        """Raises a Problem, and takes nothing, when the text would pass the limit."""
        tidy(self.text + text)
        self._type(visible(re.sub(r"\r\n?", "\n", text)))

    async def press(self, event: events.Key) -> None:
        if event.key in NEW_LINE:
            self._type("\n")
        elif event.is_printable and event.character and not event.key.startswith("alt+"):
            self._type(event.character)
        elif action := _EDITING.get(event.key):
            await self.run_action(action)

    def _type(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)
