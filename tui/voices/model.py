"""A model as the voice."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from tui.base.threads import off_loop
from tui.checkin.state import CheckIn
from tui.checkin.voice import Reply, Scene
from tui.records.persona import Persona
from tui.voices.backends import Backend, Json, Prompt, PromptCut, Usage
from tui.voices.form import SCHEMA, Said, read_said
from tui.voices.prompting import BUDGET, Knowledge, Request, system_text
from tui.voices.replies import heard_draft, interpret

_ABOUT_CANDIDATES = r"(?i)候補|candidates\b|backlog|(?:kept|saved|parked) for later"


def prompt_for(
    check_in: CheckIn, scene: Scene, knowledge: Knowledge, budget: int = BUDGET, look_up: str = ""
) -> tuple[Prompt, Request]:
    system = system_text(scene.persona, scene.chart.path.parent, budget)
    room = budget - len(system.encode()) - system.count("\n") - system.count('"')
    request = Request(check_in, heard_draft(check_in), scene.chart, knowledge, room, look_up)
    return Prompt(system, request.text, SCHEMA), request


async def prepare(backend: Backend, persona: Persona, root: Path) -> None:
    """Not with the server's own budget: asking for that is a request, and no back end that prepares has one."""
    await backend.prepare(await off_loop(lambda: system_text(persona, root, BUDGET)), SCHEMA)


async def reply(
    backend: Backend,
    check_in: CheckIn,
    scene: Scene,
    knowledge: Knowledge,
    preview: Callable[[str], None],
    used: Callable[[Usage], None],
) -> Reply:
    """One request, and at most one more: for records that the model needs, or to fit a smaller context."""

    def on_partial(partial: Json) -> None:
        if isinstance(say := partial.get("say"), str):
            preview(say)

    async def ask(look_up: str = "") -> tuple[Said, Request]:
        budget = await _budget(backend)
        prompt, request = await off_loop(lambda: prompt_for(check_in, scene, knowledge, budget, look_up))
        return read_said(await backend.ask(prompt, on_partial, used)), request

    turn = check_in.turns[-1]
    if turn.typed and re.search(_ABOUT_CANDIDATES, turn.said):
        check_in = _asking_for_candidates(check_in)
    try:
        said, request = await ask()
    except PromptCut:
        said, request = await ask()
    else:
        wants_more = said.look_up.strip() or (said.wants_candidates and not check_in.draft.asked_for_candidates)
        # A turn that settles the action needs no records, which keeps a three-answer check-in within three requests.
        if turn.typed and wants_more and not interpret(said, check_in, scene.chart, request).draft.action:
            check_in = _asking_for_candidates(check_in) if said.wants_candidates else check_in
            said, request = await ask(said.look_up.strip()[:100])
    return interpret(said, check_in, scene.chart, request)


def _asking_for_candidates(check_in: CheckIn) -> CheckIn:
    *earlier, turn = check_in.turns
    turn = replace(turn, draft=replace(turn.draft, asked_for_candidates=True))
    return replace(check_in, draft=replace(check_in.draft, asked_for_candidates=True), turns=(*earlier, turn))


async def _budget(backend: Backend) -> int:
    return min(BUDGET, await backend.prompt_room() or BUDGET)
