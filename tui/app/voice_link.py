"""The app's side of a model voice: starting it when the user engages, streaming, and letting it rest."""

import asyncio
import time
from datetime import datetime
from typing import TYPE_CHECKING

from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr

if TYPE_CHECKING:
    from tui.app.session import Session
    from tui.base.settings import Model
    from tui.checkin.state import CheckIn
    from tui.checkin.voice import Reply, Voice
    from tui.voices.backends import Usage

_RESTS_AFTER = 120.0
_FRAME = 0.04


class VoiceLink:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.preview: str | None = None
        self.replies = 0
        self.usage = ""
        """Of the check-in on the screen."""
        self._voice: Voice | None = None
        self._made_for: object = None
        self._asking: asyncio.Future[Reply] | None = None
        self._failed_at: datetime | None = None
        self._used: list[Usage] = []
        self._last_used = 0.0
        self._drawing: asyncio.TimerHandle | None = None

    def _is_on(self, check_in: "CheckIn | None") -> bool:
        """The built-in voice also finishes a check-in in which the model has failed."""
        failed = check_in is not None and check_in.at == self._failed_at
        return self._session.app.settings.model.backend != "builtin" and not failed

    async def _current(self, model: "Model") -> "Voice":
        desk = self._session.desk
        persona = await off_loop(lambda: desk.cache.persona)

        def make() -> "Voice":
            from tui.companion.model.sharing import SharedKnowledge
            from tui.voices.backends import open_backend
            from tui.voices.model import ModelVoice

            backend = open_backend(model, persona.model)
            return ModelVoice(backend, persona, desk.root, SharedKnowledge(desk), self._used.append)

        if self._made_for != (model, persona):
            voice = await off_loop(make)
            if self._made_for != (model, persona):
                old, self._voice, self._made_for = self._voice, voice, (model, persona)
                await old.rest() if old else None
        self._last_used = time.monotonic()
        assert self._voice
        return self._voice

    async def prepare(self, check_in: "CheckIn | None") -> None:
        if self._is_on(check_in):
            await (await self._current(self._session.app.settings.model)).prepare(check_in)

    async def reply(self, check_in: "CheckIn") -> "Reply | None":
        """None when there is no model, nothing for it to say, or it failed or was interrupted."""
        from tui.voices.forms import form_after

        # Nothing is awaited before the preview is up, or a redraw would flash choices that are about to change.
        if not (self._is_on(check_in) and form_after(check_in)):
            return None
        self._asking = asking = asyncio.ensure_future(self._ask(self._session.app.settings.model, check_in))
        self.preview = ""
        self._session.redraw()
        try:
            await asyncio.wait([asking])
            return None if asking.cancelled() else asking.result()
        except Problem as problem:
            self._failed_at = check_in.at
            carry_on = tr(". The built-in voice carries on.", "。内蔵の話し手で続けます。")
            self._session.app.say(f"{problem}{carry_on}", bad=True)
            return None
        finally:
            asking.cancel()
            self._asking = None
            self.replies += 1
            self._session.app.spawn(self._count(check_in.at))

    async def _ask(self, model: "Model", check_in: "CheckIn") -> "Reply":
        voice = await self._current(model)
        return await voice.reply(check_in, await off_loop(self._session.desk.scene), self._streamed)

    def _streamed(self, text: str) -> None:
        self.preview = text
        self._drawing = self._drawing or asyncio.get_running_loop().call_later(_FRAME, self._draw)

    def _draw(self) -> None:
        self._drawing = None
        self._session.redraw()

    async def _count(self, at: datetime) -> None:
        from tui.companion.model import usage

        used, self._used[:] = usage.total(self._used), []

        def record() -> str:
            usage.record(at, used)
            return usage.in_words(usage.by_day().get(at.astimezone().date(), {}).get(at, used))

        if used.requests:
            self.usage = await off_loop(record)
            self._session.redraw()

    def interrupt(self) -> bool:
        return self._asking is not None and self._asking.cancel()

    async def rest(self, *, if_idle: bool = False) -> None:
        if self._voice and self._last_used and not (if_idle and time.monotonic() - self._last_used < _RESTS_AFTER):
            self._last_used = 0
            await self._voice.rest()
