"""What the app offers to a tab or an action: asking, showing, copying and editing. All of it is for the UI thread."""

import asyncio
import os
import shlex
import subprocess
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from textual.app import SuspendNotSupported
from textual.content import Content

from tui.app.screens.base import BaseScreen
from tui.app.screens.dialogs import Picker, Reader, Writer, document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import paragraphs
from tui.base.plain import visible
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.records.scope import Scope

if TYPE_CHECKING:
    from tui.app.main import Itako

T = TypeVar("T")
_LIVE_LINES = 20_000


class Host:
    def __init__(self, app: "Itako") -> None:
        self._app = app
        self._scope = Scope(app.settings)
        self._unsent: dict[tuple[str, str], str] = {}

    @property
    def root(self) -> Path:
        return self._app.root

    @property
    def settings(self) -> Settings:
        return self._app.settings

    @property
    def scope(self) -> Scope:
        if self._scope.settings is not self.settings:
            self._scope = Scope(self.settings)
        return self._scope

    def key(self, action: str) -> str:
        """The chord of an action, for an empty list's hint."""
        return self._app.keys.of(action) or tr("the palette", "パレット")

    def say(self, text: str) -> None:
        self._app.say(text)

    async def work(self, job: Callable[[], T]) -> T:
        """Run file work on a thread. A Problem that nobody catches is shown on the notice line."""
        return await off_loop(job)

    async def ask(self, question: str, choices: Sequence[str | Content], cursor: int = 0) -> int | None:
        """The index of the user's pick, or None. The question may have several lines, and is shown whole."""
        return await self.open(Picker(question, choices, cursor=cursor))

    async def write(self, question: str, save: Callable[[str], T], text: str = "") -> T | None:
        """Have the user write a text, and `save` it on a thread. After a Problem or Esc, their words are kept."""
        key, problem = (question, text), ""
        while True:
            writer = Writer(question, self._unsent.get(key, text))
            writer.say(problem, bad=True)
            written = await self.open(writer)
            self._unsent[key] = writer.box.text
            if written is None:
                return None
            try:
                saved = await self.work(lambda: save(self._unsent[key]))
            except Problem as refused:
                problem = str(refused)
            else:
                del self._unsent[key]
                return saved

    async def read(
        self, title: str, text: str | Callable[[], str], *, line: int = 0, diff: bool = False, row: Row | None = None
    ) -> None:
        """Show a text of any size, at `line` (from 1), until it is closed. A function is called on a thread.

        With `row`, the keys that turn a row into an action or a memo work there too.
        """
        found, top = await self.work(lambda: document(text if isinstance(text, str) else text(), line, diff=diff))
        await self.open(Reader(title, found, top, row))

    async def live(self, title: str, job: Callable[[Callable[[str], None]], Awaitable[T]]) -> T | None:
        """Show output as it comes. `job` gets a function to add text with, from any thread.

        Closing the screen cancels the job and gives None. After the job has ended, the screen stays until it is closed.
        """
        reader, loop, chunks = Reader(title, (), None), asyncio.get_running_loop(), list[str]()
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
        await self.work(lambda: clipboard.copy(safe))
        self.say(tr("Copied.", "コピーしました。"))

    def edit(self, path: Path) -> None:
        """Hand the terminal to the user's editor until it exits."""
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        try:
            with self._app.suspend():  # Through the shell, as git does: $EDITOR may carry options.
                status = subprocess.call(f"{editor} {shlex.quote(os.path.abspath(path))}", shell=True)
        except SuspendNotSupported:
            status = 1
        if status:
            raise Problem(
                tr(
                    f"{editor} failed with status {status}; check $EDITOR",
                    f"{editor} が終了コード {status} で失敗しました。$EDITOR を確認してください",
                )
            )

    async def open(self, surface: BaseScreen[T]) -> T | None:
        closed: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        self._app.push_screen(surface, lambda result: None if closed.done() else closed.set_result(result))
        return await closed
