"""The text box."""

from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.strip import Strip
from textual.widgets import TextArea

from tui.base.plain import visible

_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(TextArea.BINDINGS)}
NEW_LINE = ("alt+enter", "shift+enter", "ctrl+j", "newline")


class Box(TextArea):
    """Its screen hands it keys directly, in their order."""

    def __init__(self, check: Callable[[str], object], text: str = "") -> None:
        """`check` raises a Problem for a text that is too long."""
        super().__init__(visible(text), compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self._check = check

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def suggest_use(self, hint: str) -> None:
        self.placeholder = Content(hint)

    def put(self, text: str) -> None:
        self.move_cursor((0, 0))
        self.text = visible(text)
        self.move_cursor(self.document.end)

    def take(self) -> str:
        text = self.text
        self.put("")
        return text

    def paste(self, text: str) -> None:
        """Raises a Problem, and takes nothing, when the text would pass the limit."""
        self._check(self.text + text)
        self._type(visible(text.replace("\r\n", "\n").replace("\r", "\n")))

    async def press(self, event: events.Key) -> None:
        if event.key in NEW_LINE:
            self._type("\n")
        elif event.is_printable and event.character and not event.key.startswith("alt+"):
            self._type(event.character)
        elif action := _EDITING.get(event.key):
            await self.run_action(action)

    def render_line(self, y: int) -> Strip:
        """TextArea raises when it wraps its placeholder to no width."""
        return super().render_line(y) if self.content_size.width else Strip.blank(0)

    def undo(self) -> None:
        self._go_through_history(super().undo)

    def redo(self) -> None:
        self._go_through_history(super().redo)

    def _go_through_history(self, step: Callable[[], None]) -> None:
        """TextArea scrolls to a cursor on a line that has just gone, and wraps too few lines again after a batch."""
        before, text = self.selection, self.text
        self.move_cursor((0, 0))
        step()
        self.wrapped_document.wrap(self.wrap_width, self.indent_width)
        self.selection = before if self.text == text else self.selection

    def _type(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)
