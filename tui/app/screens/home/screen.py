"""The main screen's actions. It lies under every other screen, so it also has those that work everywhere.

Each imports its dialogs when it is used, since the first paint must not wait for them.
"""

from collections.abc import Awaitable, Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from tui.app.actions import ACTION_PANE, ACTIONS, BY_NAME, MAIN_SCREEN, bindings
from tui.app.screens.base import BaseScreen
from tui.app.screens.home.keys import HomeKeys
from tui.app.widgets.rows import Row, Rows
from tui.base import clock
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin import commands

if TYPE_CHECKING:
    from tui.app.screens.dialogs import Dialogs


class Home(HomeKeys):
    BINDINGS = bindings(
        action
        for action in ACTIONS
        if action.name != "quit" and (not action.tabs or {MAIN_SCREEN, ACTION_PANE} & set(action.tabs))
    )
    _last_tab = "history"

    @cached_property
    def dialogs(self) -> "Dialogs":
        from tui.app.screens.dialogs import Dialogs

        return Dialogs(self.app, self.context, self.drafts)

    @property
    def _top(self) -> BaseScreen[Any]:
        return cast(BaseScreen[Any], self.app.screen)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tabs = BY_NAME[action].tabs if action in BY_NAME else ()
        return not tabs or (self._top is self and self.tab in tabs)

    def open_row(self, pane: Rows, row: Row) -> None:
        """A request or a hotspot opens in its browse tab, where its keys are."""
        from tui.app.screens.entries import entry_page
        from tui.companion.sessions.panes import jump_to

        if pane is self.agents:
            self.start(off_loop(lambda: jump_to(row.data)))
        elif pane is self.requests:
            self._browse("cowork", row.data.title, row.key)
        elif pane is self.hotspots:
            self._browse("ledger", row.data.path)
        else:
            self.start(self.dialogs.read(lambda: entry_page(row.data), row))

    def action_talk(self) -> None:
        self._come_to_the_front()
        self._apply(commands.Talk())

    def action_memo(self) -> None:
        self._come_to_the_front()
        self.composer.switch("memo")
        self.start(self.drafts.take_up())

    def action_skip(self) -> None:
        if self.writing_memo and self._top is self:
            self.composer.send(self.seen)
        else:
            self._apply(commands.Skip())

    def action_later(self) -> None:
        self._apply(commands.Later())

    def action_undo(self) -> None:
        if (top := self._top).box and (top.box.text or (top is self and self.writing_memo)):
            top.box.undo()
            top.typed()
        else:
            self._come_to_the_front()
            self._apply(commands.Undo())

    def action_row_action(self) -> None:
        command = commands.SetAction(*self._words_of_the_row())
        self._come_to_the_front()
        self._apply(command)

    def action_row_memo(self) -> None:
        self._apply(commands.Memo(*self._words_of_the_row()))

    def action_edit_entry(self) -> None:
        from tui.app.screens.entries import edit_entry

        if self.row and self.row.data.part == "next":
            self.action_reword()
        else:
            self.start(edit_entry(self.dialogs, self.row))

    def action_reword(self) -> None:
        from tui.app.screens.entries import reword

        self.start(reword(self.dialogs, self.check_ins, self.view.action if self.view else None))

    def action_put_back(self) -> None:
        from tui.app.screens.entries import settle_vanished

        self.start(settle_vanished(self.dialogs, self.check_ins, self.view.vanished if self.view else ()))

    def action_remove_entry(self) -> None:
        from tui.app.screens.entries import remove_entry

        self.start(remove_entry(self.dialogs, self.row))

    def action_browse(self) -> None:
        if any(cast(BaseScreen[Any], screen).tab for screen in self.app.screen_stack[1:]):
            self._come_to_the_front()
        else:
            self._browse(self._last_tab)

    def action_open_tab(self, tab: str) -> None:
        self._browse(tab)

    def action_away(self) -> None:
        from tui.companion.away import go_away

        def save(text: str) -> Awaitable[str]:
            return off_loop(lambda: go_away(self.context.root, [text], clock.now()))

        question = tr(
            "Until when? For example: fri, tomorrow 15:00, or 8/13 ~ 8/16",
            "いつまで不在ですか？ 例: 金曜、明日 15時、8/13 〜 8/16",
        )
        self.start(self._tell(lambda: self.dialogs.write(question, save)))

    def action_come_back(self) -> None:
        from tui.companion.away import come_back

        self.start(self._tell(lambda: off_loop(lambda: come_back(self.context.root, clock.now()))))

    def action_voice(self) -> None:
        from tui.app.screens.preferences import choose_voice

        self.start(choose_voice(self.dialogs, self.check_ins.prompt))

    def action_persona(self) -> None:
        from tui.app.screens.preferences import choose_persona

        self.start(choose_persona(self.dialogs))

    def action_share(self) -> None:
        from tui.app.screens.preferences import choose_shared

        self.start(choose_shared(self.dialogs))

    def action_prompt(self) -> None:
        from tui.app.screens.preferences import show_prompt

        self.start(show_prompt(self.dialogs, self.check_ins.prompt))

    def action_usage(self) -> None:
        from tui.app.screens.preferences import show_usage

        self.start(show_usage(self.dialogs))

    def action_theme(self) -> None:
        from tui.app.screens.preferences import choose_theme

        self.start(choose_theme(self.dialogs, self.app.available_themes, self.app.theme))

    def action_palette(self) -> None:
        from tui.app.screens.help import pick_action

        async def perform(top: BaseScreen[Any]) -> None:
            if action := await pick_action(self.dialogs, top.tab):
                await top.perform(lambda binding: binding.id == action.name)

        self.start(perform(self._top))

    def action_tmux(self) -> None:
        from tui.app.screens.help import show_tmux_lines

        self.start(show_tmux_lines(self.dialogs))

    def action_help(self) -> None:
        from tui.app.screens.help import help_page

        self.start(self.dialogs.read(lambda: help_page(self.context.keys)))

    def _apply(self, command: commands.Command) -> None:
        self.start(self.check_ins.apply(command))

    async def _tell(self, work: Callable[[], Awaitable[str | None]]) -> None:
        if said := await work():
            self.context.say(said)

    def _come_to_the_front(self) -> None:
        for screen in self.app.screen_stack[1:2]:
            cast(BaseScreen[Any], screen).close()
        self.activate(self.choices)

    def _browse(self, tab: str, query: str = "", opens: Hashable = None) -> None:
        from tui.app.screens.browse import Browse

        def switched(tab: str) -> None:
            self._last_tab = tab

        if self._top is not self or not query:
            self._come_to_the_front()
        self.app.push_screen(Browse(self.dialogs, switched, tab, query, opens))

    def _words_of_the_row(self) -> tuple[str, str]:
        if not ((row := self._top.row) and (text := row.said())):
            raise Problem(
                tr(
                    "Move to a row first: Tab goes through the panes.",
                    "先に行を選んでください。Tab でペインを移れます。",
                )
            )
        return text, str(row.project.main) if row.project else ""
