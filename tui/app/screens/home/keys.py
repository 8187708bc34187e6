"""What the plain keys and the mouse do on the main screen."""

import time

from textual import events

from tui.app.actions import ACTION_PANE, MAIN_SCREEN
from tui.app.contract import CheckIns, Context, DraftKind, Drafts
from tui.app.screens.base import enter, escape, writing_hints
from tui.app.screens.home.composer import Composer
from tui.app.screens.home.layout import HomeLayout
from tui.app.widgets.bar import Hint
from tui.app.widgets.rows import Row, Rows
from tui.base.words import tr
from tui.records.chart.entries import Entry


class HomeKeys(HomeLayout):
    check_ins: CheckIns
    drafts: Drafts
    composer: Composer

    def __init__(self, context: Context, action: Entry | None) -> None:
        super().__init__(context, action)
        self._active, self.tab = self.choices, MAIN_SCREEN

    def connect(self, check_ins: CheckIns, drafts: Drafts) -> None:
        """After the first paint, and before the first key."""
        self.check_ins, self.drafts = check_ins, drafts
        self.composer = Composer(self.context, self.box, check_ins, drafts, self._switched)

    def open_row(self, pane: Rows, row: Row) -> None:
        raise NotImplementedError

    @property
    def row(self) -> Row | None:
        return None if self._active is self.choices else self._active.row

    def hints(self) -> list[Hint]:
        back, talk = escape(tr("back", "戻る")), self.conversation
        if self._active is not self.choices:
            own = ("edit_entry", "remove_entry") if self._active is self.action else ()
            return [enter(tr("open", "開く")), *self.hints_for(*own, "row_action", "row_memo"), back]
        if self.writing_memo:
            return writing_hints()
        if not talk:
            reword = ["reword"] * bool(self.view and self.view.action)
            return self.hints_for("talk", "memo", "skip", "browse", "palette", *reword, "help")
        return [*[back] * bool(talk.earlier), *self.hints_for("memo", "skip", "later", "browse", "palette", "help")]

    def activate(self, pane: Rows) -> None:
        if pane is not self._active:
            for each in (self._active, pane):
                each.set_class(each is pane, "active")
                each.refresh(layout=True)
            self._active, self.tab = pane, ACTION_PANE if pane is self.action else MAIN_SCREEN
            self.main.set_class(pane is self.choices, "active")
            self.summary.styles.display = None if pane is self.choices else "none"
            self.show_keys()

    async def press(self, event: events.Key) -> None:
        order, key = [self.choices, self.action, self.hotspots, self.requests], event.key
        if key in ("tab", "shift+tab"):
            self.activate(order[(order.index(self._active) + (1 if key == "tab" else -1)) % len(order)])
        elif self._active is not self.choices and self._press_in_a_pane(key):
            pass
        elif key in ("pageup", "pagedown"):
            self.talk.steer(key)
        elif key == "enter" and (self.writing_memo or self.box.text.strip()):
            self.composer.send(self.seen)
        elif key == "enter":
            self._pick()
        elif key == "escape" and self.writing_memo:
            self.composer.switch("answer")
        elif key == "escape":
            self.start(self.check_ins.step_back())
        elif key in ("up", "down") and not self.box.text and not self.writing_memo:
            self.choices.steer(key)
            self.guarded_until = 0
            self.check_ins.engage()
        else:
            self.activate(self.choices)
            await self.box.press(event)
            self.typed()

    def paste(self, text: str) -> None:
        self.activate(self.choices)
        super().paste(text)

    def typed(self) -> None:
        self.composer.typed(self.seen)

    def on_text_returned(self) -> None:
        self.composer.take_returned(self.seen)

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        self.activate(clicked.rows)

    def on_rows_opened(self, opened: Rows.Opened) -> None:
        """Not as Enter, which would send what is in the box."""
        opened.prevent_default()
        if self.is_active and self.view and (row := opened.rows.row):
            self._pick() if opened.rows is self.choices else self.open_row(opened.rows, row)

    def _press_in_a_pane(self, key: str) -> bool:
        if key == "escape":
            self.activate(self.choices)
        elif key == "enter" and (row := self.row):
            self.open_row(self._active, row)
        return key in ("escape", "enter") or self._active.steer(key)

    def _pick(self) -> None:
        if self.conversation and self.choices.row and time.monotonic() > self.guarded_until:
            self.start(self.check_ins.pick(self.conversation, self.choices.cursor))

    def _switched(self, kind: DraftKind) -> None:
        self.writing_memo = kind == "memo"
        self.activate(self.choices)
        self.show_titles()
