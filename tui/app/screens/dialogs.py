"""Screens that the user opens: pick one of a list, write a text, read a text."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from tui.app.screens.base import BaseScreen
from tui.app.widgets.box import Box
from tui.app.widgets.pager import Pager
from tui.app.widgets.rows import Row, Rows
from tui.app.widgets.text import ACCENT, MUTED, Paragraph, line, paragraphs
from tui.base.matching import matches
from tui.base.plain import number_in, visible
from tui.base.words import tr


def nothing_matches() -> str:
    return tr("Nothing matches.", "該当するものがありません。")


class Picker(BaseScreen[int | None]):
    """Gives the index of the choice, or None. A number picks, and other text narrows the list."""

    modal = True
    box: Box

    def __init__(
        self, question: str, choices: Sequence[str | Content], *, numbered: bool = True, cursor: int = 0
    ) -> None:
        super().__init__()
        self._question, self._numbered, self._cursor = question, numbered, cursor
        self._choices = [line(choice) for choice in choices]
        self._rows, self.box = Rows(wrap=numbered and 2, classes="active"), Box()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Content(visible(self._question)), classes="question")
            yield self._rows
            yield self.box
        yield from self.foot()

    def on_mount(self) -> None:
        numbers = tr("A number, or type to narrow", "番号か、入力して絞り込み")
        self.box.placeholder = numbers if self._numbered else tr("Type to narrow", "入力して絞り込み")
        self._narrow()
        self._rows.move(self._cursor)

    def hints(self) -> list[tuple[str, str]]:
        return [("Enter", tr("pick", "決定")), ("Esc", tr("close", "閉じる"))]

    async def press(self, event: events.Key) -> None:
        if event.key == "escape":
            self.dismiss(None)
        elif event.key == "enter":
            if row := self._rows.row:
                self.dismiss(row.data)
        elif not self._rows.steer(event.key):
            await self.box.press(event)
            self._narrow()

    def _narrow(self) -> None:
        typed = self.box.text
        number = number_in(typed) if self._numbered else None
        rows = [
            Row(line((f"{index + 1} " if self._numbered else "", MUTED), choice), data=index)
            for index, choice in enumerate(self._choices)
            if (index + 1 == number if number is not None else matches(typed, choice.plain))
        ]
        self._rows.show(rows, nothing_matches(), from_top=True)


class Writer(BaseScreen[str | None]):
    """Gives the text, or None. Closing it leaves the text in `box.text`."""

    modal = True
    box: Box

    def __init__(self, question: str, text: str) -> None:
        super().__init__()
        self._question, self.box = question, Box(text)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Content(visible(self._question)), classes="question")
            yield self.box
        yield from self.foot()

    def hints(self) -> list[tuple[str, str]]:
        return [("Enter", tr("save", "保存")), ("alt+Enter", tr("new line", "改行")), ("Esc", tr("close", "閉じる"))]

    async def press(self, event: events.Key) -> None:
        if event.key == "escape":
            self.dismiss(None)
        elif event.key not in ("enter", "ctrl+s"):
            await self.box.press(event)
        elif self.box.text.strip():
            self.dismiss(self.box.text)


def document(text: str, hit: int = 0, *, diff: bool = False) -> tuple[list[Paragraph], int]:
    """Markdown with its headings marked, or a diff; and the paragraph at which line `hit` (from 1) starts."""
    marks = {"+": "$text-success", "-": "$text-error", "@": ACCENT} if diff else {"#": f"bold {ACCENT}"}
    found, top = list[Paragraph](), 0
    for number, each in enumerate(text.split("\n"), 1):
        style = marks.get(each[:1], "")
        if number == hit:
            style, top = "bold on $primary 30%", max(0, len(found) - 2)
        found.extend([Paragraph(each, style)] if len(each) < 1000 else paragraphs(each, style))
    return found, top


class Reader(BaseScreen[None]):
    def __init__(self, title: str, text: Sequence[Paragraph], top: int | None = 0, row: Row | None = None) -> None:
        super().__init__()
        self._row = row
        self.pager = Pager(id="reader")
        self.pager.border_title = line(title)
        self.pager.show(text, top)

    def compose(self) -> ComposeResult:
        yield self.pager
        yield from self.foot()

    @property
    def row(self) -> Row | None:
        return self._row

    def hints(self) -> list[tuple[str, str]]:
        return [("Up Down PgUp PgDn", tr("scroll", "スクロール")), ("Esc", tr("close", "閉じる"))]

    async def press(self, event: events.Key) -> None:
        if event.key in ("escape", "enter"):
            self.dismiss()
        else:
            self.pager.steer(event.key)
