"""The main screen: the check-in pane, its text box and the three side panes."""

from collections.abc import Mapping, Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tui.app.actions import BY_NAME
from tui.app.screens.base import BaseScreen
from tui.app.screens.home import panes
from tui.app.widgets.bar import Bar
from tui.app.widgets.box import Box
from tui.app.widgets.pager import Pager
from tui.app.widgets.rows import Row, Rows
from tui.app.widgets.text import NOTICE, line
from tui.base.words import tr
from tui.records.chart.entries import Entry

_HINTED: Sequence[str] = ("talk", "memo", "skip", "browse", "palette", "help")
_HINTED_WHILE_ASKING: Sequence[str] = ("memo", "skip", "later", "browse", "palette", "help")


class Home(BaseScreen[None]):
    box: Box

    def __init__(self, action: Entry | None) -> None:
        super().__init__()
        self.box, self.top, self.talk = Box(), Bar(id="top"), Pager(id="talk")
        self.choices = Rows(wrap=2, id="choices", classes="active")
        self.action = Rows(wrap=1, id="action", classes="side")
        self.hotspots, self.requests = Rows(id="hotspots", classes="side"), Rows(id="requests", classes="side")
        self.main = Vertical(self.talk, self.choices, self.box, id="main", classes="active")
        self.writing_memo = False
        self.turns, self.hint = 0, ""
        self._active = self.choices
        self._summary, self._problems = Static(id="summary"), Static(id="problems")
        self.next: tuple[Entry | None, Sequence[Entry]] = action, ()
        self._subtitles: dict[Widget, Content] = {}
        self._problem_lines: dict[str, Sequence[str]] = {}

    def compose(self) -> ComposeResult:
        yield self.top
        sides = Vertical(self._summary, self.action, self.hotspots, self.requests, id="sides")
        yield Container(self.main, sides, id="body")
        yield self._problems
        yield from self.foot()

    def on_mount(self) -> None:
        self.show_titles()
        self.show_action(*self.next)

    def on_resize(self) -> None:
        self._summarise()

    def show_titles(self) -> None:
        """Again whenever the language, the keys or the box's purpose changes."""
        titles = {
            self.main: tr("Memo", "メモ") if self.writing_memo else tr("Check-in", "チェックイン"),
            self.action: tr("Next action", "次のアクション"),
            self.hotspots: tr("Hotspots today", "今日よく編集されたファイル"),
            self.requests: tr("Cowork", "依頼"),
        }
        for pane, title in titles.items():
            if pane.border_title != title:  # Setting one paints the whole pane again.
                pane.border_title = title
        self.choices.display = bool(self.choices.rows) and not self.writing_memo
        if self.writing_memo:
            self.box.placeholder = tr("A memo for the next check-in", "次のチェックインに残すメモ")
        else:
            self.box.placeholder = self.hint or tr("Type here", "ここに入力")
        self.show_keys()

    def show_action(self, action: Entry | None, memos: Sequence[Entry]) -> None:
        self.next = action, memos
        key = self.app.host.key("talk")
        self.action.show(
            panes.action_rows(action, memos),
            tr(f"None yet. Set one with {key}.", f"まだありません。{key} で決められます。"),
        )
        self._summarise()

    def show_hotspots(self, rows: Sequence[Row]) -> None:
        empty = tr(
            "No edits today. `itako-tui install` has Claude Code record them.",
            "今日の編集はありません。`itako-tui install` で Claude Code の編集が記録されます。",
        )
        self.hotspots.show(rows, empty)
        self._summarise()

    def show_requests(self, rows: Sequence[Row]) -> None:
        empty = tr(
            "No requests. `itako-tui cowork new` writes one.", "依頼はありません。`itako-tui cowork new` で作れます。"
        )
        self.requests.show(rows, empty)
        self._summarise()

    def show_problems(self, by_source: Mapping[str, Sequence[str]]) -> None:
        before, self._problem_lines = self._problem_lines, {**self._problem_lines, **by_source}
        if self._problem_lines != before:
            lines = dict.fromkeys(text for texts in self._problem_lines.values() for text in texts)
            self._problems.update(Content("\n").join(line((f"! {text}", NOTICE)) for text in list(lines)[:4]))
            self._problems.display = bool(lines)

    def subtitle(self, pane: Widget, text: Content) -> None:
        if self._subtitles.get(pane, Content()) != text:
            self._subtitles[pane] = pane.border_subtitle = text

    def _summarise(self) -> None:
        if self.has_class("small"):
            text = panes.summary(*self.next, self.hotspots.rows, self.requests.rows, self.app.size.width - 2)
            before = self._summary.content
            if not (isinstance(before, Content) and text.is_same(before)):
                self._summary.update(text, layout=text.plain.count("\n") != str(before).count("\n") or not before)

    @property
    def row(self) -> Row | None:
        return None if self._active is self.choices else self._active.row

    def hints(self) -> list[tuple[str, str]]:
        close = "Esc", tr("back", "戻る")
        if self.writing_memo:
            return [
                ("Enter", tr("save", "保存")),
                ("alt+Enter", tr("new line", "改行")),
                ("Esc", tr("close", "閉じる")),
            ]
        names = _HINTED_WHILE_ASKING if self.choices.rows or self.turns else _HINTED
        names = names if self._active is self.choices else ("row_action", "row_memo", "help")
        keys = [(self.app.keys.brief(name), str(BY_NAME[name].short)) for name in names]
        if self._active is not self.choices:
            return [("Enter", tr("open", "開く")), *keys[:-1], close, keys[-1]]
        return [close, *keys] if self.turns else keys

    def activate(self, rows: Rows) -> None:
        if rows is not self._active:
            self._active = rows
            for each in (self.choices, self.action, self.hotspots, self.requests):
                each.set_class(each is rows, "active")
                each.refresh(layout=True)
            self.main.set_class(rows is self.choices, "active")
            self._summary.styles.display = None if rows is self.choices else "none"
            self.show_keys()

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        self.activate(clicked.rows)

    async def press(self, event: events.Key) -> None:
        order, aside = [self.choices, self.action, self.hotspots, self.requests], self._active is not self.choices
        if event.key in ("tab", "shift+tab"):
            self.activate(order[(order.index(self._active) + (1 if event.key == "tab" else -1)) % len(order)])
        elif aside and event.key == "escape":
            self.activate(self.choices)
        elif aside and event.key == "enter":
            if row := self.row:
                self.app.open_row(row)
        elif aside and self._active.steer(event.key):
            pass
        elif event.key in ("pageup", "pagedown"):
            self.talk.steer(event.key)
        elif event.key == "enter":
            self.app.composer.send()
        elif event.key == "escape":
            self.app.composer.escape()
        elif event.key in ("up", "down") and not self.box.text and not self.writing_memo:
            self.choices.steer(event.key)
            self.app.composer.engaged()
        else:
            self.activate(self.choices)
            await self.box.press(event)
            self.app.composer.typed()

    def paste(self, text: str) -> None:
        self.activate(self.choices)
        super().paste(text)
        self.app.composer.typed()
