"""What the main screen shows. Each widget is touched only when its part has changed, so idling paints only the time."""

import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tui.app import contract
from tui.app.contract import Context, Seen, ViewChanged
from tui.app.screens import panes
from tui.app.screens.base import BaseScreen
from tui.app.widgets.bar import Bar
from tui.app.widgets.box import Box
from tui.app.widgets.choices import Choices
from tui.app.widgets.pager import Pager
from tui.app.widgets.rows import Rows
from tui.app.widgets.text import MUTED, NOTICE, line
from tui.base import clock
from tui.base.words import count, tr
from tui.records.chart.entries import Entry, tidy

if TYPE_CHECKING:
    from tui.companion.checkin.view import Conversation, View

ARRIVAL_GUARD = 1.5
"""Seconds in which Enter alone does nothing to what has come up under it unasked."""
_MOST_PROBLEMS = 4


class HomeLayout(BaseScreen[None]):
    box: Box

    def __init__(self, context: Context, action: Entry | None) -> None:
        super().__init__(context)
        self.box, self.top, self.talk = Box(tidy), Bar(id="top"), Pager(id="talk")
        self.choices = Choices(wrap=2, id="choices", classes="active")
        self.action = Rows(wrap=1, id="action", classes="side")
        self.hotspots, self.requests = Rows(id="hotspots", classes="side"), Rows(id="requests", classes="side")
        self.agents, self._agents_line, self._progress = (
            Rows(whole=True, id="agents"),
            Bar(id="line"),
            Bar(id="progress"),
        )
        inside = self._progress, self._agents_line, self.agents, self.talk, self.choices, self.box
        self.main = Vertical(*inside, id="main", classes="active")
        self.active: Rows = self.choices
        """The pane that the arrow keys are in. The choices stand for the whole main pane."""
        self.summary, self._problems = Static(id="summary"), Static(id="problems")
        self.view: View | None = None
        self.preview: str | None = None
        self.seen = Seen()
        self.writing_memo = False
        self.guarded_until = 0.0
        self._chart = panes.FromChart(action)
        self._choices_of: tuple[object, ...] = ()
        self._board: contract.BoardChanged | None = None
        self._offers: Sequence[str] = ()
        self._subtitles: dict[Widget, str] = {}
        self._problem_lines: dict[str, Sequence[str]] = {"vanished": []}

    @property
    def conversation(self) -> "Conversation | None":
        return self.view.conversation if self.view else None

    @property
    def board_is_open(self) -> bool:
        """Whether the board is what the main pane shows, and so takes its arrow keys and Enter."""
        return bool(self.agents.rows) and not (self.conversation or self.writing_memo or self.app.has_class("small"))

    def compose(self) -> ComposeResult:
        yield self.top
        sides = Vertical(self.summary, self.action, self.hotspots, self.requests, id="sides")
        yield Container(self.main, sides, id="body")
        yield self._problems
        yield from self.foot()

    def on_mount(self) -> None:
        self.top.show(lambda width: panes.top_line(clock.now(), ("", ""), Content(), width))
        self.on_settings_changed()

    def on_resize(self) -> None:
        self.show_titles()
        self._summarise()
        self._show_view()

    def on_settings_changed(self) -> None:
        self.show_titles()
        self._show_chart()

    def on_view_changed(self, changed: ViewChanged) -> None:
        was, now = self.conversation, changed.view.conversation
        self.view, self.preview, self.seen = changed.view, changed.preview, changed.seen
        is_new = changed.by_itself and now and (not was or (was.at, was.question) != (now.at, now.question))
        if is_new or (was and not now):
            self.guarded_until = time.monotonic() + ARRIVAL_GUARD
        if changed.arrived and not self.is_active:
            waiting = tr("A check-in is waiting on the main screen.", "メイン画面にチェックインが来ています。")
            self.context.say(changed.notice or waiting)
        elif changed.notice or changed.arrived:
            self.context.say(changed.notice)
        self._show_view()

    def on_announced(self, announced: contract.Announced) -> None:
        if not self.is_active:
            self.context.say(announced.text)

    def on_offers_changed(self, changed: contract.OffersChanged) -> None:
        self._offers = changed.lines
        self._show_view()

    def on_board_changed(self, changed: contract.BoardChanged) -> None:
        from tui.app.screens.session_rows import board_line, board_rows, needing

        before, self._board = self._board, changed
        # A cursor that the user has not moved stays at the top, with whoever needs them most.
        self.agents.show(board_rows(changed.live, changed.now), from_top=not self.agents.cursor)
        if changed.live:
            self._agents_line.show(partial(board_line, changed.live, changed.now))
        if not before or (needing(before.live), bool(before.live), before.finished) != (
            needing(changed.live),
            bool(changed.live),
            changed.finished,
        ):
            self.show_titles()
            self._show_view()

    def on_progress_changed(self, changed: contract.ProgressChanged) -> None:
        self._progress.display = changed.total > 0
        self._progress.show(lambda width: panes.progress(changed.done, changed.total, width))

    def on_hotspots_changed(self, changed: contract.HotspotsChanged) -> None:
        self.hotspots.show(panes.hotspot_rows(changed.spots), tr("No edits today.", "今日の編集はありません。"))
        bad = changed.bad_lines
        self._subtitle(self.hotspots, tr(f"{count(bad, 'bad line')} skipped", f"読めない行 {bad}") if bad else "")
        self._summarise()

    def on_requests_changed(self, changed: contract.RequestsChanged) -> None:
        empty = tr(
            "No requests. `itako-tui cowork new` writes one.", "依頼はありません。`itako-tui cowork new` で作れます。"
        )
        self.requests.show(panes.request_rows(changed.requests, changed.now), empty)
        self._summarise()

    def on_problems_changed(self, changed: contract.ProblemsChanged) -> None:
        if list(changed.lines) != self._problem_lines.get(changed.source, []):
            self._problem_lines[changed.source] = list(changed.lines)
            lines = list(dict.fromkeys(text for texts in self._problem_lines.values() for text in texts))
            self._problems.update(Content("\n").join(line((f"! {text}", NOTICE)) for text in lines[:_MOST_PROBLEMS]))
            self._problems.display = bool(lines)

    def show_titles(self) -> None:
        """Again whenever the language, the keys or the box's purpose changes."""
        title = tr("Agents", "エージェント") if self.board_is_open else tr("Today", "今日")
        title = tr("Check-in", "チェックイン") if self.conversation else title
        titles = {
            self.main: tr("Memo", "メモ") if self.writing_memo else title,
            self.action: tr("Next action", "次のアクション"),
            self.hotspots: tr("Hotspots today", "今日よく編集されたファイル"),
            self.requests: tr("Cowork", "依頼"),
        }
        for pane, title in titles.items():
            if pane.border_title != title:  # Setting one paints the whole pane again.
                pane.border_title = title
        self.agents.display = self.board_is_open or self.active is self.agents
        self.agents.set_class(self.active in (self.agents, self.choices), "active")
        self._agents_line.display = bool(self.agents.rows) and not self.agents.display
        self.choices.display = bool(self.choices.rows) and not self.writing_memo
        if self.writing_memo:
            self.box.suggest_use(tr("A memo for the next check-in", "次のチェックインに残すメモ"))
        else:
            anything = tr("Type whatever is on your mind", "思いついたことを、そのまま入力できます")
            self.box.suggest_use(
                (self.conversation.hint if self.preview is None else "") if self.conversation else anything
            )
        self.show_keys()

    def _show_view(self) -> None:
        if not (view := self.view):
            return
        from tui.app.screens.home import transcript
        from tui.app.screens.session_rows import needing

        talk, backend = view.conversation, self.context.settings.model.backend
        live, finished = (self._board.live, self._board.finished) if self._board else ((), ())
        voice = "" if backend == "builtin" else backend
        standing, right = transcript.standing(view), line((needing(live), f"bold {NOTICE}")) or line((voice, MUTED))
        self.top.show(lambda width: panes.top_line(view.now, standing, right, width))
        self.on_problems_changed(contract.ProblemsChanged("check-in", view.problems))
        self.on_problems_changed(contract.ProblemsChanged("vanished", transcript.vanished(view, self.context.keys)))
        if (chart := panes.FromChart(view.action, view.waiting, view.memos)) != self._chart:
            self._chart = chart
            self._show_chart()
            self.show_keys()
        since = transcript.stamp_of(view.action, view) if view.action else ""
        self._subtitle(self.action, tr(f"since {since}", f"{since}から") if since else "")
        self._subtitle(self.main, talk.usage if talk else "")
        if talk:
            self.talk.show(transcript.conversation(view, talk, self.preview), None, chat=True)
        else:
            self.talk.show(transcript.the_day(view, finished, self._offers, titled=self.board_is_open))
        self._show_choices(talk)
        self._summarise()

    def _show_choices(self, talk: "Conversation | None") -> None:
        options = talk.options if talk and self.preview is None else ()
        shown, step = tuple(row.data for row in self.choices.rows), (len(talk.earlier), talk.hint) if talk else ()
        if (options, step) != (shown, self._choices_of):
            grew = step == self._choices_of and options[: len(shown)] == shown
            self._choices_of = step
            self.choices.show(panes.choice_rows(options), from_top=not grew)
            self.show_titles()

    def _show_chart(self) -> None:
        key = self.context.keys.hint("talk")
        empty = tr(f"None yet. Set one with {key}.", f"まだありません。{key} で決められます。")
        self.action.show(panes.action_rows(self._chart), empty)
        self._summarise()

    def _subtitle(self, pane: Widget, text: str) -> None:
        if self._subtitles.get(pane, "") != text:
            self._subtitles[pane], pane.border_subtitle = text, line(text)

    def _summarise(self) -> None:
        if self.app.has_class("small"):
            width = self.app.size.width - 2
            if self.conversation:  # It needs the lines more: a save files the memos that it shows.
                text = panes.summary(self._chart._replace(waiting=()), (), (), width)
            else:
                text = panes.summary(self._chart, self.hotspots.rows, self.requests.rows, width)
            before = self.summary.content
            if not (isinstance(before, Content) and text.is_same(before)):
                self.summary.update(text, layout=text.plain.count("\n") != str(before).count("\n") or not before)
