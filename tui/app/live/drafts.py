"""Keeping what the user has typed on disk, until it is stored somewhere better."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tui.app.contract import Context, DraftKind, TextReturned
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin.drafts import Drafts, OwnDrafts, joined

_DELAY = 0.25


class LiveDrafts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._file = OwnDrafts(context.root)
        self._in_the_box: dict[DraftKind, str] = {"answer": "", "memo": ""}
        self._returned = dict(self._in_the_box)
        self._held: dict[object, tuple[DraftKind, str]] = {}
        self._storing = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None

    def keep(self, kind: DraftKind, text: str) -> None:
        if text != self._in_the_box[kind]:
            self._in_the_box[kind] = text
            self._changed()

    @contextmanager
    def holding(self, kind: DraftKind, text: str) -> Iterator[Callable[[str], None]]:
        key = object()

        def hold(text: str) -> None:
            self._held[key] = kind, text
            self._changed()

        hold(text)
        try:
            yield hold
        except Exception:
            self.give_back(*self._held.pop(key))
            raise
        del self._held[key]  # Not when quitting cancels the work: the text is then stored with the rest.
        self._changed()

    def give_back(self, kind: DraftKind, text: str) -> None:
        if text:
            self._returned[kind] = joined(self._returned[kind], text)
            self._context.post(TextReturned())
            self._changed()

    def take_returned(self, kind: DraftKind) -> str:
        text, self._returned[kind] = self._returned[kind], ""
        return text

    async def take_up(self, *, tell: bool = False) -> None:
        async with self._storing:
            await off_loop(self._file.take_up)
            left = self._file.claim()
            self.give_back("answer", left.answer)
            self.give_back("memo", left.memo)
        if tell and left.memo:
            key = self._context.keys.hint("memo")
            self._context.say(tr(f"An unsent memo is waiting: {key}.", f"書きかけのメモがあります（{key}）。"))

    async def store(self) -> None:
        async with self._storing:
            if self._timer:
                self._timer.cancel()
            self._timer, drafts = None, self._drafts()
            with suppress(Problem):  # The next change tries again, and quitting prints what is left.
                await off_loop(lambda: self._file.write(drafts))

    def close(self) -> None:
        """Once the loop has stopped."""
        with suppress(Problem):
            self._file.close(self._drafts())

    def unstored(self) -> list[str]:
        now, stored = self._drafts(), self._file.stored
        return [text for text, kept in ((now.answer, stored.answer), (now.memo, stored.memo)) if text not in kept]

    def _drafts(self) -> Drafts:
        def text(kind: DraftKind) -> str:
            held = (text for of, text in self._held.values() if of == kind)
            return joined(*held, self._returned[kind], self._in_the_box[kind])

        return Drafts(text("answer"), text("memo"))

    def _changed(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_DELAY, lambda: self._context.start(self.store()))
