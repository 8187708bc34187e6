"""A model as the voice."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from tui.checkin.state import CheckIn
from tui.checkin.voice import Reply, Scene
from tui.records.persona import Persona
from tui.voices.backends import Backend, Json, Prompt, Usage
from tui.voices.forms import FORMS, FormName, form_after, form_ahead
from tui.voices.prompting import Knowledge, system_text, user_text
from tui.voices.replies import interpret, read_said


def prompt_for(
    form: FormName, check_in: CheckIn, scene: Scene, knowledge: Knowledge, look_up: str | None = None
) -> Prompt:
    system = system_text(scene.persona, scene.chart.path.parent)
    found = None if look_up is None else knowledge.look_up(look_up)
    task, schema = FORMS[form]
    return Prompt(system, user_text(task, check_in, scene, knowledge, system, found), schema)


class ModelVoice:
    def __init__(
        self, backend: Backend, persona: Persona, root: Path, knowledge: Knowledge, used: Callable[[Usage], None]
    ) -> None:
        self._backend, self._persona, self._root = backend, persona, root
        self._knowledge, self._used = knowledge, used

    async def prepare(self, check_in: CheckIn | None) -> None:
        if form := form_ahead(check_in):
            system = await asyncio.to_thread(system_text, self._persona, self._root)
            await self._backend.prepare(system, FORMS[form].schema)

    async def reply(self, check_in: CheckIn, scene: Scene, preview: Callable[[str], None]) -> Reply:
        """One request, and one more when the model needs older records to answer something that the user typed."""
        form = form_after(check_in) or "talk"

        def on_partial(partial: Json) -> None:
            if isinstance(say := partial.get("say"), str):
                preview(say)

        async def ask(look_up: str | None) -> Json:
            prompt = await asyncio.to_thread(prompt_for, form, check_in, scene, self._knowledge, look_up)
            return await self._backend.ask(prompt, on_partial, self._used)

        said = read_said(await ask(None))
        # A decided action needs no records, which keeps a three-answer check-in within three requests.
        if said.look_up.strip() and (form != "next" or (said.undecided and check_in.turns[-1].choice is None)):
            said = read_said(await ask(said.look_up[:100]))
        action = check_in.answers.action or ""
        if (await asyncio.to_thread(self._knowledge.withholder))(action) != action:
            said = replace(said, opener="")  # It would ask about a placeholder.
        return interpret(form, said, check_in, scene)

    async def rest(self) -> None:
        await self._backend.rest()
