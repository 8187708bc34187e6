"""Screens that the user opens: pick one of a list, tick lines, write a text, read a text."""

from collections.abc import Callable, Hashable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from tui.app.contract import Context
from tui.app.screens.base import BaseScreen, enter, escape, writing_hints
from tui.app.widgets.bar import Hint
from tui.app.widgets.box import Box
from tui.app.widgets.pager import Pager
from tui.app.widgets.rows import Row, Rows
from tui.app.widgets.text import ACCENT, MUTED, line
from tui.base.matching import matches
from tui.base.plain import number_in, visible
from tui.base.words import tr
from tui.records.chart.entries import tidy


def nothing_matches() -> str:
    return tr("Nothing matches.", "該当するものがありません。")


class Picker(BaseScreen[int]):
    """Gives the index of the choice. A number picks, and other text narrows the list."""

    modal = True
    box: Box

    def __init__(
        self, context: Context, question: str, choices: Sequence[str | Content], cursor: int = 0, numbered: bool = True
    ) -> None:
        super().__init__(context)
        self._question, self._numbered, self._cursor = question, numbered, cursor
        self._choices = [line(choice) for choice in choices]
        self._rows, self.box = Rows(wrap=numbered and 2, classes="active"), Box(tidy)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Content(visible(self._question)), classes="question")
            yield self._rows
            yield self.box
        yield from self.foot()

    def on_mount(self) -> None:
        numbers = tr("A number, or type to narrow", "番号か、入力して絞り込み")
        self.box.suggest_use(numbers if self._numbered else tr("Type to narrow", "入力して絞り込み"))
        self.typed()
        self._rows.move(self._cursor)

    def hints(self) -> list[Hint]:
        return [enter(tr("pick", "決定")), escape()]

    async def press(self, event: events.Key) -> None:
        if event.key == "escape":
            self.close()
        elif event.key == "enter":
            if row := self._rows.row:
                self.close(row.data)
        elif not self._rows.steer(event.key):
            await self.box.press(event)
            self.typed()

    def typed(self) -> None:
        typed = self.box.text
        number = number_in(typed) if self._numbered else None
        rows = [
            Row(line((f"{index + 1} " if self._numbered else "", ACCENT), choice), data=index)
            for index, choice in enumerate(self._choices)
            if (index + 1 == number if number is not None else matches(typed, choice.plain))
        ]
        self._rows.show(rows, nothing_matches(), from_top=True)


class Checklist(BaseScreen[set[Hashable]]):
    """Shows lines whole, each of which can be left out. Gives the keys of those that were."""

    modal = True

    def __init__(self, context: Context, question: str, rows: Sequence[Row], verb: str) -> None:
        super().__init__(context)
        self._question, self._lines, self._verb = question, rows, verb
        self._rows, self._left_out = Rows(wrap=4, whole=True, id="checklist", classes="active"), set[Hashable]()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Content(visible(self._question)), classes="question")
            yield self._rows
        yield from self.foot()

    def on_mount(self) -> None:
        self._show()

    def hints(self) -> list[Hint]:
        return [enter(self._verb), Hint("Space", tr("leave out", "外す・戻す"), "space"), escape()]

    async def press(self, event: events.Key) -> None:
        if event.key in ("escape", "enter"):
            self.close(self._left_out if event.key == "enter" else None)
        elif event.key in ("space", "ideographic_space", "delete", "backspace"):
            self._switch()
        else:
            self._rows.steer(event.key)

    def on_rows_opened(self, opened: Rows.Opened) -> None:
        opened.prevent_default()
        self._switch()

    def _switch(self) -> None:
        if row := self._rows.row:
            self._left_out ^= {row.key}
            self._show()

    def _show(self) -> None:
        def marked(row: Row) -> Row:
            if row.key in self._left_out:
                return row._replace(text=line(("[ ] ", MUTED), (row.said(), f"strike {MUTED}")))
            return row._replace(text=line(("[x] ", ACCENT), row.said()))

        self._rows.show([marked(row) if row.selectable else row for row in self._lines])


class Writer(BaseScreen[str]):
    """Gives the text. `changed` is told what the box holds after each key."""

    modal = True
    box: Box

    def __init__(self, context: Context, question: str, text: str, changed: Callable[[str], None]) -> None:
        super().__init__(context)
        self._question, self.box, self._changed = question, Box(tidy, text), changed

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Content(visible(self._question)), classes="question")
            yield self.box
        yield from self.foot()

    def hints(self) -> list[Hint]:
        return writing_hints()

    async def press(self, event: events.Key) -> None:
        if event.key == "escape":
            self.close()
        elif event.key not in ("enter", "ctrl+s"):
            await self.box.press(event)
            self.typed()
        elif self.box.text.strip():
            self.close(self.box.text)

    def typed(self) -> None:
        self._changed(self.box.text)


class Reader(BaseScreen[None]):
    """With a row, the keys that turn a row into an action or a memo work here too."""

    def __init__(self, context: Context, row: Row | None = None) -> None:
        super().__init__(context)
        self._row, self.pager = row, Pager(id="reader")

    def compose(self) -> ComposeResult:
        yield self.pager
        yield from self.foot()

    @property
    def row(self) -> Row | None:
        return self._row

    def hints(self) -> list[Hint]:
        scroll = Hint("PgUp PgDn", tr("scroll", "スクロール"), "pagedown")
        return [scroll, *(self.hints_for("row_action", "row_memo") if self._row else ()), escape()]

    async def press(self, event: events.Key) -> None:
        if event.key in ("escape", "enter"):
            self.close()
        else:
            self.pager.steer(event.key)
