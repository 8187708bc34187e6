"""What is typed on the main screen: an answer or a memo. Until it is safely stored, it is a draft on disk."""

import asyncio
import time
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tui.base.plain import number_in
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin import commands

if TYPE_CHECKING:
    from tui.app.main import Itako
    from tui.companion.checkin.view import Conversation

ARRIVAL_GUARD = 1.5
"""Seconds in which Enter alone does not answer a question that came by itself."""
_DRAFT_DELAY = 0.25


class Composer:
    def __init__(self, app: "Itako") -> None:
        self._app = app
        self._texts = {"answer": "", "memo": ""}
        """The draft that is not in the box is here."""
        self._on_their_way: list[tuple[str, str]] = []
        self._stored = dict(self._texts)
        self._storing, self._in_order = asyncio.Lock(), asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._guarded_until = 0.0
        self._began_unasked = False

    @property
    def _kind(self) -> str:
        return "memo" if self._app.home.writing_memo else "answer"

    async def restore(self) -> None:
        """Take up the drafts of the last run, and a memo that the command could not write."""
        from tui.companion.checkin.drafts import drafts_of

        async with self._storing:
            drafts = await off_loop(drafts_of(self._app.root).read)
            for kind, text in (("answer", drafts.answer), ("memo", drafts.memo)):
                if text != self._stored[kind]:
                    self.give_back(text.removeprefix(self._stored[kind]).strip("\n"), kind)
                    self._stored[kind] = text

    def give_back(self, text: str, kind: str = "answer") -> None:
        if text:
            box = self._app.home.box
            present = box.text if kind == self._kind else self._texts[kind]
            self._texts[kind] = "\n".join(filter(None, (text, present)))
            if kind == self._kind:
                box.put(self._texts[kind])
            self._changed()

    def question_arrived(self, *, first: bool) -> None:
        self._guarded_until = time.monotonic() + ARRIVAL_GUARD
        self._began_unasked = first and bool(self._app.home.box.text) and self._kind == "answer"

    def engaged(self) -> None:
        self._guarded_until = 0
        self._app.session.engaged()

    def typed(self) -> None:
        self._began_unasked &= bool(self._app.home.box.text)
        if self._kind == "answer" and self._app.home.box.text:
            self._app.session.engaged()
        self._changed()

    def open_memo(self) -> None:
        self._switch(memo=True)
        self._app.spawn(self.restore())

    def escape(self) -> None:
        session = self._app.session
        if self._kind == "memo":
            self._switch(memo=False)
        elif not session.interrupt():
            self._app.spawn(self._step_back())

    def send(self) -> None:
        home, session, kind = self._app.home, self._app.session, self._kind
        if home.box.text.strip():
            self._on_their_way.append(sent := (kind, home.box.take()))
            unasked, self._began_unasked = self._began_unasked, False
            self._app.spawn(self._deliver(sent, unasked, session.replies))
        elif kind == "answer" and home.choices.row and session.conversation and time.monotonic() > self._guarded_until:
            self._app.spawn(self._pick(session.conversation, home.choices.cursor))
        self._switch(memo=False)

    async def _deliver(self, sent: tuple[str, str], unasked: bool, replies: int) -> None:
        (kind, text), session = sent, self._app.session

        def taken() -> None:
            self._on_their_way[:] = [each for each in self._on_their_way if each is not sent]
            self._changed()

        try:
            if kind == "memo":
                await session.apply(commands.Memo(text))
                taken()
                return
            async with self._in_order:
                await session.started.wait()
                number = number_in(text) is not None
                if number and replies != session.replies:
                    raise Problem(
                        tr(
                            "Here are the choices; Enter sends your number.",
                            "選択肢が出ました。この番号でよければ Enter を押してください。",
                        )
                    )
                asked = session.conversation if number or not unasked else None
                await session.answer(commands.Answer(text, asked.id if asked else ""), taken)
        except Problem:
            if kind == "memo":
                self._switch(memo=True)
            self.give_back(text, kind)
            taken()
            raise

    async def _pick(self, shown: "Conversation", index: int) -> None:
        async with self._in_order:
            now = self._app.session.conversation
            # Else a second Enter on a question that has gone.
            if now and (now.earlier, now.question, now.details) == (shown.earlier, shown.question, shown.details):
                await self._app.session.answer(commands.Pick(index, shown.id))

    async def _step_back(self) -> None:
        async with self._in_order:
            await self._app.session.apply(commands.Back())

    def _switch(self, *, memo: bool) -> None:
        home = self._app.home
        if memo != home.writing_memo:
            self._texts[self._kind] = home.box.text
            home.writing_memo = memo
            home.box.put(self._texts[self._kind])
            home.activate(home.choices)
            home.show_titles()

    def _changed(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_DRAFT_DELAY, lambda: self._app.spawn(self.store()))

    async def store(self) -> None:
        async with self._storing:
            self._timer = None
            await off_loop(partial(self._write, self._drafts()))

    def store_now(self) -> None:
        """After a crash, when no loop is running."""
        self._write(self._drafts())

    def _drafts(self) -> dict[str, str]:
        self._texts[self._kind] = self._app.home.box.text
        return {
            kind: "\n".join(filter(None, (*(sent for of, sent in self._on_their_way if of == kind), text)))
            for kind, text in self._texts.items()
        }

    def _write(self, drafts: dict[str, str]) -> None:
        from tui.companion.checkin.drafts import drafts_of

        if changes := {kind: text for kind, text in drafts.items() if text != self._stored[kind]}:
            file = drafts_of(self._app.root)
            file.update(lambda old: replace(old, **changes))
            self._stored = self._stored if file.problem else drafts
