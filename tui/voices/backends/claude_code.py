"""The `claude` command as a back end: one process for each prompt, started ahead where the prompt is known."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from tui.agents.claude_code.run import ClaudeRun, checked_claude
from tui.agents.claude_code.stream import ApiEvent, Requesting, TurnResult, read_line
from tui.base.problem import Problem
from tui.base.settings import Model
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.voices.backends import failures
from tui.voices.backends.backend import MOST_STREAM_BYTES, MOST_TOKENS, Arrival, Backend, Json, Prompt
from tui.voices.backends.failures import Failure
from tui.voices.backends.messages import claude_model, take_event

MOST_PREPARED = 3
_ENVIRONMENT = {
    # Left alone it repeats a failed request many times, some of them unseen, while the user waits.
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK": "1",
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    # Attempts in all. The API does not hold a tool call to its schema, so the model gets one chance to mend it.
    "MAX_STRUCTURED_OUTPUT_RETRIES": "2",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(MOST_TOKENS),
    "CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING": "1",
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
}


class ClaudeCode(Backend):
    label = "claude"

    def __init__(self, model: Model, persona_model: str) -> None:
        super().__init__(model.timeout)
        self.destination = tr(
            "Anthropic (or the provider that your Claude Code uses), through the claude command",
            "Anthropic (または Claude Code に設定した接続先)。claude コマンド経由",
        )
        self._model = model.name or claude_model(persona_model)
        self._prepared: dict[tuple[str, str], asyncio.Future[ClaudeRun]] = {}
        self._ending: set[asyncio.Task[None]] = set()

    async def rest(self) -> None:
        while self._prepared:
            self._end(self._prepared.popitem()[1])
        if self._ending:
            await asyncio.wait(self._ending)

    async def _warm(self) -> None:
        await off_loop(checked_claude)

    async def _prepare(self, system: str, schema: Json) -> None:
        key = system, json.dumps(schema)
        starting = self._prepared[key] = self._take(*key)
        if len(self._prepared) > MOST_PREPARED:
            self._end(self._prepared.pop(next(iter(self._prepared))))
        await asyncio.shield(starting)

    async def _exchange(self, prompt: Prompt, arrival: Arrival) -> AsyncGenerator[None, None]:
        starting = self._take(prompt.system, json.dumps(prompt.schema))
        try:
            run = await asyncio.shield(starting)
            yield
            await off_loop(lambda: run.send(prompt.user))
            async with aclosing(_lines(run)) as lines:
                async for line in lines:
                    _take_line(line, arrival)
                    yield
                    if isinstance(line, TurnResult):
                        return
            said = failures.quoted(run.complaint())
            raise Failure(
                tr(
                    f"it stopped without an answer{said}; check that `claude` works by itself",
                    f"応答せずに終了しました{said}。`claude` が単独で動くか確認してください",
                )
            )
        except (TypeError, AttributeError, ValueError):
            raise failures.unreadable() from None
        finally:
            self._end(starting)

    def _take(self, system: str, schema: str) -> asyncio.Future[ClaudeRun]:
        """The prepared process for this prompt, or a new one if there is none that is still alive."""
        if starting := self._prepared.pop((system, schema), None):
            if not starting.done() or (not starting.exception() and starting.result().process.poll() is None):
                return starting
            self._end(starting)
        options = ["--include-partial-messages", "--max-turns", "2", "--json-schema", schema]
        options += [f"--model={self._model}"] if self._model else []
        return asyncio.get_running_loop().run_in_executor(
            None, lambda: ClaudeRun(*options, system=system, environment=_ENVIRONMENT)
        )

    def _end(self, starting: asyncio.Future[ClaudeRun]) -> None:
        """In the background, so that neither an answer nor Esc waits for a process to exit."""

        async def end() -> None:
            with suppress(Problem):
                await asyncio.to_thread((await starting).close)

        task = asyncio.create_task(end())
        self._ending.add(task)
        task.add_done_callback(self._ending.discard)


async def _lines(run: ClaudeRun) -> AsyncGenerator[Requesting | ApiEvent | TurnResult, None]:
    """Those that show progress. The command also prints others while it waits."""
    reader, size = asyncio.StreamReader(MOST_STREAM_BYTES), 0
    pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), run.process.stdout
    )
    try:
        async for line in reader:
            if (size := size + len(line)) > MOST_STREAM_BYTES:
                raise failures.too_long()
            if (known := read_line(line)) is not None:
                yield known
    finally:
        pipe.close()


def _take_line(line: Requesting | ApiEvent | TurnResult, arrival: Arrival) -> None:
    match line:
        case Requesting():
            arrival.requests += 1
            arrival.text, arrival.finished = "", False
        case ApiEvent(event):
            take_event(event, arrival)
        case TurnResult(failed=True):
            raise _failure(line, arrival)
        case TurnResult(text, value):
            arrival.text = text if value is None else json.dumps(value, ensure_ascii=False)
            arrival.finished = True


def _failure(result: TurnResult, arrival: Arrival) -> Failure:
    status, said = result.http_status, result.text
    log_in = tr("run `claude auth login`", "`claude auth login` でログインしてください")
    if result.stop_reason == "refusal":
        return failures.refusal()
    if status:
        return failures.rejected(status, said.partition(f"API Error: {status} ")[2] or said, log_in)
    if "/login" in said:
        arrival.requests = 0  # It announces a request before it finds that it has no login.
        return Failure(tr(f"not logged in; {log_in}", f"ログインしていません。{log_in}"))
    if result.subtype in ("error_max_structured_output_retries", "error_max_turns") or "unreadable" in said:
        return failures.unreadable()
    if arrival.text or "was lost" in said:  # A reset connection can take the text that was on its way with it.
        return failures.cut_off()
    return failures.unreachable(said) if "connect" in said.lower() else failures.rejected(None, said, log_in)
