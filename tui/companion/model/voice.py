"""The chosen model, as the service uses it: opened on use, and again when the settings or the persona change."""

import json
import threading
from collections.abc import Callable
from datetime import datetime

from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.checkin.state import CheckIn
from tui.checkin.voice import Reply, Scene
from tui.companion.chart_cache import ChartCache
from tui.companion.model import usage
from tui.companion.model.sharing import SharedKnowledge
from tui.companion.recalling import Recall
from tui.insight.activity import Activity
from tui.voices import backends, model
from tui.voices.backends import Backend, Usage


class ModelVoice:
    def __init__(self, cache: ChartCache, recall: Recall) -> None:
        self._cache, self._recall = cache, recall
        self.activity: Activity | None = None
        self.failed_at: datetime | None = None
        """The time of the check-in that the built-in voice is to finish."""
        self.kept_back: tuple[str, ...] = ()
        self._opened: tuple[object, Backend] | None = None
        self._opening = threading.Lock()
        self._used: tuple[datetime | None, Usage] = None, Usage()

    def usage_at(self, check_in_at: datetime | None) -> str:
        at, used = self._used
        return usage.in_words(used) if at == check_in_at and used.requests else ""

    async def warm(self) -> None:
        await (await self._backend()).warm()

    async def prepare(self) -> None:
        await model.prepare(await self._backend(), await off_loop(lambda: self._cache.persona), self._cache.root)

    async def reply(self, check_in: CheckIn, scene: Scene, preview: Callable[[str], None]) -> Reply:
        knowledge, spent = self._knowledge(), list[Usage]()
        try:
            return await model.reply(await self._backend(), check_in, scene, knowledge, preview, spent.append)
        except Problem as problem:
            self.failed_at = check_in.at
            raise Problem(
                f"{problem}{tr('. The built-in voice carries on.', '。内蔵の話し手で続けます。')}"
            ) from problem
        finally:
            self.kept_back = knowledge.kept_back
            if spent:
                before = [self._used[1]] if self._used[0] == check_in.at else []
                self._used = check_in.at, usage.total([*before, *spent])
                await off_loop(lambda: usage.record(check_in.at, usage.total(spent)))

    async def rest(self) -> None:
        if self._opened:
            await self._opened[1].rest()

    def shown_prompt(self, check_in: CheckIn, scene: Scene) -> str:
        prompt = model.prompt_for(check_in, scene, self._knowledge())[0].as_sent()
        user = json.dumps(json.loads(prompt.user), ensure_ascii=False, indent=1)
        return f"# system\n{prompt.system}\n\n# user\n{user}\n\n# schema\n{json.dumps(prompt.schema)}"

    def _knowledge(self) -> SharedKnowledge:
        return SharedKnowledge(self._cache.root, self._cache.settings, self.activity, self._recall)

    async def _backend(self) -> Backend:
        def current() -> tuple[Backend, Backend | None]:
            with self._opening:
                wanted, old = (self._cache.settings.model, self._cache.persona.model), self._opened
                if old and old[0] == wanted:
                    return old[1], None
                self._opened = wanted, backends.open_backend(*wanted)
                return self._opened[1], old and old[1]

        backend, replaced = await off_loop(current)
        if replaced:
            await replaced.rest()
        return backend
