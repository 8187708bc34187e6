"""Asking, showing, copying and editing, for a screen's actions and for tabs. All of it is for the UI thread."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from textual.app import App, SuspendNotSupported
from textual.content import Content

from tui.app.contract import Context, Drafts
from tui.app.screens.base import BaseScreen
from tui.app.screens.dialog_screens import Picker, Reader, Writer
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import line, paragraphs
from tui.base.plain import visible
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr

T = TypeVar("T")
_LIVE_LINES = 20_000


class Dialogs:
    def __init__(self, app: App[Any], context: Context, drafts: Drafts) -> None:
        self._app, self.context, self._drafts = app, context, drafts
        self._unsent: dict[tuple[str, str], str] = {}

    async def open(self, screen: BaseScreen[T]) -> T | None:
        self._app.push_screen(screen)
        await screen.closed.wait()
        return screen.result

    async def ask(
        self, question: str, choices: Sequence[str | Content], cursor: int = 0, *, numbered: bool = True
    ) -> int | None:
        """The index of the user's pick, or None. The question may have several lines, and is shown whole."""
        return await self.open(Picker(self.context, question, choices, cursor, numbered))

    async def write(self, question: str, save: Callable[[str], Awaitable[T]], text: str = "") -> T | None:
        """Have the user write a text, and `save` it. After a Problem or Esc, the same dialog has their words again.

        What they have written when the app ends, or the dialog fails, becomes the memo draft.
        """
        key, problem = (question, text), ""
        with self._drafts.holding("memo", "") as hold:

            def changed(written: str) -> None:
                self._unsent[key] = written
                hold("" if written == text else written)

            while True:
                changed(self._unsent.get(key, text))
                writer = Writer(self.context, question, self._unsent[key], changed)
                writer.say(problem, bad=True)
                if (written := await self.open(writer)) is None:
                    if writer.failed and self._unsent[key] != text:
                        self._drafts.give_back("memo", self._unsent.pop(key))
                    return None
                try:
                    saved = await save(written)
                except Problem as refused:
                    problem = str(refused)
                else:
                    self._unsent.pop(key, None)
                    return saved

    async def read(self, load: Callable[[], Document], row: Row | None = None) -> None:
        """Show a text of any size until it is closed. The screen opens at once, and `load` runs on a thread."""
        self._app.push_screen(reader := Reader(self.context, row))
        try:
            title, (blocks, top) = await off_loop(lambda: ((document := load()).title, document.blocks()))
        except Exception:
            reader.close()
            raise
        reader.pager.border_title = line(title)
        reader.pager.show(blocks, top)
        await reader.closed.wait()

    async def live(self, title: str, job: Callable[[Callable[[str], None]], Awaitable[T]]) -> T | None:
        """Show output as it comes. `job` gets a function to add text with, from any thread.

        Closing the screen cancels the job and gives None. After the job has ended, the screen stays until it is closed.
        """
        reader, loop, chunks = Reader(self.context), asyncio.get_running_loop(), list[str]()
        reader.pager.border_title = line(title)
        shown, unfinished = paragraphs(""), ""

        def draw() -> None:
            nonlocal shown, unfinished
            text = unfinished + "".join(chunks.pop(0) for _ in range(len(chunks)))
            shown = (shown[:-1] + paragraphs(text))[-_LIVE_LINES:]
            unfinished = str(shown[-1].text)
            reader.pager.show(shown, None)

        def add(text: str) -> None:
            chunks.append(text)
            if len(chunks) == 1:
                loop.call_soon_threadsafe(loop.call_later, 0.05, draw)

        async def run() -> T | None:
            try:
                return await job(add)
            except Problem as problem:
                reader.say(str(problem), bad=True)
                return None

        running = asyncio.ensure_future(run())
        try:
            await self.open(reader)
            return running.result() if running.done() else None
        finally:
            running.cancel()

    async def copy(self, text: str) -> None:
        """Made harmless first: it will be pasted into a terminal or to an agent."""
        from tui.companion.notices import clipboard

        self._app.copy_to_clipboard(safe := visible(text))
        await off_loop(lambda: clipboard.copy(safe))
        self.context.say(tr("Copied.", "コピーしました。"))

    def edit(self, path: Path) -> None:
        """Hand the terminal to the user's editor until it exits."""

        def edit() -> bool:
            try:
                click.edit(filename=os.path.abspath(path))
            except click.ClickException:
                return False
            return True

        if not self.in_the_terminal(edit):
            raise Problem(tr("the editor failed; check $EDITOR", "エディタが失敗しました。$EDITOR を確認してください"))

    def in_the_terminal(self, job: Callable[[], T]) -> T | None:
        """The job must not raise: Textual would not take the terminal back."""
        try:
            with self._app.suspend():
                return job()
        except SuspendNotSupported:
            return None
