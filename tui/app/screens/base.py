"""What every screen has: a notice line, a key bar, and keys that arrive in the order in which they were pressed."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from tui.app.actions import BY_NAME
from tui.app.contract import Context
from tui.app.widgets.bar import Bar, Hint, key_hints
from tui.app.widgets.box import Box
from tui.app.widgets.rows import Row, Rows
from tui.app.widgets.text import line
from tui.base.words import tr

T = TypeVar("T")


class BaseScreen(Screen[None], Generic[T], inherit_bindings=False):
    AUTO_FOCUS = "Box"
    box: Box | None = None
    tab = ""
    """Whose actions apply here, besides those that work everywhere."""
    modal = False
    """Whether the actions that work everywhere must wait until it is closed."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.ready, self.closed = asyncio.Event(), asyncio.Event()
        self.result: T | None = None
        self.failed = False
        self._notice, self._keys = Static(id="notice"), Bar(id="keys")

    def foot(self) -> ComposeResult:
        yield self._notice
        yield self._keys

    def on_mount(self) -> None:
        self.show_keys()
        self.ready.set()

    def close(self, result: T | None = None) -> None:
        """With every screen above it. Closing it again does nothing."""
        while self in self.app.screen_stack[1:]:
            top = self.app.screen
            self.app.pop_screen()
            if isinstance(top, BaseScreen):
                top.result = result if top is self else None
                top.ready.set()
                top.closed.set()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """A Problem goes to the notice line. Any other error closes this screen."""
        self.context.start(work, self)

    @property
    def row(self) -> Row | None:
        """The row under the cursor."""
        return None

    def hints(self) -> list[Hint]:
        return []

    def hints_for(self, *actions: str) -> list[Hint]:
        keys = self.context.keys
        return [Hint(keys.brief(name), str(BY_NAME[name].short), keys.of(name).lower()) for name in actions]

    def show_keys(self) -> None:
        hints = self.hints()
        self._keys.show(lambda width: key_hints(hints, width))

    def say(self, text: str, *, bad: bool = False) -> None:
        """Until the next key."""
        if text or self._notice.has_class("said"):
            self._notice.update(line(text))
            self._notice.set_classes(["said", *(["bad"] if bad else [])] if text else [])

    async def perform(self, is_wanted: Callable[[Binding], bool]) -> bool:
        """Run an action of this screen's, or else one that works everywhere, if there is one."""
        for owner in (self,) if self.modal else (self, self.app.screen_stack[0]):
            for found in owner.active_bindings.values():
                if found.binding.id in BY_NAME and is_wanted(found.binding):
                    return await self.app.run_action(found.binding.action, found.node)
        return False

    async def take_key(self, event: events.Key) -> None:
        if self.context.keys.is_bound(event.key) and await self.perform(lambda binding: binding.key == event.key):
            return
        if event.key != "ctrl+c" or (self.box and self.box.selected_text):
            await self.press(event)
        elif selected := self.get_selected_text():
            self.app.copy_to_clipboard(selected)
            self.clear_selection()
        else:
            key = self.context.keys.hint("quit")
            self.say(tr(f"{key} quits.", f"終了は {key} です。"))

    async def press(self, event: events.Key) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        if self.box:
            self.box.paste(text)
            self.typed()

    def typed(self) -> None:
        """The text in the box may have changed."""

    def changed_elsewhere(self, tab: str) -> None:
        """A live part has seen a change in what this tab lists."""

    def on_bar_key_clicked(self, clicked: Bar.KeyClicked) -> None:
        self._press_for_the_mouse(clicked.key)

    def on_rows_opened(self, opened: Rows.Opened) -> None:
        self._press_for_the_mouse("enter")

    def _press_for_the_mouse(self, key: str) -> None:
        if self.is_active:
            self.app.post_message(events.Key(key, None))


def enter(label: str) -> Hint:
    return Hint("Enter", label, "enter")


def escape(label: str = "") -> Hint:
    return Hint("Esc", label or tr("close", "閉じる"), "escape")


def writing_hints() -> list[Hint]:
    return [enter(tr("save", "保存")), Hint("alt+Enter", tr("new line", "改行"), "alt+enter"), escape()]
