"""From `ask` to the request's arrival at a loopback server. The `claude` rows need the real command."""

import asyncio
import os
import shutil
import statistics
import time

from tests.benchmarks.harness import Row
from tests.support.home import OUTER_ENVIRONMENT
from tests.support.model_server import ModelServer, Reply
from tests.voices.backends.contract import ANSWER, PROMPT
from tui.base.settings import Model
from tui.voices.backends import open_backend

TYPICAL = PROMPT._replace(system=PROMPT.system * 200, user=PROMPT.user * 300)
TYPING_SECONDS = 1.5


def ignore(_):
    pass


async def delays(server, model, *, prepared, rounds=5):
    backend, taken = open_backend(model, ""), []
    for _ in range(rounds):
        if prepared:
            await backend.prepare(TYPICAL.system, TYPICAL.schema)
            await asyncio.sleep(TYPING_SECONDS)
        start = time.monotonic()
        await backend.ask(TYPICAL, ignore, ignore)
        taken.append((server.requests[-1].arrived - start) * 1000)
        await backend.rest()
    return taken


async def streaming(server, model, characters):
    server.replies = lambda _: Reply(value={"say": "あ" * characters}, piece=2)
    start = time.monotonic()
    await open_backend(model, "").ask(TYPICAL, ignore, ignore)
    return (time.monotonic() - start) * 1000


def rows(home):
    with ModelServer(lambda _: ANSWER) as server:
        os.environ.update(server.environment())
        models = [Model(backend=name, name="some-model", base_url=server.url) for name in ("anthropic", "openai")]
        if claude := shutil.which(OUTER_ENVIRONMENT.get("ITAKO_TEST_CLAUDE") or "claude"):
            (home / "claude").symlink_to(os.path.realpath(claude))
            os.environ["PATH"] = f"{home}{os.pathsep}{os.environ['PATH']}"
            models.append(Model(backend="claude-code"))
            cold = asyncio.run(delays(server, models[-1], prepared=False))
            yield Row("claude-code: ask to request, not prepared", statistics.median(cold))
        text = len((TYPICAL.system + TYPICAL.user).encode())
        for model in models:
            first, *later = asyncio.run(delays(server, model, prepared=True))
            yield Row(f"{model.backend}: ask to request, the first", first)
            yield Row(f"{model.backend}: ask to request, later ones", statistics.median(later), most=100)
            yield Row(f"{model.backend}: request beyond the prompt's text", server.requests[-1].size - text, "bytes")
        short, long = (asyncio.run(streaming(server, models[1], size)) for size in (3000, 30_000))
        yield Row("openai: a reply of 30,000 characters with previews", long, "ms", "3,000", short, most=12)
