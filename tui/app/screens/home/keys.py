"""What the plain keys and the mouse do on the main screen."""

import time

from textual import events

from tui.app.actions import ACTION_PANE, MAIN_SCREEN
from tui.app.contract import CheckIns, DraftKind, Drafts
from tui.app.screens.base import enter, escape, writing_hints
from tui.app.screens.home.composer import Composer
from tui.app.screens.home.layout import HomeLayout
from tui.app.widgets.bar import Hint
from tui.app.widgets.rows import Row, Rows
from tui.base.words import tr


class HomeKeys(HomeLayout):
    check_ins: CheckIns
    drafts: Drafts
    composer: Composer
    tab = MAIN_SCREEN

    def connect(self, check_ins: CheckIns, drafts: Drafts) -> None:
        """After the first paint, and before the first key."""
        self.check_ins, self.drafts = check_ins, drafts
        self.composer = Composer(self.context, self.box, check_ins, drafts, self._switched)

    def open_row(self, pane: Rows, row: Row) -> None:
        raise NotImplementedError

    @property
    def row(self) -> Row | None:
        if self.active is not self.choices:
            return self.active.row
        return self.agents.row if self.board_is_open else None

    def hints(self) -> list[Hint]:
        back, go, talk = escape(tr("back", "戻る")), enter(tr("go there", "移動")), self.conversation
        if self.active is not self.choices:
            own = ("edit_entry", "remove_entry") if self.active is self.action else ()
            return [
                go if self.active is self.agents else enter(tr("open", "開く")),
                *self.hints_for(*own, "row_action", "row_memo"),
                back,
            ]
        if self.writing_memo:
            return writing_hints()
        if not talk:
            reword = ["reword"] * bool(self.view and self.view.action)
            keys = self.hints_for("talk", "memo", "skip", "browse", "palette", *reword, "help")
            return [go, *keys] if self.board_is_open else keys
        return [*[back] * bool(talk.earlier), *self.hints_for("memo", "skip", "later", "browse", "palette", "help")]

    def activate(self, pane: Rows) -> None:
        pane = self.choices if pane is self.agents and (self.board_is_open or not pane.rows) else pane
        if pane is not self.active:
            for each in (self.active, pane):
                each.set_class(each is pane, "active")
                each.refresh(layout=True)
            self.active, self.tab = pane, ACTION_PANE if pane is self.action else MAIN_SCREEN
            self.main.set_class(pane is self.choices, "active")
            self.summary.styles.display = None if pane is self.choices else "none"
            self.show_titles()

    async def press(self, event: events.Key) -> None:
        order, key = [self.choices, self.action, self.hotspots, self.requests], event.key
        order += [self.agents] * (bool(self.agents.rows) and not self.board_is_open)
        if self.active not in order:
            self.activate(self.choices)
        if key in ("tab", "shift+tab"):
            self.activate(order[(order.index(self.active) + (1 if key == "tab" else -1)) % len(order)])
        elif self.active is not self.choices and self._press_in_a_pane(key):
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
            self.guarded_until = 0
            if self.board_is_open:
                self.agents.steer(key)
            else:
                self.choices.steer(key)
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
            self.open_row(self.active, row)
        return key in ("escape", "enter") or self.active.steer(key)

    def _pick(self) -> None:
        """A spare Enter after a save must not land in an agent's pane, where it would approve a command."""
        if time.monotonic() < self.guarded_until:
            return
        if self.conversation and self.choices.row:
            self.start(self.check_ins.pick(self.conversation, self.choices.cursor))
        elif row := self.row:
            self.open_row(self.agents, row)

    def _switched(self, kind: DraftKind) -> None:
        self.writing_memo = kind == "memo"
        self.activate(self.choices)
        self.show_titles()
